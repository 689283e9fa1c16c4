package functions

import (
	"example.com/nearish/core/region"
	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/param"
	"example.com/nearish/sqlfuncs/internal/source"
)

var regionFunctions = []*Function{
	{
		Name: "dist_prob_inside",
		Summary: "The probability that the object is in the geometry, or within margin of it. The boundary counts. " +
			"Like a radius, the margin is in metres on Earth, in arcseconds on the sky, " +
			"and scaled if the object is.",
		Example: "SELECT round(dist_prob_inside(dist_gaussian('[0, 0]', 10), 'LINESTRING (-999 0, 999 0)', 10), 3)",
		Result:  "0.683",
		scalar:  distProbInside,
	},
	{
		Name:    "dist_inside",
		Summary: "The objects whose dist_prob_inside is at least p, in the source's order.",
		Columns: []string{"id", "prob"},
		Example: "SELECT * FROM dist_inside('tags', 'POLYGON ((1 -1, 9 -1, 9 0.5, 1 0.5, 1 -1))', 0.5)",
		Result:  "a | 0.5\nb | 1",
		table:   distInside,
	},
	{
		Name: "dist_outline",
		Summary: "GeoJSON of about the smallest region that holds p of the object, in its first two axes and in " +
			"real units. On Earth those are longitude and latitude, and on the sky right ascension and declination. " +
			"A Gaussian gives its ellipse, and a cloud the " +
			"polygons where it is densest. Samples at up to four places give points.",
		Example: "SELECT dist_outline(dist_box('[0, 0]', 2), 0.25)",
		Result:  `{"type":"Polygon","coordinates":[[[-1,-1],[1,-1],[1,1],[-1,1],[-1,-1]]]}`,
		scalar:  distOutline,
	},
}

func distProbInside(c *call) scalarBody {
	obj := param.Object.Required(c.params, "obj")
	geometry := param.Preparer{Arg: param.Geometry.Required(c.params, "geometry")}
	margin := param.Radius.Optional(c.params, "margin", 0)
	var meter region.Meter
	return func(out glue.Result) error {
		r, err := geometry.RegionFor(out)
		if err != nil {
			return err
		}
		meter.Context = c.context()
		prob, err := meter.Prob(r, obj.Value, margin.Value)
		out.Float(prob)
		return err
	}
}

func distInside(c *call) tableBody {
	table := param.Table.Required(c.params, "source")
	geometry := param.Preparer{Arg: param.Geometry.Required(c.params, "geometry")}
	p := param.Threshold.Required(c.params, "p")
	margin := param.Radius.Optional(c.params, "margin", 0)
	return func() (rows, error) {
		r, err := geometry.Region()
		if err != nil {
			return nil, err
		}
		inside := source.Inside{Region: r, Margin: margin.Value, P: p.Value, WantProb: c.readsProb()}
		return filtered(c, table.Value, &inside)
	}
}

func distOutline(c *call) scalarBody {
	obj := param.Object.Required(c.params, "obj")
	p := param.Threshold.Required(c.params, "p")
	return func(out glue.Result) error {
		outline, err := region.Outline(obj.Value, p.Value)
		if err != nil {
			return err
		}
		return writeJSON(out, outline)
	}
}
