package tree

import (
	"math"

	"example.com/nearish/core/internal/bound"
	"example.com/nearish/core/internal/kd"
)

// Closest visits the objects that may have a position within a squared distance of a
// point, nearer ones first. visit returns the squared distance that is still of
// interest, or Enough. reach says how unlikely a position may be; its radius must be 0.
func (l *Layer) Closest(point []float64, squared float64, reach *bound.Reach, visit func(row int32) float64) {
	walk := closest{layer: l, point: point, reach: reach, visit: visit, within: math.Sqrt(squared)}
	for _, g := range l.Groups {
		walk.node(g.Root, 0)
	}
}

// Enough ends a walk.
const Enough = -1

type closest struct {
	layer   *Layer
	point   []float64
	reach   *bound.Reach
	visit   func(row int32) float64
	within  float64
	certain bound.Extent
}

func (w *closest) reaches(squaredGap float64, extent *bound.Extent) bool {
	reach := w.within*(1+1e-9) + w.reach.Between(&w.certain, extent)
	return squaredGap <= reach*reach // and never once within is the NaN that is the root of Enough
}

func (w *closest) node(n *Node, squaredGap float64) {
	switch {
	case !w.reaches(squaredGap, &n.Extent):
	case n.IsLeaf():
		for i := n.From; i < n.To; i++ {
			if w.layer.Has(w.layer.Row(i)) && w.reaches(kd.Squared(w.point, w.layer.Center(i)), w.layer.Extent(i)) {
				w.within = math.Sqrt(w.visit(w.layer.Row(i)))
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
