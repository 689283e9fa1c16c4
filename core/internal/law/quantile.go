package law

import (
	"math"

	"example.com/nearish/core/internal/gauss"
)

// Quantile is the least squared distance whose CDF is at least prob. At 0 and 1
// it is an end of the distribution, which may be infinite.
func (d *Distribution) Quantile(prob float64) float64 {
	unbounded := d.unbounded()
	switch {
	case !(0 <= prob && prob <= 1):
		return math.NaN()
	case d.fit == certainFit{}:
		return d.gap.Mean()
	case unbounded && prob == 0:
		return 0
	case unbounded && prob == 1:
		return math.Inf(1)
	}
	prob = max(prob, math.SmallestNonzeroFloat64)
	endAt := func(s float64) end {
		if prob > 0.5 && unbounded {
			return end{s, 1 - prob - d.Tail(Limit{S: s}, Above)} // keeps the digits of a small tail
		}
		return end{s, d.CDF(s) - prob}
	}

	if l, ok := d.law().(*sampleLaw); ok {
		// Each end moves along its step of the CDF, so the search takes no longer for ending on one distance.
		s := d.solve(prob, func(s float64) end {
			below, from, to := l.step(d, s)
			if below >= prob {
				return end{from, below - prob}
			}
			return end{max(s, math.Nextafter(to, 0)), below - prob}
		})
		if endAt(s).excess >= 0 { // as it is, but for rounding
			return s
		}
	}
	return d.solve(prob, endAt)
}

// solve starts from the quantile of a gamma, and steps away by its density until it has passed the answer.
func (d *Distribution) solve(prob float64, endAt func(s float64) end) float64 {
	mean, deviation := d.gap.Mean(), math.Sqrt(d.variance)
	guess, perProb := guessQuantile(mean, deviation, prob)
	low := endAt(guess)
	high := low
	step := max(1.3*math.Abs(low.excess)*perProb, 1e-3*deviation, mean*0x1p-52, math.SmallestNonzeroFloat64)
	for ; high.excess < 0 && high.at <= math.MaxFloat64; step *= 4 {
		low, high = high, endAt(high.at+step)
	}
	for ; low.excess >= 0; step *= 4 {
		if low.at == 0 {
			return 0
		}
		high, low = low, endAt(max(0, low.at-step))
	}
	return narrow(endAt, low, high, d.law().precision(), deviation)
}

// guessQuantile is by Wilson and Hilferty's form, mean·(1 + √h(z − √h))³. It returns its slope in prob too.
func guessQuantile(mean, deviation, prob float64) (s, perProb float64) {
	if !(mean > 0) {
		return 0, 0
	}
	z := clamp(gauss.Quantile(prob), -3, 3)
	root := min(deviation/(3*mean), 0.25)
	base := 1 + root*(z-root)
	return mean * base * base * base, 3 * mean * base * base * root * math.Sqrt(2*math.Pi) * math.Exp(z*z/2)
}

// unbounded reports whether there is no greatest distance.
func (d *Distribution) unbounded() bool { return d.fit != nil || d.a.Blur()+d.b.Blur() > 0 }

// Radius is the least plain distance that is not exceeded with probability prob.
func (d *Distribution) Radius(prob float64) float64 {
	s := d.Quantile(prob)
	r := d.Plain(s)
	// Rounding must not lose the samples that lie at exactly this distance.
	for step := r * 0x1p-53; d.Limit(r).S < s && step > 0 && step < r; step *= 2 {
		r += step
	}
	return r
}

// An end is one end of a bracket around a root.
type end struct{ at, excess float64 }

// narrow returns the least point at which a non-decreasing excess is not negative, to
// within precision times the smaller of that point and scale. It is regula falsi with
// Anderson and Björck's rule, which shrinks the excess of an end that stays twice running,
// and it bisects when that stalls.
func narrow(endAt func(float64) end, low, high end, precision, scale float64) float64 {
	shrink, lastSide := 0.125, 0
	widths := [3]float64{math.Inf(1), math.Inf(1), math.Inf(1)}
	stalled, converging := 0, false
	for {
		width, tolerance := high.at-low.at, precision*min(high.at, scale)
		x := low.at + width/2
		if !(width > tolerance) || x <= low.at || x >= high.at {
			return high.at
		}
		if width > widths[0]/2 && !converging {
			stalled++
		}
		switch {
		case low.at == 0:
			x = max(high.at*shrink, math.SmallestNonzeroFloat64)
			shrink *= shrink
		case high.at > 8*low.at:
			x = math.Sqrt(low.at) * math.Sqrt(high.at)
		case (width <= widths[0]/2 || converging) && stalled < 4: // more stalls mean a staircase
			margin := min(max(tolerance/2, high.at*0x1p-52), width/2)
			x = clamp(low.at+width*low.excess/(low.excess-high.excess), low.at+margin, high.at-margin)
		}
		widths = [3]float64{widths[1], widths[2], width}

		moved, other, side := &low, &high, -1
		at := endAt(x)
		if at.excess >= 0 {
			moved, other, side = &high, &low, 1
		}
		converging = math.Abs(at.excess) < math.Abs(moved.excess)/8
		if side == lastSide {
			other.excess *= clamp(1-at.excess/moved.excess, 0.5, 1)
		}
		*moved, lastSide = at, side
	}
}
