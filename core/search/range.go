package search

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/internal/kd"
	"example.com/nearish/core/object"
	"example.com/nearish/core/parallel"
)

// A probe is one object in search of those that may meet a criterion with it.
type probe struct {
	center    []float64
	extent    *distance.Extent
	criterion *distance.Criterion
}

func newProbe(q object.Object, c *distance.Criterion) probe {
	return probe{q.Moments().Mean(), new(distance.ExtentOf(q)), c}
}

// reach is the squared distance between centres beyond which nothing matches.
func (q *probe) reach(other *distance.Extent) float64 {
	reach := q.criterion.Reach(q.extent, other)
	return reach * reach
}

// candidates appends the positions within reach in a leaf, starting at from.
func (q *probe) candidates(ix *Index, leaf *node, from int, positions []int32) []int32 {
	reach := q.reach(&leaf.extent)
	if from >= leaf.to || leaf.gap(q.center, q.center) > reach {
		return positions
	}
	// Every position is written and some are kept, as a branch here cannot be predicted.
	n := len(positions)
	positions = slices.Grow(positions, leaf.to-from)[:n+leaf.to-from]
	for i := from; i < leaf.to; i++ {
		positions[n] = int32(i)
		keep := 0
		if kd.Squared(q.center, ix.points.Coords[i*ix.points.Dims:]) <= reach {
			keep = 1
		}
		n += keep
	}
	return positions[:n]
}

// A Hit is a row and a number that a search found for it.
type Hit struct {
	Row   int32
	Value float64
}

// Hits is a stream of hits in batches.
type Hits = iter.Seq2[[]Hit, error]

// Range yields, by row, the objects that meet the criterion with q. A hit's Value
// is its probability, but may be 0 without wantProb.
func Range(ctx context.Context, ix *Index, q object.Object, c distance.Criterion, wantProb bool) Hits {
	if err := ix.check(c.Method(), q); err != nil {
		return parallel.Failed[[]Hit](err)
	}
	rows := ix.Candidates(q, &c, nil)
	newWorker := func() parallel.Worker[parallel.Span, []Hit] {
		var pair distance.Pair
		return func(ctx context.Context, span parallel.Span) ([]Hit, error) {
			pair.Context = ctx
			return ix.Test(&pair, q, &c, wantProb, rows[span.From:span.To], nil)
		}
	}
	const rowsPerTask = 256
	if len(rows) <= rowsPerTask { // not worth a goroutine
		return func(yield func([]Hit, error) bool) { yield(newWorker()(ctx, parallel.Span{To: len(rows)})) }
	}
	return parallel.Ordered(ctx, parallel.Spans(len(rows), rowsPerTask), newWorker)
}

// Candidates appends, in order, every row that may meet the criterion with q,
// which must be in the index's space.
func (ix *Index) Candidates(q object.Object, c *distance.Criterion, rows []int32) []int32 {
	probe, start := newProbe(q, c), len(rows)
	for _, g := range ix.groups {
		g.root.leaves(func(n *node) bool { return n.gap(probe.center, probe.center) > probe.reach(&n.extent) }, func(leaf *node) bool {
			rows = probe.candidates(ix, leaf, leaf.from, rows)
			return true
		})
	}
	for i := start; i < len(rows); i++ {
		rows[i] = ix.points.Rows[rows[i]]
	}
	slices.Sort(rows[start:])
	return rows
}

// Test appends those of the rows that meet the criterion with q. pair is scratch
// space, and must have a Context.
func (ix *Index) Test(pair *distance.Pair, q object.Object, c *distance.Criterion, wantProb bool, rows []int32, hits []Hit) ([]Hit, error) {
	for _, row := range rows {
		if err := cmp.Or(pair.Set(q, ix.objects[row], c.Method()), pair.Context.Err()); err != nil {
			return nil, err
		}
		if prob, ok := c.Test(pair, wantProb); ok {
			hits = append(hits, Hit{row, prob})
		}
	}
	return hits, pair.Context.Err()
}
