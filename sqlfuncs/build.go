package sqlfuncs

import (
	"bytes"

	"example.com/nearish/core/object"
	"example.com/nearish/sqlfuncs/internal/glue"
)

var buildFunctions = []*Function{
	{
		Name: "dist_cloud",
		Summary: "Summarises the rows of a group as one object, in bounded memory. " +
			"As dist_cloud(obj [, weight]) it pools objects instead; weight multiplies the object's own weight, " +
			"which is 1 for each unweighted sample in it.",
		Example: Example{
			"SELECT dist_center(dist_cloud(column1, column2)) FROM (VALUES (0, 0), (2, 0), (1, 3))",
			"[1,1]",
		},
		params:    sampleParams,
		aggregate: func(c *call) glue.Aggregate { return &cloud{call: c} },
	},
	{
		Name:    "dist_samples",
		Summary: "As dist_cloud, in both forms, but keeps every sample, so that answers are exact.",
		Example: Example{
			"SELECT dist_prob_within(dist_samples(dist_point(column1), column2), '[0]', 1) FROM (VALUES (1, 3), (5, 1))",
			"0.75",
		},
		params:    sampleParams,
		aggregate: func(c *call) glue.Aggregate { return &cloud{c, object.Builder{KeepSamples: true}} },
	},
	{
		Name:    "dist_point",
		Summary: "A certain point. Wherever an object is expected, a JSON array such as '[1, 2]' means the same.",
		Example: Example{"SELECT dist_mean(dist_point(0, 0), '[3, 4]')", "25"},
		params:  sampleParams,
		scalar: builds(func(args []argument) (object.Object, error) {
			return object.Point(numbers(nil, args)...)
		}),
	},
}

var (
	sampleParams = []param{repeated(coordinateParam("x"))}
	poolParams   = []param{objectParam("obj"), optional(weightParam)}
)

func builds(build func(args []argument) (object.Object, error)) func(*call, glue.Result) error {
	return func(c *call, out glue.Result) error {
		o, err := build(c.args)
		if err == nil {
			out.Blob(o.Bytes())
		}
		return err
	}
}

func numbers(onto []float64, args []argument) []float64 {
	for i := range args {
		onto = append(onto, args[i].number)
	}
	return onto
}

// A cloud is one group of dist_cloud or dist_samples.
type cloud struct {
	call    *call
	builder object.Builder
}

func (g *cloud) Step(args glue.Args) error {
	c, params := g.call, sampleParams
	pooling := args.Len() > 0 && looksLikeObject(args.At(0))
	if pooling {
		params = poolParams
	}
	if null, err := c.read(params, args); null || err != nil {
		return err
	}
	if !pooling {
		var room [8]float64
		return c.named(g.builder.Add(1, numbers(room[:0], c.args)...))
	}
	return c.named(g.builder.Pool(c.args[0].object, c.numberOr(1, 1)))
}

func looksLikeObject(v glue.Value) bool {
	return v.Type() == glue.Blob || v.Type() == glue.Text && bytes.HasPrefix(bytes.TrimSpace(v.Bytes()), []byte("["))
}

func (g *cloud) Finish(out glue.Result) {
	if o := g.builder.Object(); !o.IsZero() {
		out.Blob(o.Bytes())
	}
}
