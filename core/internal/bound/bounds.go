// Package bound gives limits on the distribution of a distance that are guaranteed to
// hold, from nothing but the moments and the boxes of the objects.
package bound

import (
	"math"

	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/record"
)

// Margins that keep the bounds true of the samples although the moments are rounded.
const (
	positionError = 0x1p-50 // relative to the largest coordinate
	lengthError   = 1e-11   // relative to the distance
	varianceError = 1e-13   // relative to the terms that may have cancelled
)

// Tails are limits on the probability that a squared distance is at most some value,
// and that it is more.
type Tails struct{ MostBelow, MostAbove float64 }

// Open are the limits that say nothing.
var Open = Tails{1, 1}

// At returns the limits at the squared distance s, for two objects and the gap between them.
func At(a, b record.Record, gap *moments.Gap, s float64) Tails {
	lowA, highA := a.Box()
	lowB, highB := b.Box()
	nearest, farthest := BoxDistances(lowA, highA, lowB, highB)
	blur := a.Blur() + b.Blur()
	switch {
	case farthest <= s && blur == 0 || s > math.MaxFloat64:
		return Tails{1, 0}
	case nearest > s && blur == 0:
		return Tails{0, 1}
	}
	r, mean, centers := math.Sqrt(s), gap.Mean(), math.Sqrt(gap.Centers)
	slack := positionError*(magnitude(lowA, highA)+magnitude(lowB, highB)) + lengthError*r
	variance := gap.Variance + varianceError*mean*gap.Trace
	inner, outer := r-slack, r+slack
	t := Tails{cantelli(variance, mean-outer*outer), 1}
	if inner > centers {
		bySpread := beyondBySpread(centers, gap.Trace*(1+lengthError), inner)
		t.MostAbove = min(cantelli(variance, inner*inner-mean), bySpread)
	} else if centers > outer {
		// The distance is at least its projection on the line between the centres.
		t.MostBelow = min(t.MostBelow, cantelli(gap.Along/gap.Centers+varianceError*gap.Trace, centers-outer))
	}
	if blur > 0 {
		// Only Gaussian noise can carry a point out of its box. It exceeds x along a line with
		// probability at most exp(−x²/2σ²)/2, and σ√d + x in length with at most exp(−x²/2σ²).
		short := math.Sqrt(nearest) - outer
		spare := inner - math.Sqrt(farthest) - math.Sqrt(blur*float64(len(lowA)))
		if short > 0 {
			t.MostBelow = min(t.MostBelow, math.Exp(-short*short/(2*blur))/2)
		} else if spare > 0 {
			t.MostAbove = min(t.MostAbove, math.Exp(-spare*spare/(2*blur)))
		}
	}
	return t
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

// cantelli is Cantelli's inequality: the probability of falling excess or more to one
// side of the mean is at most variance/(variance + excess²).
func cantelli(variance, excess float64) float64 {
	if excess <= 0 {
		return 1
	}
	if variance <= 0 {
		return 0
	}
	return 1 / (1 + excess/variance*excess)
}

// BoxDistances returns the least and the greatest squared distance between two
// boxes. It rounds as kernel.Count does, so they hold for computed distances too.
func BoxDistances(lowA, highA, lowB, highB []float64) (nearest, farthest float64) {
	highA, lowB, highB = highA[:len(lowA)], lowB[:len(lowA)], highB[:len(lowA)]
	for k := range lowA {
		left, right := lowA[k]-highB[k], lowB[k]-highA[k]
		// At most one is positive, and the other is the larger in size. This needs neither a
		// branch nor the NaN-aware max: x + |x| is 2x or 0, and the bits of squares sort as they do.
		gap := (left + math.Abs(left) + (right + math.Abs(right))) / 2
		nearest += float64(gap * gap)
		farthest += math.Float64frombits(max(math.Float64bits(left*left), math.Float64bits(right*right)))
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
