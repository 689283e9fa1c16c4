package record

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/nearish/core/internal/shape"
)

// A Sampler draws positions of an object, in the axes of its space.
type Sampler struct {
	record     Record
	members    shape.List // whose axes need not be orthogonal; none for samples
	cumulative []float64  // weights of the members or samples
}

// NewSampler returns the sampler of an object.
func NewSampler(r Record) *Sampler {
	s := &Sampler{record: r, members: kinds[r.Kind()].members(r)}
	s.cumulative = make([]float64, 0, r.Len())
	for i := range s.members.Len() {
		s.cumulative = append(s.cumulative, s.members.At(i).Weight())
	}
	if s.drawsSamples() {
		for i := range r.Len() {
			s.cumulative = append(s.cumulative, r.SampleWeight(i))
		}
	}
	floats.CumSum(s.cumulative, s.cumulative)
	return s
}

func (s *Sampler) drawsSamples() bool { return len(s.members.Values) == 0 }

// Draw sets position from numbers that are uniform in [0, 1): pick chooses the
// sample or shape, and next is called for each axis of a shape.
func (s *Sampler) Draw(position []float64, pick float64, next func() float64) {
	last := len(s.cumulative) - 1
	i, _ := slices.BinarySearch(s.cumulative[:last], pick*s.cumulative[last])
	if s.drawsSamples() {
		s.record.Sample(i, position)
		return
	}
	chosen := s.members.At(i)
	copy(position, chosen.Center())
	for k, size := range chosen.Sizes() {
		step := 2*next() - 1
		if size == 0 {
			continue
		}
		if chosen.Profile() == shape.Gaussian {
			step = math.Sqrt2 * math.Erfinv(step*(1-0x1p-52)) // the normal quantile, kept finite
		}
		for j, component := range chosen.Axis(k) {
			position[j] += size * step * component
		}
	}
}
