package search

import (
	"context"
	"slices"

	"example.com/nearish/core/internal/inside"
	"example.com/nearish/core/parallel"
	"example.com/nearish/core/region"
)

// Inside yields, by row, the objects that are in a region, or within margin of it, with a probability
// of at least p. A hit's Value is that probability, but may be anything without wantProb.
func Inside(ctx context.Context, ix *Index, r *region.Region, margin, p float64, wantProb bool) Hits {
	var rows []uint32 // each times two, and one more if it surely passes
	for _, layer := range ix.inner().Unmoved() {
		screen, err := (*inside.Region)(r).Screen(layer.Space, margin, p, wantProb)
		if err != nil {
			return parallel.Failed[[]Hit](err)
		}
		layer.Sift(screen.Judge, func(row int32, sure bool) {
			rows = append(rows, 2*uint32(row))
			if sure {
				rows[len(rows)-1]++
			}
		})
	}
	slices.Sort(rows)
	objects := ix.inner().Objects()
	return testRows(ctx, rows, func() parallel.Worker[[]uint32, []Hit] {
		var meter region.Meter
		return func(ctx context.Context, rows []uint32) (hits []Hit, err error) {
			meter.Context = ctx
			hits = make([]Hit, 0, len(rows))
			for _, row := range rows {
				prob, ok := 1.0, true
				if row%2 == 0 {
					prob, ok, err = meter.Test(r, objects[row/2], margin, p, wantProb)
				}
				if err != nil {
					return nil, err
				}
				if ok {
					hits = append(hits, Hit{int32(row / 2), prob})
				}
			}
			return hits, nil
		}
	})
}
