package box

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/shape"
)

// A frame is the difference of two shapes, along the axes of the first.
type frame struct {
	profile, other shape.Profile
	center, sizes  []float64
	lines          []float64 // each axis of the other that has a size, times that size
}

func (f *frame) set(x, y shape.Shape) {
	f.profile, f.other = x.Profile(), y.Profile()
	f.center, f.sizes, f.lines = f.center[:0], f.sizes[:0], f.lines[:0]
	from, to := y.Center(), x.Center()
	for k, size := range x.Sizes() {
		along := 0.0
		for i, component := range x.Axis(k) {
			along += component * (to[i] - from[i])
		}
		f.center, f.sizes = append(f.center, along), append(f.sizes, math.Abs(size))
	}
	for j, size := range y.Sizes() {
		if size == 0 {
			continue
		}
		for k := range x.Dims {
			f.lines = append(f.lines, size*floats.Dot(x.Axis(k), y.Axis(j)))
		}
	}
}

// unitVariance is the variance of a profile of size 1.
func unitVariance(profile shape.Profile) float64 {
	if profile == shape.Uniform {
		return 1.0 / 3
	}
	return 1
}

// appendTerms appends the coordinates as if the other shape's axes were parallel to the frame's, with the
// same variance along each. fixed is the squared length of those that have none.
func (f *frame) appendTerms(terms []term) (all []term, fixed float64) {
	for k, center := range f.center {
		own, other := f.sizes[k], math.Sqrt(f.squaresAlong(k))
		t := termOf(center, own, other, 0)
		if f.other == shape.Gaussian {
			t = termOf(center, own, 0, other)
		} else if f.profile == shape.Gaussian {
			t = termOf(center, other, 0, own)
		}
		if t.reach() > negligible*t.center {
			terms = append(terms, t)
		} else {
			fixed += center * center
		}
	}
	return terms, fixed
}

// sway is about how far the frame's shape moves the squared distance along one axis.
func (f *frame) sway(k int) float64 {
	variance := f.sizes[k] * f.sizes[k] * unitVariance(f.profile)
	return math.Sqrt(variance * (f.center[k]*f.center[k] + variance/2))
}

func (f *frame) mostSway() (most float64) {
	for k := range f.sizes {
		most = max(most, f.sway(k))
	}
	return most
}

func (f *frame) squaresAlong(k int) (sum float64) {
	for i := k; i < len(f.lines); i += len(f.sizes) {
		sum += f.lines[i] * f.lines[i]
	}
	return sum
}

// isParallel reports whether appendTerms changes no probability by more than about 2e-4. With each coordinate
// in units of its deviation, it measures what that leaves out: the correlations, and for a box the fourth
// cumulants, which are those of parallel axes only if each line has one coordinate to itself.
func (f *frame) isParallel() bool {
	const mostCorrelation, mostCumulant = 1e-3, 2e-3
	dims := len(f.sizes)
	var units [moments.MaxDims]float64
	for k, size := range f.sizes {
		variance := size*size*unitVariance(f.profile)/unitVariance(f.other) + f.squaresAlong(k)
		if math.Sqrt(variance) > negligible*math.Abs(f.center[k]) {
			units[k] = 1 / variance
		}
	}
	var correlations, cumulants float64
	for k := range dims {
		for j := range k + 1 {
			var products, squares float64
			for line := range slices.Chunk(f.lines, dims) {
				product := line[j] * line[k]
				products, squares = products+product, squares+product*product
			}
			if j == k {
				cumulants += (products*products - squares) * units[k] * units[k]
				continue
			}
			correlations += products * products * units[j] * units[k]
			cumulants += math.Sqrt(squares * units[j] * units[k])
		}
		if correlations > mostCorrelation*mostCorrelation {
			return false
		}
	}
	return f.other == shape.Gaussian || cumulants <= mostCumulant
}
