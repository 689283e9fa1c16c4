package functions

import (
	"example.com/nearish/core/object"
	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/param"
)

var buildFunctions = []*Function{
	{
		Name: "dist_cloud",
		Summary: "Summarises the rows of a group as one object, in bounded memory. " +
			"As dist_cloud(obj [, weight]) it pools objects instead; weight multiplies the object's own weight, " +
			"which is 1 for each unweighted sample in it.",
		Example:   "SELECT dist_center(dist_cloud(column1, column2)) FROM (VALUES (0, 0), (2, 0), (1, 3))",
		Result:    "[1,1]",
		aggregate: gathers(false),
	},
	{
		Name:    "dist_samples",
		Summary: "As dist_cloud, in both forms, but keeps every sample, so that answers are exact.",
		Example: "SELECT dist_prob_within(dist_samples(dist_point(column1), column2), '[0]', 1) " +
			"FROM (VALUES (1, 3), (5, 1))",
		Result:    "0.75",
		aggregate: gathers(true),
	},
	{
		Name:    "dist_point",
		Summary: "A certain point. Wherever an object is expected, a JSON array such as '[1, 2]' means the same.",
		Example: "SELECT dist_mean(dist_point(0, 0), '[3, 4]')",
		Result:  "25",
		scalar: func(c *call) scalarBody {
			coords := param.Coordinate.Repeated(c.params, "x")
			return builds(func() (object.Object, error) { return object.Point(coords.Value...) })
		},
	},
	{
		Name: "dist_geo",
		Summary: "A certain point on Earth, in WGS-84 degrees and metres. " +
			"Spreads around it are in metres east, north and up, and distances from it are in metres. " +
			"Heights count only if both objects have them; otherwise the distance is horizontal.",
		Example: "SELECT round(dist_expected(dist_geo(0, 179.999), dist_geo(0, -179.999)), 1)",
		Result:  "222.6",
		scalar: func(c *call) scalarBody {
			lat := param.Coordinate.Required(c.params, "lat")
			lon := param.Coordinate.Required(c.params, "lon")
			height := param.Coordinate.Optional(c.params, "height", 0)
			return builds(func() (object.Object, error) {
				if height.Given {
					return object.Geo(lat.Value, lon.Value, height.Value)
				}
				return object.Geo(lat.Value, lon.Value)
			})
		},
	},
	{
		Name: "dist_sky",
		Summary: "A certain direction, in degrees. Spreads around it are in arcseconds east and north, " +
			"and distances from it are in arcseconds.",
		Example: "SELECT round(dist_expected(dist_sky(359.999, 60), dist_sky(0.001, 60)), 3)",
		Result:  "3.6",
		scalar: func(c *call) scalarBody {
			ra := param.Coordinate.Required(c.params, "ra")
			dec := param.Coordinate.Required(c.params, "dec")
			return builds(func() (object.Object, error) { return object.Sky(ra.Value, dec.Value) })
		},
	},
	{
		Name: "dist_gaussian",
		Summary: "A Gaussian around a point. " +
			"The spread is one σ, a JSON array with a σ for each axis, or a JSON covariance matrix. " +
			"With σ there may be `correlations`: one number for two axes, or the upper triangle by rows " +
			"as a JSON array (12, 13, …, 23, …).",
		Example: "SELECT round(dist_prob_within(dist_gaussian('[0, 10]', '[25, 50]'), '[0, 0]', 5), 6)",
		Result:  "0.009742",
		scalar: func(c *call) scalarBody {
			center := param.Object.Required(c.params, "center")
			spread := param.Spread.Required(c.params, "spread")
			correlations := param.Sizes.Optional(c.params, "correlations", nil)
			return builds(func() (object.Object, error) {
				switch matrix := spread.Value.Covariance; {
				case matrix != nil && correlations.Given:
					return object.Object{}, correlations.Reject("none beside a covariance matrix, which has its own")
				case matrix != nil:
					return object.GaussianCov(center.Value, matrix)
				case correlations.Given:
					return object.GaussianCorr(center.Value, spread.Value.Sigmas, correlations.Value)
				}
				return object.Gaussian(center.Value, spread.Value.Sigmas...)
			})
		},
	},
	{
		Name:    "dist_circle",
		Summary: "The 2-D Gaussian that has `confidence` of its mass within `radius` of a point.",
		Example: "SELECT round(dist_prob_within(dist_circle(dist_geo(52, 5), 8, 0.68), dist_geo(52, 5), 8), 6)",
		Result:  "0.68",
		scalar: func(c *call) scalarBody {
			center := param.Object.Required(c.params, "center")
			radius := param.Length.Required(c.params, "radius")
			confidence := param.Confidence.Required(c.params, "confidence")
			return builds(func() (object.Object, error) {
				return object.Circle(center.Value, radius.Value, confidence.Value)
			})
		},
	},
	{
		Name: "dist_ellipse",
		Summary: "The 2-D Gaussian that has `confidence` of its mass within an ellipse. " +
			"`major` and `minor` are semi-axes; " +
			"`azimuth` is the direction of the first, in degrees clockwise from north (+y).",
		Example: "SELECT round(dist_prob_within(dist_ellipse('[0, 0]', 20, 1, 90, 0.95), '[10, 0]', 2), 3)",
		Result:  "0.091",
		scalar: func(c *call) scalarBody {
			center := param.Object.Required(c.params, "center")
			major := param.Length.Required(c.params, "major")
			minor := param.Length.Required(c.params, "minor")
			azimuth := param.Angle.Required(c.params, "azimuth")
			confidence := param.Confidence.Required(c.params, "confidence")
			return builds(func() (object.Object, error) {
				return object.Ellipse(center.Value, major.Value, minor.Value, azimuth.Value, confidence.Value)
			})
		},
	},
	{
		Name: "dist_box",
		Summary: "A value ± a margin: uniform around a point, " +
			"with one half-width or a JSON array with one for each axis.",
		Example: "SELECT dist_prob_within(dist_box('[10]', 2), '[13]', 2)",
		Result:  "0.25",
		scalar: func(c *call) scalarBody {
			center := param.Object.Required(c.params, "center")
			halfWidths := param.Sizes.Required(c.params, "half_widths")
			return builds(func() (object.Object, error) { return object.Box(center.Value, halfWidths.Value...) })
		},
	},
	{
		Name:    "dist_from_json",
		Summary: "The inverse of dist_json. Other programs may write this form too.",
		Example: `SELECT dist_center(dist_from_json(` +
			`'{"nearish": 1, "kind": "samples", "dims": 1, "samples": [[1], [4]]}'))`,
		Result: "[2.5]",
		scalar: func(c *call) scalarBody {
			parsed := param.ObjectJSON.Required(c.params, "text")
			return builds(func() (object.Object, error) { return parsed.Value, nil })
		},
	},
}

// builds makes the body of a function that returns an object.
func builds(build func() (object.Object, error)) scalarBody {
	var writer objectWriter
	return func(out glue.Result) error {
		o, err := build()
		if err != nil {
			return err
		}
		return writer.write(out, o)
	}
}
