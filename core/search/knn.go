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
	if err := cmp.Or(err, ix.forest().Check(distance.Auto, q)); err != nil {
		return parallel.Failed[[]Hit](err)
	}
	return func(yield func([]Hit, error) bool) {
		s := &knnSearch{forest: ix.forest(), q: q, prob: prob, queue: queue{tie: tie}}
		s.probe = tree.NewProbe(q, new(tree.ReachOf(&c)))
		s.pair.Context = ctx
		for _, g := range s.forest.Groups {
			s.addNode(g.Root)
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
	forest *tree.Forest
	q      object.Object
	probe  tree.Probe
	prob   float64
	queue  queue
	pair   distance.Pair
	batch  []entry
}

// least is the least radius of anything with this extent whose centre is this far, squared.
func (s *knnSearch) least(squaredGap float64, extent *bound.Extent) float64 {
	return math.Sqrt(squaredGap)*(1-1e-9) - s.probe.Reach.Between(s.probe.Extent, extent)
}

func (s *knnSearch) addNode(n *tree.Node) {
	heap.Push(&s.queue, entry{radius: s.least(n.SquaredGap(s.probe.Center, s.probe.Center), &n.Extent), node: n})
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
			for i := next.node.From; i < next.node.To; i++ {
				radius := s.least(kd.Squared(s.probe.Center, s.forest.Center(i)), s.forest.Extent(i))
				heap.Push(&s.queue, entry{radius: radius, row: s.forest.Row(i)})
			}
		default:
			s.addNode(next.node.Left)
			s.addNode(next.node.Right)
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
	if err := pair.Set(s.forest.Objects[e.row], s.q, distance.Auto); err != nil {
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
