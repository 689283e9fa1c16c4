package fit

import (
	"math"

	"example.com/nearish/core/internal/gauss"
)

// Folded is a Gaussian whose negative side is reflected about zero: its density
// is g(s) + g(−s). Mean and Variance are those of g.
type Folded struct{ Mean, Variance float64 }

// Tails returns P(X ≤ s) and P(X > s).
func (f Folded) Tails(s float64) (below, above float64) {
	if s <= 0 {
		return 0, 1
	}
	deviation := math.Sqrt(f.Variance)
	z, mirrored := (s-f.Mean)/deviation, normalTail((s+f.Mean)/deviation)
	if z > 0 {
		above = normalTail(z) + mirrored
		if above < 0.5 {
			return 1 - above, above
		}
	}
	below = normalTail(-z) - mirrored
	// Near zero that difference cancels, and the density is almost a parabola.
	if width, center := s/deviation, f.Mean/deviation; width*(1+center) < 1e-3 {
		below = 2 * width * gauss.Density(center) * (1 + (center*center-1)*width*width/6)
	}
	return below, 1 - below
}

// PDF is the density at s.
func (f Folded) PDF(s float64) float64 {
	if s < 0 {
		return 0
	}
	deviation := math.Sqrt(f.Variance)
	return (gauss.Density((s-f.Mean)/deviation) + gauss.Density((s+f.Mean)/deviation)) / deviation
}

func normalTail(z float64) float64 { return math.Erfc(z/math.Sqrt2) / 2 }
