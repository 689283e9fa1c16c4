package search

import (
	"cmp"
	"container/heap"
	"context"
	"math"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/internal/kd"
	"example.com/nearish/core/object"
	"example.com/nearish/core/parallel"
)

// KNN yields the k objects with the least Pair.Radius from q at prob, least
// first, doing only the work for those that are read. A hit's Value is that
// radius. tie orders two rows of equal radius.
func KNN(ctx context.Context, ix *Index, q object.Object, k int, prob float64, tie func(a, b int32) int) Hits {
	c, err := distance.NewCriterion(0, prob, distance.Auto)
	if err = cmp.Or(err, ix.check(distance.Auto, q)); err != nil {
		return parallel.Failed[[]Hit](err)
	}
	return func(yield func([]Hit, error) bool) {
		s := &radiusSearch{ix: ix, q: q, probe: newProbe(q, &c), prob: prob, queue: queue{tie: tie}}
		s.pair.Context = ctx
		for _, g := range ix.groups {
			s.addNode(g.root)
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

// A radiusSearch opens nodes and measures objects in the order of the least
// radius that each could have.
type radiusSearch struct {
	ix    *Index
	q     object.Object
	probe probe
	prob  float64
	queue queue
	pair  distance.Pair
	batch []entry
}

// least is the least radius of anything with this extent whose centre is this far, squared.
func (s *radiusSearch) least(gap float64, extent *distance.Extent) float64 {
	return math.Sqrt(gap)*(1-1e-9) - s.probe.criterion.Reach(s.probe.extent, extent)
}

func (s *radiusSearch) addNode(n *node) {
	heap.Push(&s.queue, entry{radius: s.least(n.gap(s.probe.center, s.probe.center), &n.extent), node: n})
}

// advance measures up to most of the most promising objects.
func (s *radiusSearch) advance(ctx context.Context, most int) error {
	s.batch = s.batch[:0]
	for len(s.batch) < most && s.queue.Len() > 0 && ctx.Err() == nil {
		switch next := heap.Pop(&s.queue).(entry); {
		case next.node == nil:
			s.batch = append(s.batch, next)
		case next.node.isLeaf():
			for i := next.node.from; i < next.node.to; i++ {
				radius := s.least(kd.Squared(s.probe.center, s.ix.center(i)), &s.ix.extents[i])
				heap.Push(&s.queue, entry{radius: radius, row: s.ix.points.Rows[i]})
			}
		default:
			s.addNode(next.node.left)
			s.addNode(next.node.right)
		}
	}
	err := s.measureBatch(ctx)
	for _, measured := range s.batch {
		heap.Push(&s.queue, measured)
	}
	return cmp.Or(err, ctx.Err())
}

func (s *radiusSearch) measureBatch(ctx context.Context) error {
	const objectsPerTask = 32
	measureWith := func(pair *distance.Pair) func(int) error {
		return func(i int) (err error) {
			if e := &s.batch[i]; !e.exact {
				if err = pair.Set(s.ix.objects[e.row], s.q, distance.Auto); err == nil {
					e.radius, e.exact = pair.Radius(s.prob), true
				}
			}
			return err
		}
	}
	if len(s.batch) > objectsPerTask {
		return parallel.Each(ctx, len(s.batch), objectsPerTask, func() func(int) error { return measureWith(&distance.Pair{Context: ctx}) })
	}
	for i := range s.batch {
		if err := measureWith(&s.pair)(i); err != nil {
			return err
		}
	}
	return nil
}

// An entry is a node or an object, with a radius that is exact or a lower limit.
type entry struct {
	radius float64
	node   *node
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
