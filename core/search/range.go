package search

import (
	"context"
	"iter"
	"slices"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/internal/tree"
	"example.com/nearish/core/object"
	"example.com/nearish/core/parallel"
)

// A Hit is a row and a number that a search found for it.
type Hit struct {
	Row   int32
	Value float64
}

// Hits is a stream of hits in batches.
type Hits = iter.Seq2[[]Hit, error]

// Range yields, by row, the objects that meet the criterion with q. A hit's
// Value is its probability, but may be 0 without wantProb.
func Range(ctx context.Context, ix *Index, q object.Object, c distance.Criterion, wantProb bool) Hits {
	queries, err := ix.inner().Queries(ctx, q, c.Method())
	if err != nil {
		return parallel.Failed[[]Hit](err)
	}
	rows := tree.Candidates(queries, new(tree.ReachOf(&c)), nil)
	return testRows(ctx, rows, func() parallel.Worker[[]int32, []Hit] {
		tester := tree.Tester{Criterion: &c, WantProb: wantProb}
		return func(ctx context.Context, rows []int32) (hits []Hit, err error) {
			tester.Pair.Context = ctx
			err = tester.Test(queries, rows, func(row int32, prob float64) { hits = append(hits, Hit{row, prob}) })
			return hits, err
		}
	})
}

// testRows yields the hits among some rows, on all cores if they are many.
func testRows[Row any](ctx context.Context, rows []Row, newTester func() parallel.Worker[[]Row, []Hit]) Hits {
	const rowsPerTask = 256
	if len(rows) <= rowsPerTask { // not worth a goroutine
		return func(yield func([]Hit, error) bool) { yield(newTester()(ctx, rows)) }
	}
	return parallel.Ordered(ctx, slices.Chunk(rows, rowsPerTask), newTester)
}
