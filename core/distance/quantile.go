package distance

import "math"

// Quantile is the least squared distance whose CDF is at least prob. At 0 and 1
// it is an end of the distribution, which may be infinite.
func (p *Pair) Quantile(prob float64) float64 {
	switch {
	case !(0 <= prob && prob <= 1):
		return math.NaN()
	case p.law == lawCertain:
		return p.gap.Mean()
	case p.unbounded() && prob == 0:
		return 0
	case p.unbounded() && prob == 1:
		return math.Inf(1)
	}
	prob = max(prob, math.SmallestNonzeroFloat64)
	excess := func(s float64) float64 {
		if prob > 0.5 && p.unbounded() {
			_, above := p.tails(limit{s: s}, wantAbove)
			return 1 - prob - above // keeps the digits of a small tail
		}
		return p.CDF(s) - prob
	}

	// Cantelli's inequality brackets the answer, but for rounding and folding.
	mean, deviation := p.gap.Mean(), math.Sqrt(p.variance)
	odds := min(max(math.Sqrt(prob/(1-prob)), 0.1), 10)
	low, high := end{at: max(0, mean-deviation/odds)}, end{at: mean + deviation*odds}
	step := max(deviation, mean*0x1p-52, math.SmallestNonzeroFloat64)
	for high.excess = excess(high.at); high.excess < 0 && high.at <= math.MaxFloat64; high.excess = excess(high.at) {
		high.at, step = high.at+step, 8*step
	}
	for low.excess = excess(low.at); low.excess >= 0; low.excess = excess(low.at) {
		if low.at == 0 {
			return 0
		}
		high, low.at, step = low, max(0, low.at-step), 8*step
	}
	return narrow(excess, low, high, p.precision(), deviation)
}

// Radius is the least distance that is not exceeded with probability prob.
func (p *Pair) Radius(prob float64) float64 {
	s := p.Quantile(prob)
	r := p.plain(s)
	// Rounding must not lose the samples that lie at exactly this distance.
	for step := r * 0x1p-53; p.squared(r).s < s && step > 0 && step < r; step *= 2 {
		r += step
	}
	return r
}

// precision is the relative error to which the law is worth solving or integrating.
func (p *Pair) precision() float64 {
	switch p.law {
	case lawSamples:
		return 0
	case lawParts:
		return 1e-7
	case lawShapes:
		return 1e-12
	}
	return 1e-13
}

// An end is one end of a bracket around a root.
type end struct{ at, excess float64 }

// narrow returns the least point at which a non-decreasing function is not
// negative, to within precision times the smaller of that point and scale. It is
// regula falsi with the Illinois rule, and bisects when that stalls.
func narrow(excess func(float64) float64, low, high end, precision, scale float64) float64 {
	shrink, lastSide := 0.125, 0
	widths := [3]float64{math.Inf(1), math.Inf(1), math.Inf(1)}
	stalled := 0
	for {
		width, tolerance := high.at-low.at, precision*min(high.at, scale)
		x := low.at + width/2
		if !(width > tolerance) || x <= low.at || x >= high.at {
			return high.at
		}
		if width > widths[0]/2 {
			stalled++
		}
		switch {
		case low.at == 0:
			x, shrink = max(high.at*shrink, math.SmallestNonzeroFloat64), shrink*shrink
		case high.at > 8*low.at:
			x = math.Sqrt(low.at) * math.Sqrt(high.at)
		case width <= widths[0]/2 && stalled < 4: // more stalls mean a staircase
			margin := min(max(tolerance/2, high.at*0x1p-52), width/2)
			x = clamp(low.at+width*low.excess/(low.excess-high.excess), low.at+margin, high.at-margin)
		}
		widths = [3]float64{widths[1], widths[2], width}

		moved, other, side := &low, &high, -1
		at := end{x, excess(x)}
		if at.excess >= 0 {
			moved, other, side = &high, &low, 1
		}
		if *moved = at; side == lastSide {
			other.excess /= 2
		}
		lastSide = side
	}
}
