// Package shape holds distributions that are given by a formula: Gaussians and
// uniform boxes. Both are independent along a set of orthogonal axes.
package shape

import (
	"math"

	"example.com/nearish/core/internal/moments"
)

// A Profile is how a shape is distributed along each of its axes.
type Profile uint8

// The profiles. Their values are stored.
const (
	Gaussian Profile = 0 // a size is σ
	Uniform  Profile = 1 // a size is a half-width
)

// A Shape is a view of Len(dims) numbers: weight, profile, centre, a size for
// each axis, and the axes as unit vectors. With every size 0 it is a point.
type Shape struct {
	Dims   int
	Values []float64
}

// Len is how many numbers a shape in dims dimensions takes.
func Len(dims int) int { return 2 + dims*(dims+2) }

// New returns a shape of weight 1 and no size, whose axes are those of the coordinates.
func New(profile Profile, center []float64) Shape {
	s := Shape{len(center), make([]float64, Len(len(center)))}
	s.SetWeight(1)
	s.SetProfile(profile)
	copy(s.Center(), center)
	s.SetUpright()
	return s
}

// SetUpright makes the shape's axes those of the coordinates.
func (s Shape) SetUpright() {
	axes := s.Axes()
	clear(axes)
	for at := 0; at < len(axes); at += s.Dims + 1 {
		axes[at] = 1
	}
}

// Weight is the shape's weight among others.
func (s Shape) Weight() float64 { return s.Values[0] }

// SetWeight changes the weight.
func (s Shape) SetWeight(weight float64) { s.Values[0] = weight }

// Profile says what the sizes mean.
func (s Shape) Profile() Profile {
	if s.Values[1] == float64(Uniform) {
		return Uniform
	}
	return Gaussian
}

// SetProfile changes the profile.
func (s Shape) SetProfile(profile Profile) { s.Values[1] = float64(profile) }

// Center is the mean.
func (s Shape) Center() []float64 { return s.Values[2 : 2+s.Dims] }

// Sizes has a size for each axis.
func (s Shape) Sizes() []float64 { return s.Values[2+s.Dims : 2+2*s.Dims] }

// Axes is the direction of each axis, one after another.
func (s Shape) Axes() []float64 { return s.Values[2+2*s.Dims:] }

// Axis is the direction of axis k.
func (s Shape) Axis(k int) []float64 { return s.Axes()[k*s.Dims:][:s.Dims] }

// Variance is that along axis k.
func (s Shape) Variance(k int) float64 {
	size := s.Sizes()[k]
	if s.Profile() == Uniform {
		return size * size / 3
	}
	return size * size
}

// Trace is the mean squared distance from the centre.
func (s Shape) Trace() (trace float64) {
	for k := range s.Dims {
		trace += s.Variance(k)
	}
	return trace
}

// Moments sets m to the shape's moments, with its mean measured from origin. The axes are
// independent, so each adds the variance of its square to κ: 2v² for a Gaussian of
// variance v, and 0.8v² for an interval.
func (s Shape) Moments(m moments.Moments, origin []float64) {
	d, mean, cov := s.Dims, m.Mean(), m.Cov()
	for k, center := range s.Center() {
		mean[k] = center - origin[k]
	}
	clear(m.Skew())
	var squares float64
	if axes := s.Axes(); d == 2 {
		// These two are sumAxes unrolled, as every row of a table of error bars comes through here.
		a, b := s.Variance(0), s.Variance(1)
		entry := func(i, j int) float64 { return a*axes[i]*axes[j] + b*axes[2+i]*axes[2+j] }
		cov[0], cov[1], cov[2], squares = entry(0, 0), entry(1, 0), entry(1, 1), a*a+b*b
	} else if d == 3 {
		a, b, c := s.Variance(0), s.Variance(1), s.Variance(2)
		entry := func(i, j int) float64 { return a*axes[i]*axes[j] + b*axes[3+i]*axes[3+j] + c*axes[6+i]*axes[6+j] }
		cov[0], cov[1], cov[2], squares = entry(0, 0), entry(1, 0), entry(1, 1), a*a+b*b+c*c
		cov[3], cov[4], cov[5] = entry(2, 0), entry(2, 1), entry(2, 2)
	} else {
		squares = s.sumAxes(cov)
	}
	m.SetWeight(s.Weight())
	m.SetKurt([...]float64{Gaussian: 2, Uniform: 0.8}[s.Profile()] * squares)
}

// sumAxes sets a lower triangle to Σ v·aaᵀ, over the axes a and their variances v. It returns Σ v².
func (s Shape) sumAxes(cov []float64) (squares float64) {
	clear(cov)
	for k := range s.Dims {
		variance, axis, rows := s.Variance(k), s.Axis(k), cov
		squares += variance * variance
		for i, component := range axis {
			if along := variance * component; along != 0 {
				for j, other := range axis[:i+1] {
					rows[j] += along * other
				}
			}
			rows = rows[i+1:]
		}
	}
	return squares
}

// Cover widens a box to hold a uniform shape or the centre of a Gaussian. It
// returns a Gaussian's greatest variance.
func (s Shape) Cover(low, high []float64) (blur float64) {
	sizes, isBox := s.Sizes(), s.Profile() == Uniform
	for i, center := range s.Center() {
		reach := 0.0
		for k := 0; isBox && k < len(sizes); k++ {
			reach += sizes[k] * math.Abs(s.Axis(k)[i])
		}
		// These are quicker than min and max, which look out for NaN. Whatever has one is refused for its moments.
		if variance := sizes[i] * sizes[i]; !isBox && !(variance <= blur) {
			blur = variance
		}
		if !(center-reach >= low[i]) {
			low[i] = center - reach
		}
		if !(center+reach <= high[i]) {
			high[i] = center + reach
		}
	}
	return blur
}

// A List is a view of several Shapes, one after another.
type List struct {
	Dims   int
	Values []float64
}

// Len is the number of shapes in the list.
func (l List) Len() int { return len(l.Values) / Len(l.Dims) }

// At returns a view of the i-th shape.
func (l List) At(i int) Shape {
	size := Len(l.Dims)
	return Shape{l.Dims, l.Values[i*size:][:size]}
}
