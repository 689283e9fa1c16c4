package object

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/shape"
)

// A Sampler draws positions of an object, in the axes of its Space. A part is
// drawn as the Gaussian with its mean and covariance.
type Sampler struct {
	object     Object
	cumulative []float64  // weights of the samples or shapes
	shapes     shape.List // whose axes need not be orthogonal; none for samples
}

// NewSampler returns the sampler of an object.
func NewSampler(o Object) *Sampler {
	s := &Sampler{object: o, cumulative: make([]float64, o.Len()), shapes: shape.List{Dims: o.axes()}}
	switch o.Kind() {
	case Shapes:
		s.shapes = o.Shapes()
	case Parts:
		pieces, origin := o.Parts()
		for i := range pieces.Len() {
			s.shapes.Values = append(s.shapes.Values, gaussianLike(pieces.At(i), origin).Values...)
		}
	}
	for i := range s.cumulative {
		if o.Kind() == Samples {
			s.cumulative[i] = o.SampleWeight(i)
		} else {
			s.cumulative[i] = s.shapes.At(i).Weight()
		}
	}
	floats.CumSum(s.cumulative, s.cumulative)
	return s
}

// gaussianLike has the columns of a Cholesky factor for its axes. Unlike a
// library's, this one accepts the singular covariance of a part with few samples.
func gaussianLike(part moments.Moments, origin []float64) shape.Shape {
	s := shape.New(shape.Gaussian, origin)
	s.SetWeight(part.Weight())
	floats.Add(s.Center(), part.Mean())
	for k := range s.Dims {
		column := s.Axis(k)
		for i := k; i < s.Dims; i++ {
			column[i] = part.Cov()[moments.Triangle(i)+k]
			for j := range k {
				column[i] -= s.Sizes()[j] * s.Sizes()[j] * s.Axis(j)[i] * s.Axis(j)[k]
			}
		}
		const singlePrecision = 1e-5
		if pivot := column[k]; pivot > singlePrecision*part.AxisVariance(k) {
			s.Sizes()[k] = math.Sqrt(pivot)
			floats.Scale(1/pivot, column)
		}
	}
	return s
}

// Draw sets position from numbers that are uniform in [0, 1): pick chooses the
// sample or shape, and next is called for each axis of a shape.
func (s *Sampler) Draw(position []float64, pick float64, next func() float64) {
	last := len(s.cumulative) - 1
	i, _ := slices.BinarySearch(s.cumulative[:last], pick*s.cumulative[last])
	if s.object.Kind() == Samples {
		s.object.Sample(i, position)
		return
	}
	chosen := s.shapes.At(i)
	copy(position, chosen.Center())
	for k, size := range chosen.Sizes() {
		step := 2*next() - 1
		if size == 0 {
			continue
		}
		if chosen.Profile() == shape.Gaussian {
			step = math.Sqrt2 * math.Erfinv(step*(1-0x1p-52))
		}
		for j, component := range chosen.Axis(k) {
			position[j] += size * step * component
		}
	}
}

// PointAt returns the certain point at a position in the object's space.
func (o Object) PointAt(position []float64) Object {
	return header{axes: o.header().axes, flags: o.header().flags & spaceFlags}.point(position)
}
