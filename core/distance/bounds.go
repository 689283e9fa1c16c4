package distance

import "math"

// Margins that keep the bounds true of the samples although the moments are rounded.
const (
	positionError = 0x1p-50 // relative to the largest coordinate
	lengthError   = 1e-11   // relative to the distance
	varianceError = 1e-13   // relative to the terms that may have cancelled
)

// bounds are guaranteed limits on the two tails at some squared distance.
type bounds struct{ mostBelow, mostAbove float64 }

// Bounds returns limits that hold the true probability that the distance is at
// most r, whatever the method. Auto's answer lies within them too.
func (p *Pair) Bounds(r float64) (low, high float64) {
	if r < 0 {
		return 0, 0
	}
	b := p.bounds(p.squared(r).s)
	return 1 - b.mostAbove, b.mostBelow
}

func (p *Pair) bounds(s float64) bounds {
	lowA, highA := p.a.Box()
	lowB, highB := p.b.Box()
	nearest, farthest := boxDistances(lowA, highA, lowB, highB)
	blur := p.a.Blur() + p.b.Blur()
	switch {
	case farthest <= s && blur == 0 || s > math.MaxFloat64:
		return bounds{1, 0}
	case nearest > s && blur == 0:
		return bounds{0, 1}
	}
	r, mean, centers := math.Sqrt(s), p.gap.Mean(), math.Sqrt(p.gap.Centers)
	slack := positionError*(magnitude(lowA, highA)+magnitude(lowB, highB)) + lengthError*r
	variance := p.gap.Variance + varianceError*mean*p.gap.Trace
	inner, outer := r-slack, r+slack
	b := bounds{cantelli(variance, mean-outer*outer), 1}
	if inner > centers {
		b.mostAbove = min(cantelli(variance, inner*inner-mean), beyondBySpread(centers, p.gap.Trace*(1+lengthError), inner))
	} else if centers > outer {
		// The distance is at least its projection on the line between the centres.
		b.mostBelow = min(b.mostBelow, cantelli(p.gap.Along/p.gap.Centers+varianceError*p.gap.Trace, centers-outer))
	}
	if blur > 0 {
		// Only Gaussian noise can carry a point out of its box.
		if short := math.Sqrt(nearest) - outer; short > 0 {
			b.mostBelow = min(b.mostBelow, math.Exp(-short*short/(2*blur))/2)
		} else if spare := inner - math.Sqrt(farthest) - math.Sqrt(blur*float64(len(lowA))); spare > 0 {
			b.mostAbove = min(b.mostAbove, math.Exp(-spare*spare/(2*blur)))
		}
	}
	return b
}

// beyondBySpread bounds P(distance > r) without fourth moments, so that a few
// strays do not spoil it. The distance has a mean of at least |δ| and a mean
// square of |δ|² + trace; this is Markov's inequality on (distance − c)² at the
// best c that is not negative.
func beyondBySpread(centers, trace, r float64) float64 {
	if centers*(r-centers) >= trace {
		return cantelli(trace, r-centers)
	}
	return (centers*centers + trace) / (r * r)
}

// cantelli bounds the probability of falling excess or more to one side of the mean.
func cantelli(variance, excess float64) float64 {
	if excess <= 0 {
		return 1
	}
	if variance <= 0 {
		return 0
	}
	return 1 / (1 + excess/variance*excess)
}

// boxDistances returns the least and the greatest squared distance between two
// boxes. It rounds as kernel.Count does, so they hold for computed distances too.
func boxDistances(lowA, highA, lowB, highB []float64) (nearest, farthest float64) {
	highA, lowB, highB = highA[:len(lowA)], lowB[:len(lowA)], highB[:len(lowA)]
	for k := range lowA {
		left, right := lowA[k]-highB[k], lowB[k]-highA[k]
		gap, span := max(left, right, 0), min(left, right)
		nearest += float64(gap * gap)
		farthest += float64(span * span)
	}
	return nearest, farthest
}

// magnitude is at least the size of any coordinate in a box.
func magnitude(low, high []float64) float64 {
	sum := 0.0
	for k := range low {
		sum += math.Abs(low[k]) + math.Abs(high[k])
	}
	return sum
}
