package distance

import "math"

// Expected is the mean of the plain distance.
func (p *Pair) Expected() float64 {
	switch {
	case p.law == lawCertain:
		return p.plain(p.gap.Mean())
	case p.law == lawSamples:
		return p.average(p.plain)
	case p.law == lawGamma && !p.a.Space().Geographic:
		return p.gamma().MeanRoot()
	}
	// The mean is the area under P(distance > r).
	negligible := 10 * p.precision()
	from, to := p.Radius(negligible), p.Radius(1-negligible)
	tolerance := 500 * p.precision() * math.Sqrt(p.gap.Mean()+math.Sqrt(p.variance))
	under := integral{p.Beyond, tolerance}
	return from + under.area(sample{from, p.Beyond(from)}, sample{to, p.Beyond(to)})
}

type sample struct{ x, y float64 }

// An integral is of a monotonic function.
type integral struct {
	f         func(float64) float64
	tolerance float64
}

// easing doubles the tolerance in about 500 cuts, so that a noisy function ends too.
const easing = 1.0014

// area is by adaptive Gauss–Lobatto–Kronrod rules. They include the ends, so no
// step in the function goes unseen.
func (g *integral) area(from, to sample) float64 {
	middle, half := (from.x+to.x)/2, (to.x-from.x)/2
	if !(math.Abs(from.y-to.y)*half > g.tolerance) {
		return (from.y + to.y) * half
	}
	outer, inner := math.Sqrt(2.0/3), math.Sqrt(0.2)
	nodes := [7]sample{0: from, 6: to}
	for i, offset := range [...]float64{-outer, -inner, 0, inner, outer} {
		x := middle + offset*half
		nodes[i+1] = sample{x, g.f(x)}
	}
	ends, inners := from.y+to.y, nodes[2].y+nodes[4].y
	coarse := half / 6 * (ends + 5*inners)
	fine := half / 1470 * (77*ends + 432*(nodes[1].y+nodes[5].y) + 625*inners + 672*nodes[3].y)
	if !(math.Abs(fine-coarse) > g.tolerance) || nodes[1].x <= from.x {
		return fine
	}
	g.tolerance *= easing
	return g.area(from, nodes[3]) + g.area(nodes[3], to)
}
