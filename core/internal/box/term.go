package box

import (
	"math"
	"sync"

	"example.com/nearish/core/internal/gauss"
)

// A term is one coordinate of a difference: a centre, plus an interval of half-width wide, plus either
// a narrower interval or a Gaussian.
type term struct{ center, wide, narrow, sigma float64 }

// reachInSigmas is where a Gaussian is taken to end.
const reachInSigmas = 7

// termOf returns the term with two half-widths, or with one and a σ.
func termOf(center, first, second, sigma float64) term {
	// The density divides by the half-width. One this small shows only through its variance.
	const leastInSigmas = 0.01
	t := term{math.Abs(center), max(first, second), min(first, second), sigma}
	if least := leastInSigmas * sigma; t.wide < least {
		t.sigma = math.Sqrt(sigma*sigma + (t.wide*t.wide-least*least)/3)
		t.wide = least
	}
	return t
}

func (t *term) reach() float64 { return t.wide + t.narrow + reachInSigmas*t.sigma }

// extent is the range of the term's size.
func (t *term) extent() span { return span{max(t.center-t.reach(), 0), t.center + t.reach()} }

// squareMoments returns the mean and the variance of the term's square. With v and κ₄ the term's second
// and fourth cumulants, the latter is 4c²v + 2v² + κ₄, and an interval's κ₄ is −2h⁴/15.
func (t *term) squareMoments() (mean, variance float64) {
	wide, narrow, center := t.wide*t.wide, t.narrow*t.narrow, t.center*t.center
	v := (wide+narrow)/3 + t.sigma*t.sigma
	return center + v, 4*center*v + 2*v*v - 2*(wide*wide+narrow*narrow)/15
}

// appendKnots appends sizes between which the term's density is close to a polynomial.
func (t *term) appendKnots(knots []float64) []float64 {
	edges := []float64{t.wide + t.narrow, t.wide - t.narrow}
	if t.sigma > 0 {
		half := reachInSigmas * t.sigma / 2
		edges = []float64{t.wide + 2*half, t.wide + half, t.wide, t.wide - half}
	} else if t.narrow == 0 {
		edges = edges[:1]
	}
	for _, edge := range edges {
		if edge >= 0 {
			knots = append(knots, math.Abs(t.center-edge), t.center+edge)
		}
	}
	return knots
}

// density is that of the term's size at r.
func (t *term) density(r float64) float64 { return t.at(r-t.center) + t.at(r+t.center) }

// at is the density at x from the centre.
func (t *term) at(x float64) float64 {
	inside := t.wide - math.Abs(x)
	switch {
	case t.sigma > 0:
		table := normalTable()
		return (table.cdf(inside/t.sigma) - table.cdf((inside-2*t.wide)/t.sigma)) / (2 * t.wide)
	case inside <= -t.narrow:
		return 0
	case inside < t.narrow:
		return (inside + t.narrow) / (2 * t.narrow) / (2 * t.wide)
	}
	return 1 / (2 * t.wide)
}

// within is the probability that the term's size is at most r.
func (t *term) within(r float64) float64 {
	switch {
	case r < 1e-3*t.sigma:
		return r * t.density(0)
	case t.sigma > 0:
		return t.blurredCDF(r-t.center) - t.blurredCDF(-r-t.center)
	}
	return t.mass(-r, r)
}

// answer is that at the size r, for a term without a Gaussian. The density of r² is that of r over 2r.
func (t *term) answer(r float64) Answer {
	a := Answer{t.mass(-r, r), t.mass(math.Inf(-1), -r) + t.mass(r, math.Inf(1)), t.density(r)}
	if a.Density > 0 {
		a.Density /= 2 * r
	}
	return a
}

// mass is the probability of a range, for a term without a Gaussian. The density is a trapezoid,
// and on each of its three straight pieces the midpoint rule is exact.
func (t *term) mass(from, to float64) (sum float64) {
	outer, inner := t.wide+t.narrow, t.wide-t.narrow
	for _, piece := range [...][2]float64{{-outer, -inner}, {-inner, inner}, {inner, outer}} {
		low, high := max(from, t.center+piece[0]), min(to, t.center+piece[1])
		if low < high {
			sum += (high - low) * t.at((low+high)/2-t.center)
		}
	}
	return sum
}

// blurredCDF is the mean of Φ((x − u)/σ) over the interval's u.
func (t *term) blurredCDF(x float64) float64 {
	table := normalTable()
	return (table.ramp((x+t.wide)/t.sigma) - table.ramp((x-t.wide)/t.sigma)) * t.sigma / (2 * t.wide)
}

// normal holds, at steps down from z = 0, the integral of Φ, which is zΦ + φ, and then Φ, φ and φ′.
// Three terms of Taylor's series from the nearest step are right to 1e-9.
type normal [9*normalSteps + 1][4]float64

const normalSteps = 128 // in a σ

var normalTable = sync.OnceValue(func() *normal {
	table := new(normal)
	for i := range table {
		z := -float64(i) / normalSteps
		cdf, density := gauss.CDF(z), gauss.Density(z)
		table[i] = [4]float64{z*cdf + density, cdf, density, -z * density}
	}
	return table
})

// left returns one of the table's first two functions at −|z|.
func (n *normal) left(z float64, column int) float64 {
	steps := math.Abs(z) * normalSteps
	if !(steps < float64(len(n)-1)) {
		return 0
	}
	i := int(steps + 0.5)
	row, h := &n[i], (float64(i)-steps)/normalSteps
	return row[column] + h*(row[column+1]+h/2*row[column+2])
}

func (n *normal) cdf(z float64) float64 {
	if z > 0 {
		return 1 - n.left(z, 1)
	}
	return n.left(z, 1)
}

func (n *normal) ramp(z float64) float64 { return (z+math.Abs(z))/2 + n.left(z, 0) }
