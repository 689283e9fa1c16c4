package tree

import (
	"math"

	"example.com/nearish/core/internal/bound"
	"example.com/nearish/core/internal/kd"
)

// Closest visits the objects that may have a position within some distance of a
// point, nearer ones first. visit returns the squared distance that is still of
// interest. reach says how unlikely a position may be; its radius must be 0.
func (f *Forest) Closest(point []float64, reach *bound.Reach, visit func(row int32) float64) {
	walk := closest{forest: f, point: point, reach: reach, visit: visit, within: math.Inf(1)}
	for _, g := range f.Groups {
		walk.node(g.Root, 0)
	}
}

type closest struct {
	forest  *Forest
	point   []float64
	reach   *bound.Reach
	visit   func(row int32) float64
	within  float64
	certain bound.Extent
}

func (w *closest) reaches(squaredGap float64, extent *bound.Extent) bool {
	reach := w.within*(1+1e-9) + w.reach.Between(&w.certain, extent)
	return squaredGap <= reach*reach
}

func (w *closest) node(n *Node, squaredGap float64) {
	switch {
	case !w.reaches(squaredGap, &n.Extent):
	case n.IsLeaf():
		for i := n.From; i < n.To; i++ {
			if w.reaches(kd.Squared(w.point, w.forest.Center(i)), w.forest.Extent(i)) {
				w.within = math.Sqrt(w.visit(w.forest.Row(i)))
			}
		}
	default:
		near, far := n.Left, n.Right
		nearGap, farGap := near.SquaredGap(w.point, w.point), far.SquaredGap(w.point, w.point)
		if farGap < nearGap {
			near, far, nearGap, farGap = far, near, farGap, nearGap
		}
		w.node(near, nearGap)
		w.node(far, farGap)
	}
}
