package shape

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/space"
)

var errSheared = errors.New("a box that is turned would no longer be a box in the other object's space")

// SetMapped makes s the image of another shape, which is taken as small beside any bend in the map.
func (s Shape) SetMapped(from Shape, m space.Map) error {
	clear(s.Values)
	s.SetWeight(from.Weight())
	m.Position(s.Center(), from.Center())
	var room [moments.MaxDims]float64
	image, kept := room[:s.Dims], 0
	for k, size := range from.Sizes() {
		m.Vector(image, from.Axis(k), from.Center())
		length := floats.Norm(image, 2)
		if size*length == 0 {
			continue
		}
		floats.Scale(1/length, image)
		if kept == s.Dims || !s.isAcross(image, kept) {
			return s.setSheared(from, m)
		}
		s.SetProfile(from.Profile())
		s.Sizes()[kept] = size * length
		copy(s.Axis(kept), image)
		kept++
	}
	s.completeAxes(kept)
	return nil
}

// isAcross reports whether a unit vector is at right angles to the first axes.
func (s Shape) isAcross(vector []float64, axes int) bool {
	for k := range axes {
		if math.Abs(floats.Dot(vector, s.Axis(k))) > 1e-10 {
			return false
		}
	}
	return true
}

// completeAxes fills in the axes after the first few by Gram–Schmidt, each from the axis of
// the coordinates that those before cover least.
func (s Shape) completeAxes(first int) {
	for k := first; k < s.Dims; k++ {
		var covered [moments.MaxDims]float64
		for j := range k {
			for i, component := range s.Axis(j) {
				covered[i] += component * component
			}
		}
		axis, least := s.Axis(k), floats.MinIdx(covered[:s.Dims])
		axis[least] = 1
		for j := range k {
			floats.AddScaled(axis, -s.Axis(j)[least], s.Axis(j))
		}
		floats.Scale(1/floats.Norm(axis, 2), axis)
	}
}

// setSheared finds new principal axes for a Gaussian.
func (s Shape) setSheared(from Shape, m space.Map) error {
	if from.Profile() == Uniform {
		return errSheared
	}
	cov, image := mat.NewSymDense(s.Dims, nil), mat.NewVecDense(s.Dims, nil)
	for k := range from.Dims {
		m.Vector(image.RawVector().Data, from.Axis(k), from.Center())
		cov.SymRankOne(cov, from.Variance(k), image)
	}
	if !(math.Abs(cov.Trace()) <= math.MaxFloat64) {
		return errors.New("the covariance is too large")
	}
	return s.setPrincipalAxes(cov, 1)
}
