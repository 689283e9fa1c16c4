package box

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"

	"example.com/nearish/core/internal/gauss"
	"example.com/nearish/core/internal/shape"
)

// An expansion gives the CDF from four exact cumulants, which is enough when many axes share the variance.
// It is the gamma that has the first three, plus Edgeworth's term for what that misses of the fourth.
type expansion struct {
	mean, deviation, skew float64
	excess                float64 // the kurtosis less the gamma's, which is 3·skew²/2

	sources        []source
	vectors, cross []float64
}

// A source is an axis of either shape: a vector v times a variable z of variance 1. With c the centre and
// y = z² − 1, the squared length is its mean plus
//
//	Σ qᵢ + ½ Σ wᵢⱼzᵢzⱼ,  where qᵢ = aᵢyᵢ + bᵢzᵢ, aᵢ = |vᵢ|², bᵢ = 2c·vᵢ, wᵢⱼ = 2vᵢ·vⱼ and wᵢᵢ = 0.
type source struct {
	a, b float64
	joint
}

// joint holds joint cumulants of y and z. By symmetry, yzz equals yy and yyzz equals yyy.
type joint struct{ yy, yyy, yyyy, zzzz float64 }

var joints = [...]joint{shape.Gaussian: {2, 8, 48, 0}, shape.Uniform: {4.0 / 5, 16.0 / 35, -96.0 / 175, -6.0 / 5}}

func (e *expansion) setSources(f *frame) {
	dims := len(f.sizes)
	e.sources, e.vectors, e.cross = e.sources[:0], e.vectors[:0], e.cross[:0]
	for k, size := range f.sizes {
		e.vectors = append(e.vectors, make([]float64, dims)...)
		e.vectors[k*dims+k] = size
	}
	e.vectors = append(e.vectors, f.lines...)
	for v := range slices.Chunk(e.vectors, dims) {
		profile := f.profile
		if len(e.sources) >= dims {
			profile = f.other
		}
		floats.Scale(math.Sqrt(unitVariance(profile)), v)
		e.sources = append(e.sources, source{floats.Dot(v, v), 2 * floats.Dot(v, f.center), joints[profile]})
	}
	for v := range slices.Chunk(e.vectors, dims) {
		for other := range slices.Chunk(e.vectors, dims) {
			e.cross = append(e.cross, 2*floats.Dot(v, other))
		}
	}
	for i := range e.sources {
		e.row(i)[i] = 0
	}
}

func (e *expansion) row(i int) []float64 { return e.cross[i*len(e.sources):][:len(e.sources)] }

// set reports whether the expansion is right to about 5e-4.
//
// A cumulant of a sum of products is a sum over connected graphs, in which each w is an edge and each source
// a vertex. A vertex stands for the joint cumulant of its q's and of one z for each edge that meets it.
func (e *expansion) set(f *frame) bool {
	const mostSkew, mostExcess, mostShare = 0.6, 0.08, 0.15
	e.setSources(f)
	var second, third, fourth, largest float64
	e.mean = floats.Dot(f.center, f.center)
	for i, p := range e.sources {
		var degree, pull, triangles float64 // Σⱼ wᵢⱼ², (wb)ᵢ and (w³)ᵢᵢ
		for j, w := range e.row(i) {
			q, paths := &e.sources[j], floats.Dot(e.row(i), e.row(j))
			degree, pull, triangles = degree+w*w, pull+w*q.b, triangles+w*paths
			fourth += 3*paths*paths + w*w*(6*p.a*p.yy*q.a*q.yy+w*w*p.zzzz*q.zzzz/2)
		}
		aa, bb, qzz := p.a*p.a, p.b*p.b, p.a*p.yy
		e.mean += p.a
		second += aa*p.yy + bb + degree/2
		third += p.a*aa*p.yyy + 3*qzz*(bb+degree) + 3*p.b*pull + triangles
		fourth += aa*aa*p.yyyy + 6*aa*p.yyy*(bb+degree) + p.zzzz*(bb*bb+6*bb*degree+3*degree*degree)
		fourth += 24*qzz*p.b*pull + 12*pull*pull + 12*qzz*triangles
		largest = max(largest, aa*p.yy+bb+degree)
	}
	e.deviation = math.Sqrt(second)
	e.skew = third / second / e.deviation
	e.excess = fourth/second/second - 1.5*e.skew*e.skew
	return e.skew <= mostSkew && math.Abs(e.excess) <= mostExcess && largest <= mostShare*second
}

func (e *expansion) below(s float64) float64 {
	const leastSkew, farthest = 0.02, 40
	z := min(max((s-e.mean)/e.deviation, -farthest), farthest)
	correction := gauss.Density(z) * e.excess / 24 * z * (z*z - 3)
	if e.skew < leastSkew {
		return gauss.CDF(z) - gauss.Density(z)*e.skew/6*(z*z-1) - correction
	}
	k := 4 / (e.skew * e.skew)
	if x := k + z*math.Sqrt(k); x > 0 {
		return mathext.GammaIncReg(k, x) - correction
	}
	return 0
}
