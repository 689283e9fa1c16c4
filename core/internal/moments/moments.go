// Package moments holds the central moments that determine the mean and the
// variance of the squared distance between two independent objects.
//
// With U = X − μ they are the weight, μ, Σ = E[UUᵀ], s = E[U|U|²] and
// κ = Var|U|². They merge exactly and, unlike raw moments, survive large offsets.
package moments

// MaxDims is the most dimensions an object may have. Storage and time grow
// with its square.
const MaxDims = 64

// Moments is a view of Len(dims) numbers: weight, μ, Σ, s, κ. Σ is the lower
// triangle, row by row.
type Moments struct {
	Dims   int
	Values []float64
}

// Len is how many numbers the moments in dims dimensions take.
func Len(dims int) int { return 2 + 2*dims + Triangle(dims) }

// Origin returns the position 0 in dims dimensions, which must not be changed.
func Origin(dims int) []float64 { return origin[:dims] }

var origin [MaxDims]float64

// Triangle is how many entries of Σ lie in its first rows rows.
func Triangle(rows int) int { return rows * (rows + 1) >> 1 }

// New returns the moments of nothing, ready to Merge into.
func New(dims int) Moments { return Moments{dims, make([]float64, Len(dims))} }

// Weight is the total weight of the samples.
func (m Moments) Weight() float64 { return m.Values[0] }

// SetWeight changes the weight and leaves the distribution as it is.
func (m Moments) SetWeight(weight float64) { m.Values[0] = weight }

// Mean is μ.
func (m Moments) Mean() []float64 { return m.Values[1 : 1+m.Dims] }

// Cov is the lower triangle of Σ.
func (m Moments) Cov() []float64 { return m.Values[1+m.Dims : len(m.Values)-1-m.Dims] }

// CovMatrix returns a copy of Σ in full.
func (m Moments) CovMatrix() [][]float64 { return Symmetric(m.Cov(), m.Dims) }

// Symmetric returns the whole matrix of a lower triangle.
func Symmetric(triangle []float64, dims int) [][]float64 {
	matrix := make([][]float64, dims)
	for i := range matrix {
		matrix[i] = make([]float64, dims)
		for j := range matrix {
			matrix[i][j] = triangle[Triangle(max(i, j))+min(i, j)]
		}
	}
	return matrix
}

// Skew is s.
func (m Moments) Skew() []float64 { return m.Values[len(m.Values)-1-m.Dims : len(m.Values)-1] }

// Kurt is κ.
func (m Moments) Kurt() float64 { return m.Values[len(m.Values)-1] }

// SetKurt sets κ.
func (m Moments) SetKurt(kurt float64) { m.Values[len(m.Values)-1] = kurt }

// AxisVariance is the variance along one axis.
func (m Moments) AxisVariance(axis int) float64 { return m.Values[m.Dims+Triangle(axis+1)] }

// Trace is tr Σ, the mean squared distance from the mean.
func (m Moments) Trace() float64 {
	trace := 0.0
	for axis := range m.Dims {
		trace += m.AxisVariance(axis)
	}
	return trace
}

// SquaredNorm is the sum of the squares of the entries of Σ, which is tr Σ².
func (m Moments) SquaredNorm() float64 {
	sum := 0.0
	for axis := range m.Dims {
		sum -= m.AxisVariance(axis) * m.AxisVariance(axis)
	}
	for _, entry := range m.Cov() {
		sum += 2 * entry * entry
	}
	return sum
}

// Rescale multiplies every length by factor.
func (m Moments) Rescale(factor float64) {
	// One factor at a time, because its fourth power may be out of range.
	mean, cov, skew := m.Mean(), m.Cov(), m.Skew()
	for k := range mean {
		mean[k] *= factor
		skew[k] = skew[k] * factor * factor * factor
	}
	for i, entry := range cov {
		cov[i] = entry * factor * factor
	}
	m.SetKurt(m.Kurt() * factor * factor * factor * factor)
}

// A List is a view of several Moments, one after another.
type List struct {
	Dims   int
	Values []float64
}

// Len is the number of Moments in the list.
func (l List) Len() int { return len(l.Values) / Len(l.Dims) }

// At returns a view of the i-th Moments.
func (l List) At(i int) Moments {
	size := Len(l.Dims)
	return Moments{l.Dims, l.Values[i*size:][:size]}
}

// Reset makes the list n Moments of nothing, reusing its memory.
func (l *List) Reset(dims, n int) {
	l.Dims, l.Values = dims, append(l.Values[:0], make([]float64, n*Len(dims))...)
}
