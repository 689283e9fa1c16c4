package shape

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"example.com/nearish/core/internal/moments"
)

// GaussianLike returns the Gaussian with a part's mean, measured from origin, and its
// covariance. That is factored as L D Lᵀ: the columns of L, which are not orthogonal,
// become the axes, and the roots of D the sizes. Unlike a library's
// Cholesky factor, this one accepts the singular covariance of a part with few samples.
func GaussianLike(part moments.Moments, origin []float64) Shape {
	const singlePrecision = 1e-5
	s := New(Gaussian, origin)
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
		if pivot := column[k]; pivot > singlePrecision*part.AxisVariance(k) {
			s.Sizes()[k] = math.Sqrt(pivot)
			floats.Scale(1/pivot, column)
		}
	}
	return s
}
