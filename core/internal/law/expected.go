package law

import "math"

// Expected is the mean of the plain distance.
func (d *Distribution) Expected() float64 {
	l := d.law()
	if closed, ok := l.(meanLaw); ok {
		if mean, ok := closed.expected(d); ok {
			return mean
		}
	}
	// The mean is the area under P(distance > r).
	negligible := 10 * l.precision()
	from, to := d.Radius(negligible), d.Radius(1-negligible)
	beyond := func(r float64) float64 { return d.Tail(d.Limit(r), Above) }
	under := integral{beyond, 500 * l.precision() * math.Sqrt(d.gap.Mean()+math.Sqrt(d.variance))}
	return from + under.area(node{from, beyond(from)}, node{to, beyond(to)})
}

type node struct{ x, y float64 }

// An integral is of a monotonic function.
type integral struct {
	f         func(float64) float64
	tolerance float64
}

// easing doubles the tolerance in about 500 cuts, so that a noisy function ends too.
const easing = 1.0014

// area is by adaptive Gauss–Lobatto–Kronrod rules. They include the ends, so no
// step in the function goes unseen. The 4-point Lobatto rule has its inner nodes at
// ±1/√5, and its 7-point extension adds 0 and ±√(2/3).
func (g *integral) area(from, to node) float64 {
	middle, half := (from.x+to.x)/2, (to.x-from.x)/2
	if !(math.Abs(from.y-to.y)*half > g.tolerance) {
		return (from.y + to.y) * half
	}
	outer, inner := math.Sqrt(2.0/3), math.Sqrt(0.2)
	nodes := [7]node{0: from, 6: to}
	for i, offset := range [...]float64{-outer, -inner, 0, inner, outer} {
		x := middle + offset*half
		nodes[i+1] = node{x, g.f(x)}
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
