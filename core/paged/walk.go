package paged

import (
	"context"
	"math"
	"slices"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/internal/heap"
	"example.com/nearish/core/object"
)

// A Walk gives the rows of an index in the order of the least radius from a query that each could have.
type Walk struct {
	index *Index
	start func() ([]view, error)
	views []view
	shape uint64 // of the index, at the start
	queue heap.Heap[step]
}

// A step is a row or a page, with the least radius of anything in it.
type step struct {
	radius float64
	link         // the page, or the row in its place
	level  int16 // of the page, or rowLevel
	view   int16
}

const rowLevel, usualSteps = anyLevel - 1, 384

// Walk starts a walk from q, for radii at some probability.
func (ix *Index) Walk(ctx context.Context, q object.Object, prob float64, objects Objects) (*Walk, error) {
	c, err := distance.NewCriterion(0, prob, distance.Auto)
	if err != nil {
		return nil, err
	}
	w := &Walk{index: ix, start: func() ([]view, error) { return ix.views(ctx, q, &c, objects) }}
	w.queue.Items = make([]step, 0, usualSteps)
	w.queue.Less = func(a, b *step) bool { return a.radius < b.radius }
	return w, w.restart()
}

func (w *Walk) restart() (err error) {
	w.views, err = w.start()
	w.shape = w.index.shape
	w.queue.Items = w.queue.Items[:0]
	for i, v := range w.views {
		w.queue.Push(step{math.Inf(-1), v.root, anyLevel, int16(i)})
	}
	return err
}

// Resume must be called if the pages may have changed since the last step. It may start the walk again,
// so that rows come a second time.
func (w *Walk) Resume() error {
	if err := w.index.readHead(); err != nil || w.index.shape == w.shape {
		return err
	}
	return w.restart()
}

// Least is at most the radius of every row that is left. more is false if none is.
func (w *Walk) Least() (radius float64, more bool) {
	if len(w.queue.Items) == 0 {
		return 0, false
	}
	return w.queue.Items[0].radius, true
}

// Next takes one step, of which there must be more. found is false if that only brought the next row closer.
func (w *Walk) Next() (row int64, found bool, err error) {
	next := w.queue.Pop()
	if next.level == rowLevel {
		return next.page, true, nil
	}
	v := &w.views[next.view]
	n, err := w.index.peek(next.link, layout{v.axes, int(next.level)}, w.index.spareNode())
	w.index.nodes = w.index.nodes[:len(w.index.nodes)-1]
	if err != nil {
		return 0, false, err
	}
	below := int16(n.level - 1)
	if n.level == 0 {
		below = rowLevel
	}
	for e := range slices.Chunk(n.entries, n.words()) {
		radius := v.probe.LeastRadius(v.squaredGap(n.layout, e), new(n.extent(e)))
		w.queue.Push(step{radius, entry(e).link(), below, next.view})
	}
	return 0, false, nil
}
