package paged

import (
	"context"

	"example.com/nearish/core/internal/inside"
	"example.com/nearish/core/object"
	"example.com/nearish/core/region"
)

// Inside returns, in no order, every row whose object may be in a region, or within margin of it, with
// a probability of at least p.
func (ix *Index) Inside(ctx context.Context, r *region.Region, margin, p float64, objects Objects) ([]int64, error) {
	if err := ix.readHead(); err != nil {
		return nil, err
	}
	var rows []int64
	for _, t := range ix.trees {
		if t.root.page == 0 || t.traits&levelled != 0 {
			continue
		}
		screen, unfit := (*inside.Region)(r).Screen(t.space, margin, p)
		var err error
		if unfit != nil {
			err = ix.tryOne(ctx, t, objects, func(object.Object) error { return unfit })
		} else {
			err = ix.descend(ctx, t.root, t.layout(anyLevel), func(l layout, e entry) (bool, error) {
				extent := l.extent(e)
				enter := !screen.Excludes(l.low(e)[:l.axes], l.high(e)[:l.axes], &extent)
				if enter && l.level == 0 {
					rows = append(rows, e.target())
				}
				return enter, nil
			})
		}
		if err != nil {
			return nil, err
		}
	}
	return rows, nil
}
