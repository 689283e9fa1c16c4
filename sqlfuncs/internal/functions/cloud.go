package functions

import (
	"bytes"

	"example.com/nearish/core/object"
	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/param"
	"example.com/nearish/sqlfuncs/internal/sqlvalue"
)

// A gatherer is what the groups of dist_cloud or dist_samples share. These have two
// forms, and each row's first argument says which it is.
type gatherer struct {
	*call
	writer objectWriter

	coords *param.Arg[[]float64] // in the form that the signature shows

	poolForm *param.List
	pooled   *param.Arg[object.Object]
	weight   *param.Arg[float64]
}

func gathers(newBuilder func() object.Builder) func(*call) aggregateBody {
	return func(c *call) aggregateBody {
		g := &gatherer{call: c, poolForm: &param.List{Centers: c.params.Centers}}
		g.coords = param.Coordinate.Repeated(c.params, "x")
		g.pooled = param.Object.Required(g.poolForm, "obj")
		g.weight = param.Weight.Optional(g.poolForm, "weight", 1)
		return func() glue.Aggregate { return &cloud{gatherer: g, builder: newBuilder()} }
	}
}

// A cloud is one group.
type cloud struct {
	*gatherer
	builder object.Builder
}

func (c *cloud) Step(args glue.Args) error {
	form := c.params
	if args.Has(0) && looksLikeObject(args.At(0)) {
		form = c.poolForm
	}
	null, err := c.read(form, args)
	if null || err != nil {
		return err
	}
	if form == c.poolForm {
		return c.explain(c.pool())
	}
	return c.explain(c.builder.Add(1, c.coords.Value...))
}

func (c *cloud) pool() error {
	err := c.builder.Pool(c.pooled.Value, c.weight.Value)
	if err != nil {
		return sqlvalue.WithEarthHint(err, c.pooled.Value, c.builder.Object())
	}
	return nil
}

func looksLikeObject(v glue.Value) bool {
	if v.Type() == glue.Text {
		return bytes.HasPrefix(bytes.TrimSpace(v.Bytes()), []byte("["))
	}
	return v.Type() == glue.Blob
}

func (c *cloud) Finish(out glue.Result) error {
	o := c.builder.Object()
	if o.IsZero() {
		return nil
	}
	return c.explain(c.writer.write(out, o))
}
