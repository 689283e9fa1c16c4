package source

import (
	"context"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/object"
	"example.com/nearish/core/paged"
	"example.com/nearish/core/region"
	"example.com/nearish/core/search"
)

// A Filter is a condition on objects, with the way to find those that meet it through each kind of index.
type Filter interface {
	question
	// In yields the rows of an index in memory that meet it.
	In(ctx context.Context, ix *search.Index) search.Hits
	// candidates returns the rows of a stored index that may.
	candidates(ctx context.Context, ix *paged.Index, objects paged.Objects) (paged.Found, error)
}

// A question is what a scan asks of each object, on any goroutine.
type question interface {
	prepare(ctx context.Context, tools *tools)
	ask(tools *tools, o object.Object) (value float64, wanted bool, err error)
}

// tools are one goroutine's scratch space.
type tools struct {
	gauge search.Gauge
	meter region.Meter
}

// Near is the Filter of dist_range. A hit's value is its probability, but may be anything without WantProb.
type Near struct {
	Q         object.Object
	Criterion distance.Criterion
	WantProb  bool
}

// In is part of Filter.
func (n *Near) In(ctx context.Context, ix *search.Index) search.Hits {
	return search.Range(ctx, ix, n.Q, n.Criterion, n.WantProb)
}

func (n *Near) candidates(ctx context.Context, ix *paged.Index, objects paged.Objects) (paged.Found, error) {
	rows, err := ix.Range(ctx, n.Q, &n.Criterion, objects)
	return paged.Found{Unsure: rows}, err
}

func (n *Near) prepare(ctx context.Context, t *tools) { t.gauge.Set(ctx, n.Q, n.Criterion) }

func (n *Near) ask(t *tools, o object.Object) (float64, bool, error) {
	return t.gauge.Test(o, n.WantProb)
}

// Inside is the Filter of dist_inside, and like Near.
type Inside struct {
	Region    *region.Region
	Margin, P float64
	WantProb  bool
}

// In is part of Filter.
func (in *Inside) In(ctx context.Context, ix *search.Index) search.Hits {
	return search.Inside(ctx, ix, in.Region, in.Margin, in.P, in.WantProb)
}

func (in *Inside) candidates(ctx context.Context, ix *paged.Index, objects paged.Objects) (paged.Found, error) {
	return ix.Inside(ctx, in.Region, in.Margin, in.P, in.WantProb, objects)
}

func (in *Inside) prepare(ctx context.Context, t *tools) { t.meter.Context = ctx }

func (in *Inside) ask(t *tools, o object.Object) (float64, bool, error) {
	return t.meter.Test(in.Region, o, in.Margin, in.P, in.WantProb)
}
