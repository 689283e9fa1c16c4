// Package gauss gives the exact distribution of the squared length of a Gaussian
// vector, for any mean and covariance.
//
// Along its principal axes that is Σ (δᵢ + σᵢZᵢ)². A series sums it quickly while
// the axes are of similar size and the centre is not far off. Elsewhere a contour
// integral takes the same few microseconds however extreme the form is.
package gauss

import "math"

// An Axis is one principal axis of a Gaussian vector.
type Axis struct {
	Variance float64 // σ²
	Offset   float64 // δ²
}

// A Form is the squared length of a Gaussian vector. It keeps scratch space, so
// it is cheap to reuse and not safe for concurrent use.
type Form struct {
	axes        []Axis  // those with a variance
	fixed       float64 // the offsets of the others
	offsets     float64 // of axes
	mean        float64 // of axes
	least, most float64 // variances

	recurrences []recurrence
	poles       []pole
	terms       []Term
}

// Reset empties the form.
func (f *Form) Reset() {
	f.axes, f.fixed, f.offsets, f.mean, f.least, f.most = f.axes[:0], 0, 0, 0, math.Inf(1), 0
}

// Add adds an axis to the form.
func (f *Form) Add(variance, offset float64) {
	if !(variance > 0) {
		f.fixed += offset
		return
	}
	f.axes = append(f.axes, Axis{variance, offset})
	f.offsets, f.mean = f.offsets+offset, f.mean+offset+variance
	if variance < f.least {
		f.least = variance
	}
	if variance > f.most {
		f.most = variance
	}
}

// A Limit is a squared length S. Gap is S less the sum of all the offsets, which
// the caller may know to more digits than that subtraction would leave.
type Limit struct{ S, Gap float64 }

// reduce takes the axes without variance out of a limit.
func (f *Form) reduce(limit Limit) Limit {
	if f.fixed > f.offsets {
		return Limit{limit.Gap + f.offsets, limit.Gap}
	}
	return Limit{limit.S - f.fixed, limit.Gap}
}

// Tails returns the probability that the form is at most the limit, and that it
// is more. Both are within about 1e-11. The first keeps its relative accuracy when
// it is tiny; the second does if wantAbove is set.
func (f *Form) Tails(limit Limit, wantAbove bool) (below, above float64) {
	if len(f.axes) == 0 && limit.S >= f.fixed {
		return 1, 0
	}
	limit = f.reduce(limit)
	if len(f.axes) == 0 || !(limit.S > 0) {
		return 0, 1
	}
	if below, ok := f.series(limit.S); ok && (!wantAbove || below < 1-1e-4) {
		return below, 1 - below
	}
	upper := limit.Gap > f.mean-f.offsets
	tail, _ := f.contour(limit, upper)
	if upper {
		return 1 - tail, tail
	}
	return tail, 1 - tail
}

// PDF is the density at the limit. A form without variance has none.
func (f *Form) PDF(limit Limit) float64 {
	limit = f.reduce(limit)
	switch {
	case len(f.axes) == 0 || limit.S < 0:
		return 0
	case limit.S > 0:
		_, density := f.contour(limit, limit.Gap > f.mean-f.offsets)
		return density
	case len(f.axes) == 1:
		return math.Inf(1)
	case len(f.axes) == 2:
		a, b := f.axes[0], f.axes[1]
		mahalanobis := a.Offset/a.Variance + b.Offset/b.Variance
		return math.Exp(-mahalanobis/2) / (2 * math.Sqrt(a.Variance) * math.Sqrt(b.Variance))
	}
	return 0
}
