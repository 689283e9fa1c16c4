package estimate

import (
	"math"

	"example.com/nearish/core/internal/moments"
)

// The girth of a Gaussian in d dimensions is 2π times the d-th root of the determinant of its covariance. Its highest
// density is girth^(−d/2). By Minkowski's inequality, that of a sum is at least the sum of their girths.

func (e Estimate) levelDims() int {
	if e.tag.Heights {
		return e.tag.Dims() - 1
	}
	return e.tag.Dims()
}

// girthOf is that of an estimate on the level. It is 0 if that is singular.
func (g *Gap) girthOf(e Estimate) float64 {
	g.dims = e.levelDims()
	g.sum, g.noise = append(g.sum[:0], e.cov()[:moments.Triangle(g.dims)]...), sized(g.noise, g.dims)
	for k := range g.dims {
		g.setNoise(k, varianceOn(g.sum, k), 0)
	}
	g.factor.set(g.sum, g.noise)
	if g.factor.rank() < g.dims {
		return 0
	}
	return math.Exp(-2 * g.factor.logPeak(g.dims) / float64(g.dims))
}

func (t *Tree) findGirths(n node, girths []float64, g *Gap) (least float64) {
	if n.isLeaf() {
		least = math.Inf(1)
		for _, e := range t.leaves[n.From/leafSize].Estimates {
			least = min(least, g.girthOf(e))
		}
	} else {
		left, right := n.children()
		least = min(t.findGirths(left, girths, g), t.findGirths(right, girths, g))
	}
	girths[n.number] = least
	return least
}
