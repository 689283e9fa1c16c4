package shape

import (
	"math"
	"sync"

	"example.com/nearish/core/internal/gauss"
	"example.com/nearish/core/internal/moments"
)

// MostCells is the most cells that a shape is cut into.
const MostCells = 64

// A slab is a stretch of one axis of a shape of size 1: its share of the weight,
// its mean, and its second, third and fourth central moments.
type slab struct{ share, mean, second, third, fourth float64 }

// slabTables has, for each profile and each n, the slabs of an axis that is cut in n.
var slabTables = sync.OnceValue(func() *[2][MostCells + 1][]slab {
	tables := new([2][MostCells + 1][]slab)
	for n := 1; n <= MostCells; n++ {
		for i := range n {
			tables[Gaussian][n] = append(tables[Gaussian][n], gaussianSlab(gaussianCut(i, n), gaussianCut(i+1, n)))
			tables[Uniform][n] = append(tables[Uniform][n], uniformSlab(i, n))
		}
	}
	return tables
})

// uniformSlab has the moments of an interval of half-width h: h²/3, 0 and h⁴/5.
func uniformSlab(i, n int) slab {
	h := 1 / float64(n)
	return slab{share: h, mean: float64(2*i+1)*h - 1, second: h * h / 3, fourth: h * h * h * h / 5}
}

// gaussianCut spaces the cuts as the quantiles of a wider Gaussian, which keeps
// the outer slabs light.
func gaussianCut(i, n int) float64 {
	const widening, edge = 1.5, 40
	return max(-edge, min(edge, widening*gauss.Quantile(float64(i)/float64(n))))
}

func gaussianSlab(from, to float64) slab {
	density := func(z float64) float64 { return math.Exp(-z*z/2) / (math.Sqrt2 * math.SqrtPi) }
	share := (math.Erf(to/math.Sqrt2) - math.Erf(from/math.Sqrt2)) / 2
	atFrom, atTo := density(from)/share, density(to)/share
	mean := atFrom - atTo
	// Integrating by parts: cₖ₊₁ = k·cₖ₋₁ − mean·cₖ + [−(z − mean)ᵏ φ(z)].
	central := [5]float64{1, 0}
	for k := 1; k < 4; k++ {
		atFrom, atTo = atFrom*(from-mean), atTo*(to-mean)
		central[k+1] = float64(k)*central[k-1] - mean*central[k] + atFrom - atTo
	}
	return slab{share, mean, central[2], central[3], central[4]}
}

// AppendCells cuts the shape along its axes into at most most cells of similar
// width and appends their moments, with means measured from origin and weights
// that add up to weight.
func (s Shape) AppendCells(cells *moments.List, origin []float64, most int, weight float64) {
	var cuts [moments.MaxDims]int
	count, sizes := 1, s.Sizes()
	for k := range sizes {
		cuts[k] = 1
	}
	for {
		widest, width := 0, 0.0
		for k, size := range sizes {
			if size/float64(cuts[k]) > width && count/cuts[k]*(cuts[k]+1) <= most {
				widest, width = k, size/float64(cuts[k])
			}
		}
		if width == 0 {
			break
		}
		count = count / cuts[widest] * (cuts[widest] + 1)
		cuts[widest]++
	}

	// The axes are independent, so a cell's moments are the sum of those of its slabs, and
	// its weight is their product. Cutting along each axis in turn shares those sums.
	size, first := moments.Len(s.Dims), cells.Len()
	cells.Values = append(cells.Values, make([]float64, (count+1)*size)...)
	whole, term := cells.At(first), cells.At(first+count)
	whole.SetWeight(weight)
	for k, center := range s.Center() {
		whole.Mean()[k] = center - origin[k]
	}
	tables, made := &slabTables()[s.Profile()], 1
	for k := range sizes {
		if sizes[k] == 0 {
			continue
		}
		if cuts[k] == 1 {
			for i := range made {
				s.addSlab(cells.At(first+i), k, &tables[1][0])
			}
			continue
		}
		for j := cuts[k] - 1; j >= 0; j-- { // down, so that the cells so far are overwritten last
			slab := &tables[cuts[k]][j]
			clear(term.Values)
			s.addSlab(term, k, slab)
			for i := range made {
				from, to := cells.At(first+i).Values, cells.At(first+j*made+i).Values
				for f, x := range term.Values {
					to[f] = from[f] + x
				}
				to[0] *= slab.share
			}
		}
		made *= cuts[k]
	}
	cells.Values = cells.Values[:len(cells.Values)-size]
}

// addSlab adds to m, but for its weight, the moments of a slab of axis k.
func (s Shape) addSlab(m moments.Moments, k int, slab *slab) {
	size, axis := s.Sizes()[k], s.Axis(k)
	squared, mean, cov, skew := size*size, m.Mean(), m.Cov(), m.Skew()
	m.SetKurt(m.Kurt() + squared*squared*max(slab.fourth-slab.second*slab.second, 0))
	for i, component := range axis {
		if component == 0 {
			continue
		}
		mean[i] += size * slab.mean * component
		skew[i] += squared * size * slab.third * component
		row := cov[moments.Triangle(i):][:i+1]
		for j := range row {
			row[j] += squared * slab.second * component * axis[j]
		}
	}
}
