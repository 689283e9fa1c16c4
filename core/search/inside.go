package search

import (
	"context"
	"slices"

	"example.com/nearish/core/internal/inside"
	"example.com/nearish/core/internal/tree"
	"example.com/nearish/core/parallel"
	"example.com/nearish/core/region"
)

// Inside yields, by row, the objects that are in a region, or within margin of it, with a probability
// of at least p. A hit's Value is that probability, but may be 0 without wantProb.
func Inside(ctx context.Context, ix *Index, r *region.Region, margin, p float64, wantProb bool) Hits {
	var rows []int32
	for _, layer := range ix.inner().Unmoved() {
		screen, err := (*inside.Region)(r).Screen(layer.Space, margin, p)
		if err != nil {
			return parallel.Failed[[]Hit](err)
		}
		rows = layer.Rows(rows, func(n *tree.Node) bool { return screen.Excludes(n.Low, n.High, &n.Extent) })
	}
	slices.Sort(rows)
	objects := ix.inner().Objects()
	return testRows(ctx, rows, func() rowTester {
		var meter region.Meter
		return func(ctx context.Context, rows []int32) (hits []Hit, err error) {
			meter.Context = ctx
			for _, row := range rows {
				prob, ok, err := meter.Test(r, objects[row], margin, p, wantProb)
				if err != nil {
					return nil, err
				}
				if ok {
					hits = append(hits, Hit{row, prob})
				}
			}
			return hits, nil
		}
	})
}
