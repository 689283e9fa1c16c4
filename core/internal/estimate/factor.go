package estimate

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"example.com/nearish/core/internal/moments"
)

// A factor is a covariance as L D Lᵀ, with as many columns as its rank. Unlike a library's Cholesky
// factor it accepts a singular matrix, and judges each axis by its own rounding, whatever its units.
type factor struct {
	pivots    []int     // the axis of each column
	variances []float64 // D
	columns   []float64 // L, one after another
}

// set factors a lower triangle, which it overwrites. An axis has no variance of its own once that is
// down to its noise.
func (f *factor) set(cov, noise []float64) {
	dims := len(noise)
	f.pivots, f.variances = f.pivots[:0], f.variances[:0]
	f.columns = sized(f.columns, dims*dims)
	for rank := range dims {
		pivot := clearest(cov, noise)
		if pivot < 0 {
			return
		}
		variance, column := varianceOn(cov, pivot), f.columns[rank*dims:][:dims]
		f.pivots, f.variances = append(f.pivots, pivot), append(f.variances, variance)
		for i := range column {
			at := moments.Triangle(max(i, pivot)) + min(i, pivot)
			column[i], cov[at] = cov[at]/variance, 0
		}
		column[pivot] = 0 // while it is taken out of the other axes
		for i, share := range column {
			if share != 0 {
				subtract(cov[moments.Triangle(i):][:i+1], share*variance, column)
			}
		}
		column[pivot] = 1
	}
}

// clearest returns the axis whose variance stands highest above its noise, or −1 if none does.
func clearest(cov, noise []float64) int {
	axis, highest := -1, 1.0
	for k, own := range noise {
		if variance := varianceOn(cov, k); variance > highest*own {
			axis, highest = k, variance/own
		}
	}
	return axis
}

func (f *factor) rank() int { return len(f.pivots) }

// solve sets steps to L⁻¹v, and leaves in v what the columns cannot reach.
func (f *factor) solve(steps, v []float64) {
	for j, pivot := range f.pivots {
		steps[j] = v[pivot]
		if steps[j] != 0 {
			subtract(v, steps[j], f.columns[j*len(v):])
		}
	}
}

// product is uᵀD⁻¹v. For the steps of x and y, that is xᵀΣ⁺y.
func (f *factor) product(u, v []float64) float64 {
	sum := 0.0
	for j, variance := range f.variances {
		sum += u[j] * (v[j] / variance)
	}
	return sum
}

// logPeak is the logarithm of the Gaussian's density at its centre. If it is singular, that is within
// the subspace that it spans, where the determinant is det D · det LᵀL.
func (f *factor) logPeak(dims int) float64 {
	rank := f.rank()
	if rank == 0 {
		return math.Inf(1)
	}
	logarithm := f.logDeterminant()
	if rank < dims {
		gram := make([]float64, 0, moments.Triangle(rank))
		for i := range rank {
			for j := range i + 1 {
				gram = append(gram, floats.Dot(f.columns[i*dims:][:dims], f.columns[j*dims:][:dims]))
			}
		}
		var inner factor
		inner.set(gram, moments.Origin(rank))
		logarithm += inner.logDeterminant()
	}
	const logTwoPi = 1.8378770664093454835606594728112
	return -(logarithm + float64(rank)*logTwoPi) / 2
}

func (f *factor) logDeterminant() float64 {
	sum := 0.0
	for _, variance := range f.variances {
		sum += math.Log(variance)
	}
	return sum
}

// subtract is inlined, unlike floats.AddScaled, whose call costs more than two or three products.
func subtract(from []float64, times float64, v []float64) {
	for i, x := range v[:len(from)] {
		from[i] -= times * x
	}
}

// sized returns n values of no meaning, in the memory of old if that will do.
func sized(old []float64, n int) []float64 {
	if n > cap(old) {
		return make([]float64, n)
	}
	return old[:n]
}
