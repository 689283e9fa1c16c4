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
	{
		Name: "dist_geo",
		Summary: "A certain point on Earth, in WGS-84 degrees and metres. Spreads around it are in metres east, north and up, " +
			"and distances from it are in metres.",
		Example: Example{"SELECT round(dist_expected(dist_geo(0, 179.999), dist_geo(0, -179.999)), 1)", "222.6"},
		params:  []param{coordinateParam("lat"), coordinateParam("lon"), optional(coordinateParam("height"))},
		scalar: builds(func(args []argument) (object.Object, error) {
			return object.Geo(args[0].number, args[1].number, numbers(nil, args[2:])...)
		}),
	},
	{
		Name:    "dist_gaussian",
		Summary: "A Gaussian around a point. The spread is one σ, a JSON array with a σ for each axis, or a JSON covariance matrix.",
		Example: Example{"SELECT round(dist_prob_within(dist_gaussian('[0, 10]', '[25, 50]'), '[0, 0]', 5), 6)", "0.009742"},
		params:  []param{objectParam("center"), spreadParam("spread", true)},
		scalar: builds(func(args []argument) (object.Object, error) {
			if args[1].matrix != nil {
				return object.GaussianCov(args[0].object, args[1].matrix)
			}
			return object.Gaussian(args[0].object, args[1].list...)
		}),
	},
	{
		Name:    "dist_circle",
		Summary: "The 2-D Gaussian that has `confidence` of its mass within `radius` of a point.",
		Example: Example{"SELECT round(dist_prob_within(dist_circle(dist_geo(52, 5), 8, 0.68), dist_geo(52, 5), 8), 6)", "0.68"},
		params:  []param{objectParam("center"), lengthParam("radius"), confidenceParam},
		scalar: builds(func(args []argument) (object.Object, error) {
			return object.Circle(args[0].object, args[1].number, args[2].number)
		}),
	},
	{
		Name: "dist_ellipse",
		Summary: "The 2-D Gaussian that has `confidence` of its mass within an ellipse. `major` and `minor` are semi-axes; " +
			"`azimuth` is the direction of the first, in degrees clockwise from north (+y).",
		Example: Example{"SELECT round(dist_prob_within(dist_ellipse('[0, 0]', 20, 1, 90, 0.95), '[10, 0]', 2), 3)", "0.091"},
		params:  []param{objectParam("center"), lengthParam("major"), lengthParam("minor"), azimuthParam, confidenceParam},
		scalar: builds(func(args []argument) (object.Object, error) {
			return object.Ellipse(args[0].object, args[1].number, args[2].number, args[3].number, args[4].number)
		}),
	},
	{
		Name:    "dist_box",
		Summary: "A value ± a margin: uniform around a point, with one half-width or a JSON array with one for each axis.",
		Example: Example{"SELECT dist_prob_within(dist_box('[10]', 2), '[13]', 2)", "0.25"},
		params:  []param{objectParam("center"), spreadParam("half_widths", false)},
		scalar: builds(func(args []argument) (object.Object, error) {
			return object.Box(args[0].object, args[1].list...)
		}),
	},
	{
		Name:    "dist_from_json",
		Summary: "The inverse of dist_json. Other programs may write this form too.",
		Example: Example{`SELECT dist_center(dist_from_json('{"nearish": 1, "kind": "samples", "dims": 1, "samples": [[1], [4]]}'))`, "[2.5]"},
		params: []param{{name: "text", read: func(into *argument, v glue.Value) error {
			if err := into.object.UnmarshalJSON(v.Bytes()); err != nil || !into.object.IsZero() {
				return err
			}
			return errNullInside
		}}},
		scalar: builds(func(args []argument) (object.Object, error) { return args[0].object, nil }),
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

func (g *cloud) Finish(out glue.Result) error {
	if o := g.builder.Object(); !o.IsZero() {
		out.Blob(o.Bytes())
	}
	return nil
}
