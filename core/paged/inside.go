package paged

import (
	"context"
	"math"

	"example.com/nearish/core/internal/inside"
	"example.com/nearish/core/object"
	"example.com/nearish/core/region"
)

// Found is some rows, in no order: those that have to be tested, and those that surely pass if they are still there.
type Found struct{ Unsure, Sure []int64 }

// Inside finds every row whose object may be in a region, or within margin of it, with a probability of
// at least p. With wantProb, that is 1 for the rows that are sure.
func (ix *Index) Inside(
	ctx context.Context, r *region.Region, margin, p float64, wantProb bool, objects Objects,
) (found Found, err error) {
	err = ix.readHead()
	for i := 0; i < len(ix.trees) && err == nil; i++ {
		t := ix.trees[i]
		if t.root.page == 0 || t.traits&levelled != 0 {
			continue
		}
		if screen, unfit := (*inside.Region)(r).Screen(t.space, margin, p, wantProb); unfit != nil {
			err = ix.tryOne(ctx, t, objects, func(object.Object) error { return unfit })
		} else {
			err = ix.sift(ctx, t, screen, &found)
		}
	}
	return found, err
}

func (ix *Index) sift(ctx context.Context, t tree, screen *inside.Screen, found *Found) error {
	var allPass [mostLevels + 2]bool // under the last entry to be entered on each level
	return ix.descend(ctx, t.root, t.layout(anyLevel), func(l layout, e entry) (bool, error) {
		some, all := true, allPass[l.level+1]
		if !all {
			extent := l.extent(e)
			some, all = screen.Judge(l.low(e)[:l.axes], l.high(e)[:l.axes], &extent)
		}
		allPass[l.level] = all
		switch {
		case l.level > 0:
		case all:
			found.Sure = append(found.Sure, e.target())
		case some:
			found.Unsure = append(found.Unsure, e.target())
		}
		return some, nil
	})
}

// About is roughly how many rows the index held at most, as of the latest search.
func (ix *Index) About() int64 {
	if len(ix.trees) == 0 {
		return 0
	}
	return min(max(ix.lastPage, 0), math.MaxUint32) * int64(ix.trees[0].layout(0).capacity()) * 7 / 8
}
