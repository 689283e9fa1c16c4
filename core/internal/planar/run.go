package planar

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"example.com/nearish/core/internal/border"
)

// A Run is many edges of a ring, as seen where a Gaussian is standard or a box spans -1 to 1.
// What lies between them and their chord can often be found without them.
type Run struct {
	Node   *border.Node
	Center r2.Vec
	Box    Basis // that of the node's box
}

// OfBox returns the share of a box that lies between the run and its chord, if the run is wholly in or out.
func (r *Run) OfBox() (share float64, ok bool) {
	x, y := math.Abs(r.Center.X)-1, math.Abs(r.Center.Y)-1
	halfX, halfY := math.Abs(r.Box.U.X)+math.Abs(r.Box.V.X), math.Abs(r.Box.U.Y)+math.Abs(r.Box.V.Y)
	if x > halfX || y > halfY {
		return 0, true
	}
	half := r.Node.Half()
	return r.Node.Area / (half.X * half.Y) * r2.Cross(r.Box.U, r.Box.V) / 4, x < -halfX && y < -halfY
}

var inverses, inverseRoots = func() (plain, roots [border.MostOrders + 1]float64) {
	for n := 1; n < len(plain); n++ {
		plain[n], roots[n] = 1/float64(n), 1/math.Sqrt(float64(n))
	}
	return plain, roots
}()

// OfGaussian returns the share of a Gaussian that lies between the run and its chord, if the run's
// moments give it within a tolerance. It integrates the density's Taylor series about the run's centre.
//
// If the run is within ρ of that centre and no nearer than d to the Gaussian's, then by Cramér's
// inequality (Abramowitz and Stegun 22.14.17) the terms from degree n on add up to at most
// 1.09 exp(−d²/4) ρⁿ / (2π √n!).
func (r *Run) OfGaussian(tolerance float64) (share float64, ok bool) {
	squared, nearest := r2.Norm2(r.Center), 0.0
	if spare := squared - math.Abs(r2.Dot(r.Center, r.Box.U)) - math.Abs(r2.Dot(r.Center, r.Box.V)); spare > 0 {
		nearest = spare / math.Sqrt(squared)
	}
	if nearest > Horizon {
		return 0, true
	}
	radius := math.Sqrt(r2.Norm2(r.Box.U) + r2.Norm2(r.Box.V) + 2*math.Abs(r2.Dot(r.Box.U, r.Box.V)))
	const widest = 3 // no series that is worth trying reaches farther
	most := r.Node.Orders()
	if most == 0 || radius > widest {
		return 0, false
	}
	scale := r2.Cross(r.Box.U, r.Box.V) / (2 * math.Pi)
	rest := 4 * scale * 1.09 * math.Exp(-nearest*nearest/4)
	for orders := 1; orders <= most; orders++ {
		rest *= radius * inverseRoots[orders]
		if rest <= tolerance {
			return scale * math.Exp(-squared/2) * r.series(orders), true
		}
	}
	return 0, false
}

// series is the integral of f = exp(−c·w − |w|²/2), with w = xU + yV. Applying x ∂/∂x + y ∂/∂y to f shows
// that its terms of degree n are fₙ = −(c·w fₙ₋₁ + |w|² fₙ₋₂)/n.
func (r *Run) series(orders int) float64 {
	x, y := r2.Dot(r.Center, r.Box.U), r2.Dot(r.Center, r.Box.V)
	xx, xy, yy := r2.Norm2(r.Box.U), 2*r2.Dot(r.Box.U, r.Box.V), r2.Norm2(r.Box.V)
	var rows [2][border.MostOrders]float64
	last, before := &rows[0], &rows[1]
	last[0] = 1
	moments := r.Node.Moments()
	sum := moments[0]
	for n := 1; n < orders; n++ {
		moments = moments[n:]
		factor := -inverses[n]
		var last1, before1, before2 float64 // one and two places back
		for j, moment := range moments[:n+1] {
			term := factor * (x*last[j] + y*last1 + xx*before[j] + xy*before1 + yy*before2)
			last1, before1, before2 = last[j], before[j], before1
			before[j] = term
			sum += term * moment
		}
		last, before = before, last
	}
	return sum
}
