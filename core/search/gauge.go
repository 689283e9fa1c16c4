package search

import (
	"context"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/internal/bound"
	"example.com/nearish/core/internal/kd"
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/internal/space"
	"example.com/nearish/core/internal/tree"
	"example.com/nearish/core/object"
)

// A Gauge sets objects that are in no Index against a query, one by one. It has the bounds of an
// Index, and refuses the same pairs. It keeps scratch space, so it is not safe for concurrent use.
type Gauge struct {
	q         object.Object
	criterion distance.Criterion
	reach     bound.Reach
	pair      distance.Pair
	sorts     []gaugedSort
}

// A gaugedSort is the query in the space where it meets one sort of object.
type gaugedSort struct {
	example object.Object
	common  space.Space
	moves   bool // whether the objects are elsewhere
	q       object.Object
	probe   tree.Probe
}

// Set gives the gauge its question.
func (g *Gauge) Set(ctx context.Context, q object.Object, c distance.Criterion) {
	g.q = q
	g.criterion = c
	g.reach = tree.ReachOf(&c)
	g.pair.Context = ctx
	g.sorts = g.sorts[:0]
}

// Test reports whether an object meets the criterion. prob may be 0 without wantProb.
func (g *Gauge) Test(o object.Object, wantProb bool) (prob float64, ok bool, err error) {
	sort, moved, err := g.meet(o)
	if err != nil {
		return 0, false, err
	}
	extent := bound.ExtentOf(moved)
	if kd.Squared(sort.probe.Center, moved.Moments().Mean()) > sort.probe.SquaredReach(&extent) {
		return 0, false, nil
	}
	if err := g.pair.Set(sort.q, object.Object(moved), g.criterion.Method()); err != nil {
		return 0, false, err
	}
	prob, ok = g.criterion.Test(&g.pair, wantProb)
	return prob, ok, g.pair.Context.Err()
}

// Least is at most an object's Pair.Radius at the probability of the criterion, whose radius must be 0.
func (g *Gauge) Least(o object.Object) (radius float64, err error) {
	sort, moved, err := g.meet(o)
	if err != nil {
		return 0, err
	}
	extent := bound.ExtentOf(moved)
	return sort.probe.LeastRadius(kd.Squared(sort.probe.Center, moved.Moments().Mean()), &extent), nil
}

// meet returns an object in the space where it meets the query.
func (g *Gauge) meet(o object.Object) (sort *gaugedSort, moved record.Record, err error) {
	sort, err = g.sortOf(o)
	if err != nil || !sort.moves {
		return sort, record.Record(o), err
	}
	moved, err = record.Record(o).In(sort.common)
	return sort, moved, err
}

func (g *Gauge) sortOf(o object.Object) (*gaugedSort, error) {
	if o.IsZero() {
		return nil, object.ErrZero
	}
	for i := range g.sorts {
		if tree.SameSort(o, g.sorts[i].example) {
			return &g.sorts[i], nil
		}
	}
	if err := g.pair.Set(g.q, o, g.criterion.Method()); err != nil {
		return nil, err
	}
	example := record.Record(o).Clone()
	common, err := space.Meet(example.Space(), record.Record(g.q).Space())
	if err != nil {
		return nil, err
	}
	q, err := record.Record(g.q).In(common)
	if err != nil {
		return nil, err
	}
	g.sorts = append(g.sorts, gaugedSort{
		example: object.Object(example),
		common:  common,
		moves:   example.Space().MapTo(common) != nil,
		q:       object.Object(q),
		probe:   tree.NewProbe(object.Object(q), &g.reach),
	})
	return &g.sorts[len(g.sorts)-1], nil
}
