package distance

import (
	"math"

	"example.com/nearish/core/internal/geo"
)

// On Earth a plain distance runs along the surface, while the squared distance
// is of the chord. Each is combined with the difference in height. The functions
// here convert between the two, and elsewhere simply square.

// A limit is a squared distance, and what rounding took from it.
type limit struct{ s, rest float64 }

func (p *Pair) squared(r float64) limit {
	s := float64(r * r)
	switch {
	case r < 0:
		return limit{s: -1}
	case p.a.Space().Geographic:
		if rise := p.squaredRise(); s > rise {
			chord := geo.Chord(math.Sqrt(s - rise))
			return limit{s: chord*chord + rise}
		}
	case p.law == lawShapes:
		return limit{s, math.FMA(r, r, -s)}
	}
	return limit{s: s}
}

func (p *Pair) plain(s float64) float64 {
	if p.a.Space().Geographic {
		if rise := p.squaredRise(); s > rise && !math.IsInf(s, 0) {
			arc := geo.Arc(math.Sqrt(s - rise))
			return math.Sqrt(arc*arc + rise)
		}
	}
	return math.Sqrt(s)
}

// stretch is the derivative of plain(s)² on Earth.
func (p *Pair) stretch(s float64) float64 {
	sine := math.Sqrt(max(0, s-p.squaredRise())) / (2 * geo.MeanRadius)
	if sine == 0 || sine >= 1 {
		return 1
	}
	return math.Asin(sine) / (sine * math.Sqrt(1-sine*sine))
}

// squaredRise is the mean squared difference in height.
func (p *Pair) squaredRise() float64 {
	a, b := p.a.Moments(), p.b.Moments()
	rise := a.Mean()[geo.HeightAxis] - b.Mean()[geo.HeightAxis]
	return rise*rise + (a.AxisVariance(geo.HeightAxis) + b.AxisVariance(geo.HeightAxis))
}
