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
	return from + area(p.Beyond, sample{from, p.Beyond(from)}, sample{to, p.Beyond(to)}, tolerance)
}

type sample struct{ x, y float64 }

// area integrates a monotonic function by adaptive Gauss–Lobatto–Kronrod rules.
// They include the ends, so no step in the function goes unseen.
func area(f func(float64) float64, from, to sample, tolerance float64) float64 {
	middle, half := (from.x+to.x)/2, (to.x-from.x)/2
	if !(math.Abs(from.y-to.y)*half > tolerance) {
		return (from.y + to.y) * half
	}
	outer, inner := math.Sqrt(2.0/3), math.Sqrt(0.2)
	nodes := [7]sample{0: from, 6: to}
	for i, offset := range [...]float64{-outer, -inner, 0, inner, outer} {
		x := middle + offset*half
		nodes[i+1] = sample{x, f(x)}
	}
	ends, inners := from.y+to.y, nodes[2].y+nodes[4].y
	coarse := half / 6 * (ends + 5*inners)
	fine := half / 1470 * (77*ends + 432*(nodes[1].y+nodes[5].y) + 625*inners + 672*nodes[3].y)
	if !(math.Abs(fine-coarse) > tolerance) || nodes[1].x <= from.x {
		return fine
	}
	return area(f, from, nodes[3], tolerance) + area(f, nodes[3], to, tolerance)
}
