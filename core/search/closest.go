package search

import (
	"math"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/internal/kd"
)

// Closest visits the objects that may have a position within some distance of a
// point, nearer ones first. visit returns the squared distance that is still of
// interest. c says how unlikely a position may be; its radius must be 0.
func (ix *Index) Closest(point []float64, c *distance.Criterion, visit func(row int32) float64) {
	walk := closest{ix: ix, point: point, criterion: c, visit: visit, within: math.Inf(1)}
	for _, g := range ix.groups {
		walk.node(g.root, 0)
	}
}

type closest struct {
	ix        *Index
	point     []float64
	criterion *distance.Criterion
	visit     func(row int32) float64
	within    float64
	certain   distance.Extent
}

func (w *closest) reaches(gap float64, extent *distance.Extent) bool {
	reach := w.within*(1+1e-9) + w.criterion.Reach(&w.certain, extent)
	return gap <= reach*reach
}

func (w *closest) node(n *node, gap float64) {
	switch {
	case !w.reaches(gap, &n.extent):
	case n.isLeaf():
		for i := n.from; i < n.to; i++ {
			if w.reaches(kd.Squared(w.point, w.ix.center(i)), &w.ix.extents[i]) {
				w.within = math.Sqrt(w.visit(w.ix.points.Rows[i]))
			}
		}
	default:
		near, far := n.left, n.right
		nearGap, farGap := near.gap(w.point, w.point), far.gap(w.point, w.point)
		if farGap < nearGap {
			near, far, nearGap, farGap = far, near, farGap, nearGap
		}
		w.node(near, nearGap)
		w.node(far, farGap)
	}
}
