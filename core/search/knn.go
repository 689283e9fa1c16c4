package search

import (
	"cmp"
	"container/heap"
	"context"
	"math"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/internal/bound"
	"example.com/nearish/core/internal/kd"
	"example.com/nearish/core/internal/tree"
	"example.com/nearish/core/object"
	"example.com/nearish/core/parallel"
)

// KNN yields the k objects with the least Pair.Radius from q at prob, least
// first, doing only the work for those that are read. A hit's Value is that
// radius. tie orders two rows of equal radius.
func KNN(ctx context.Context, ix *Index, q object.Object, k int, prob float64, tie func(a, b int32) int) Hits {
	c, err := distance.NewCriterion(0, prob, distance.Auto)
	if err != nil {
		return parallel.Failed[[]Hit](err)
	}
	queries, err := ix.inner().Queries(ctx, q, distance.Auto)
	if err != nil {
		return parallel.Failed[[]Hit](err)
	}
	return func(yield func([]Hit, error) bool) {
		s := &knnSearch{queries: queries, prob: prob, queue: queue{tie: tie}}
		s.pair.Context = ctx
		reach := tree.ReachOf(&c)
		for layer, query := range queries {
			s.probes = append(s.probes, tree.NewProbe(query.Q, &reach))
			for _, g := range query.Groups {
				s.addNode(uint8(layer), g.Root)
			}
		}
		for found := 0; found < k && s.queue.Len() > 0; {
			// Looking further ahead as more is read keeps all cores busy, and wastes little.
			if err := s.advance(ctx, 1+found/16); err != nil {
				yield(nil, err)
				return
			}
			var hits []Hit
			for ; found < k && s.queue.Len() > 0 && s.queue.entries[0].exact; found++ {
				next := heap.Pop(&s.queue).(entry)
				hits = append(hits, Hit{next.row, next.radius})
			}
			if len(hits) > 0 && !yield(hits, nil) {
				return
			}
		}
	}
}

// A knnSearch opens nodes and measures objects in the order of the least
// radius that each could have.
type knnSearch struct {
	queries []tree.Query
	probes  []tree.Probe // one for each
	prob    float64
	queue   queue
	pair    distance.Pair
	batch   []entry
}

// least is the least radius of anything with this extent whose centre is this far.
func least(probe *tree.Probe, squaredGap float64, extent *bound.Extent) float64 {
	return math.Sqrt(squaredGap)*(1-1e-9) - probe.Reach.Between(probe.Extent, extent)
}

func (s *knnSearch) addNode(layer uint8, n *tree.Node) {
	probe := &s.probes[layer]
	radius := least(probe, n.SquaredGap(probe.Center, probe.Center), &n.Extent)
	heap.Push(&s.queue, entry{radius: radius, node: n, layer: layer})
}

func (s *knnSearch) addObjects(layer uint8, leaf *tree.Node) {
	probe, in := &s.probes[layer], &s.queries[layer]
	for i := leaf.From; i < leaf.To; i++ {
		if in.Has(in.Row(i)) {
			radius := least(probe, kd.Squared(probe.Center, in.Center(i)), in.Extent(i))
			heap.Push(&s.queue, entry{radius: radius, row: in.Row(i)})
		}
	}
}

// advance measures up to most of the most promising objects.
func (s *knnSearch) advance(ctx context.Context, most int) error {
	s.batch = s.batch[:0]
	for len(s.batch) < most && s.queue.Len() > 0 && ctx.Err() == nil {
		next := heap.Pop(&s.queue).(entry)
		switch {
		case next.node == nil:
			s.batch = append(s.batch, next)
		case next.node.IsLeaf():
			s.addObjects(next.layer, next.node)
		default:
			s.addNode(next.layer, next.node.Left)
			s.addNode(next.layer, next.node.Right)
		}
	}
	err := s.measureBatch(ctx)
	for _, measured := range s.batch {
		heap.Push(&s.queue, measured)
	}
	return cmp.Or(err, ctx.Err())
}

func (s *knnSearch) measureBatch(ctx context.Context) error {
	const objectsPerTask = 32
	measureWith := func(pair *distance.Pair) func(int) error {
		return func(i int) error { return s.measure(pair, &s.batch[i]) }
	}
	if len(s.batch) > objectsPerTask {
		newWorker := func() func(int) error { return measureWith(&distance.Pair{Context: ctx}) }
		return parallel.Each(ctx, len(s.batch), objectsPerTask, newWorker)
	}
	for i := range s.batch {
		if err := s.measure(&s.pair, &s.batch[i]); err != nil {
			return err
		}
	}
	return nil
}

func (s *knnSearch) measure(pair *distance.Pair, e *entry) error {
	if e.exact {
		return nil
	}
	q, o := tree.Operands(s.queries, e.row)
	if err := pair.Set(q, o, distance.Auto); err != nil {
		return err
	}
	e.radius, e.exact = pair.Radius(s.prob), true
	return nil
}

// An entry is a node or an object, with a radius that is exact or a lower limit.
type entry struct {
	radius float64
	node   *tree.Node
	row    int32
	exact  bool
	layer  uint8 // of a node
}

type queue struct {
	entries []entry
	tie     func(a, b int32) int
}

func (q *queue) Len() int      { return len(q.entries) }
func (q *queue) Swap(i, j int) { q.entries[i], q.entries[j] = q.entries[j], q.entries[i] }
func (q *queue) Push(e any)    { q.entries = append(q.entries, e.(entry)) }

func (q *queue) Pop() any {
	last := q.entries[len(q.entries)-1]
	q.entries = q.entries[:len(q.entries)-1]
	return last
}

func (q *queue) Less(i, j int) bool {
	switch a, b := &q.entries[i], &q.entries[j]; {
	case a.radius != b.radius:
		return a.radius < b.radius
	case a.exact && b.exact:
		return cmp.Or(q.tie(a.row, b.row), cmp.Compare(a.row, b.row)) < 0
	default:
		return b.exact // an estimate may yet turn out to tie
	}
}
