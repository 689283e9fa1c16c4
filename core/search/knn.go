package search

import (
	"context"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/internal/heap"
	"example.com/nearish/core/internal/kd"
	"example.com/nearish/core/internal/tree"
	"example.com/nearish/core/object"
)

// KNN yields the k objects with the least Pair.Radius from q at prob, least
// first, doing only the work for those that are read. A hit's Value is that
// radius. tie orders two rows of equal radius.
func KNN(ctx context.Context, ix *Index, q object.Object, k int, prob float64, tie func(a, b int32) int) Hits {
	return func(yield func([]Hit, error) bool) {
		next, err := Rank(ctx, ix, q, k, prob, tie)
		for err == nil {
			var hits []Hit
			hits, err = next()
			if err == nil && (len(hits) == 0 || !yield(hits, nil)) {
				return
			}
		}
		yield(nil, err)
	}
}

// Rank is KNN as a function that returns the next few hits, or none at the end.
func Rank(
	ctx context.Context, ix *Index, q object.Object, k int, prob float64, tie func(a, b int32) int,
) (next func() ([]Hit, error), err error) {
	c, err := distance.NewCriterion(0, prob, distance.Auto)
	if err != nil {
		return nil, err
	}
	queries, err := ix.inner().Queries(ctx, q, distance.Auto)
	if err != nil {
		return nil, err
	}
	w := &treeWalk{queries: queries}
	w.queue.Less = func(a, b *entry) bool { return a.radius < b.radius }
	reach := tree.ReachOf(&c)
	for layer, query := range queries {
		w.probes = append(w.probes, tree.NewProbe(query.Q, &reach))
		for _, g := range query.Groups {
			w.addNode(uint8(layer), g.Root)
		}
	}
	return Nearest(ctx, w, k, prob, tie), nil
}

// A treeWalk is the Candidates of an Index.
type treeWalk struct {
	queries []tree.Query
	probes  []tree.Probe // one for each
	queue   heap.Heap[entry]
}

// An entry is a node or an object, with the least radius that it could have.
type entry struct {
	radius float64
	node   *tree.Node
	row    int32
	layer  uint8 // of a node
}

func (w *treeWalk) Least() (radius float64, more bool) {
	if len(w.queue.Items) == 0 {
		return 0, false
	}
	return w.queue.Items[0].radius, true
}

func (w *treeWalk) Next() (Candidate, error) {
	switch next := w.queue.Pop(); {
	case next.node == nil:
		q, o := tree.Operands(w.queries, next.row)
		return Candidate{q, o, next.row}, nil
	case next.node.IsLeaf():
		w.addObjects(next.layer, next.node)
	default:
		w.addNode(next.layer, next.node.Left)
		w.addNode(next.layer, next.node.Right)
	}
	return Candidate{}, nil
}

func (w *treeWalk) addNode(layer uint8, n *tree.Node) {
	probe := &w.probes[layer]
	radius := probe.LeastRadius(n.SquaredGap(probe.Center, probe.Center), &n.Extent)
	w.queue.Push(entry{radius: radius, node: n, layer: layer})
}

func (w *treeWalk) addObjects(layer uint8, leaf *tree.Node) {
	probe, in := &w.probes[layer], &w.queries[layer]
	for i := leaf.From; i < leaf.To; i++ {
		if in.Has(in.Row(i)) {
			radius := probe.LeastRadius(kd.Squared(probe.Center, in.Center(i)), in.Extent(i))
			w.queue.Push(entry{radius: radius, row: in.Row(i)})
		}
	}
}
