package gauss

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// SetFactor makes f the squared length of offset + Gᵀ·Z, where factor holds the
// columns of G, one for each coordinate. It overwrites both.
func (f *Form) SetFactor(factor, offset []float64) {
	Orthogonalize(factor, offset)
	f.Reset()
	rows := len(factor) / len(offset)
	for i, delta := range offset {
		column := factor[i*rows:][:rows]
		f.Add(floats.Dot(column, column), delta*delta)
	}
}

// Orthogonalize turns the columns of a matrix G until they are orthogonal, which leaves GGᵀ as it is. It turns
// an offset, which has a number for each column, with them.
//
// These are one-sided Jacobi rotations. Working on G, and never on GᵀG, keeps axes accurate that are 1e10
// times shorter than the longest.
func Orthogonalize(factor, offset []float64) {
	const mostSweeps = 40
	dims := len(offset)
	rows := len(factor) / dims
	for sweep, turned := 0, true; turned && sweep < mostSweeps; sweep++ {
		turned = false
		for i := range dims {
			for j := range i {
				sin, cos, large := rotate(factor[i*rows:][:rows], factor[j*rows:][:rows])
				offset[i], offset[j] = cos*offset[i]-sin*offset[j], sin*offset[i]+cos*offset[j]
				turned = turned || large && dims > 2
			}
		}
	}
}

// rotate turns two columns. large reports that it may have disturbed the others.
func rotate(a, b []float64) (sin, cos float64, large bool) {
	b = b[:len(a)]
	var aa, bb, ab float64
	for i, x := range a {
		aa, bb, ab = aa+x*x, bb+b[i]*b[i], ab+x*b[i]
	}
	// A column this much shorter than another is rounding error.
	const negligible = 1e-30
	if !(ab*ab > 1e-26*aa*bb) || min(aa, bb) < negligible*max(aa, bb) {
		return 0, 1, false
	}
	half := (bb - aa) / 2
	adjacent := half + math.Copysign(math.Sqrt(half*half+ab*ab), half)
	inverse := math.Copysign(1/math.Sqrt(adjacent*adjacent+ab*ab), half)
	sin, cos = ab*inverse, adjacent*inverse
	for i, x := range a {
		a[i], b[i] = cos*x-sin*b[i], sin*x+cos*b[i]
	}
	return sin, cos, ab*ab > 1e-13*aa*bb
}
