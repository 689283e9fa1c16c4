package paged

import (
	"cmp"
	"context"
	"math"
	"slices"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/internal/bound"
	"example.com/nearish/core/internal/kd"
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/internal/space"
	memory "example.com/nearish/core/internal/tree"
	"example.com/nearish/core/object"
)

// Objects returns the object that a row has now, or the zero Object. It must not use the Index.
type Objects func(row int64) (object.Object, error)

// A view is a tree, and a query in the space where it meets the tree's objects.
type view struct {
	root  link
	axes  int
	probe memory.Probe
	// blind says that the objects have to be scaled to meet the query, so that their places tell nothing.
	blind bool
	// shortfall is that of the reach, or 0 if the query is not of a kind that it holds for.
	shortfall float64
}

// squaredGap is the least squared distance from the query's centre to one in an entry.
func (v *view) squaredGap(l layout, e entry) float64 {
	if v.blind {
		return 0
	}
	return kd.SquaredGap(v.probe.Center, v.probe.Center, l.low(e), l.high(e))
}

// squaredReach is the squared distance between centres beyond which nothing in an entry qualifies.
func (v *view) squaredReach(l layout, e entry) float64 {
	extent := l.extent(e)
	reach := v.probe.Reach.Between(v.probe.Extent, &extent)
	if v.shortfall > 0 && !math.IsInf(reach, 0) {
		reach = max(reach-v.shortfall*e.packed().Softness(extent.Size()), 0)
	}
	return reach * reach
}

// views returns those that have each object once between them. It fails if pairing q with every object would.
func (ix *Index) views(ctx context.Context, q object.Object, c *distance.Criterion, objects Objects) ([]view, error) {
	if err := ix.readHead(); err != nil {
		return nil, err
	}
	var views []view
	reach := new(memory.ReachOf(c))
	for _, t := range ix.trees {
		if t.root.page == 0 {
			continue
		}
		common, unmet := space.Meet(t.space, record.Record(q).Space())
		if unmet != nil || c.Method() != distance.Auto {
			pair := func(o object.Object) error { return new(distance.Pair).Set(q, o, c.Method()) }
			if err := ix.tryOne(ctx, t, objects, pair); err != nil {
				return nil, err
			}
		}
		if unmet != nil || t.space.Heights && common.Heights == (t.traits&levelled != 0) {
			continue
		}
		moved, err := record.Record(q).In(common)
		if err != nil {
			return nil, err
		}
		v := view{root: t.root, axes: int(t.space.Axes), probe: memory.NewProbe(object.Object(moved), reach)}
		v.blind = !common.Curved() && t.space.MapTo(common) != nil
		if _, simple := bound.Softness(moved); simple && !v.blind {
			v.shortfall = reach.Shortfall()
		}
		views = append(views, v)
	}
	return views, nil
}

// tryOne calls try with one object of a tree, if it still has any.
func (ix *Index) tryOne(ctx context.Context, t tree, objects Objects, try func(object.Object) error) error {
	tried := false
	return ix.descend(ctx, t.root, t.layout(anyLevel), func(l layout, e entry) (bool, error) {
		if tried || l.level > 0 {
			return !tried, nil
		}
		o, err := objects(e.target())
		if err != nil || o.IsZero() {
			return false, err
		}
		tried = true
		return false, try(o)
	})
}

// descend calls visit with each entry of a node, and goes on under those for which that returns true.
func (ix *Index) descend(ctx context.Context, from link, l layout, visit func(layout, entry) (bool, error)) error {
	n, err := ix.peek(from, l, ix.spareNode())
	defer func() { ix.nodes = ix.nodes[:len(ix.nodes)-1] }()
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	for e := range slices.Chunk(n.entries, n.words()) {
		enter, err := visit(n.layout, e)
		if enter && n.level > 0 && err == nil {
			err = ix.descend(ctx, entry(e).link(), layout{n.axes, n.level - 1}, visit)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Range returns, in no order, every row whose object may meet a criterion with q.
func (ix *Index) Range(ctx context.Context, q object.Object, c *distance.Criterion, objects Objects) ([]int64, error) {
	views, err := ix.views(ctx, q, c, objects)
	if err != nil {
		return nil, err
	}
	var rows []int64
	for _, v := range views {
		// That of the last entry to be entered on each level, which holds for all under it and is quicker to test.
		var reaches [mostLevels + 2]float64
		err := ix.descend(ctx, v.root, layout{v.axes, anyLevel}, func(l layout, e entry) (bool, error) {
			gap := v.squaredGap(l, e)
			if above := reaches[l.level+1]; above > 0 && gap > above {
				return false, nil
			}
			reaches[l.level] = v.squaredReach(l, e)
			if gap > reaches[l.level] {
				return false, nil
			}
			if l.level == 0 {
				rows = append(rows, e.target())
			}
			return true, nil
		})
		if err != nil {
			return nil, err
		}
	}
	return rows, nil
}
