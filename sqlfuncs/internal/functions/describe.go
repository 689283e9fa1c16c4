package functions

import (
	"bytes"
	"encoding/json"
	"fmt"

	"example.com/nearish/core/object"
	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/param"
)

var describeFunctions = []*Function{
	{
		Name: "dist_center",
		Summary: "The mean position in real units, as a JSON array, or one coordinate of it. Axes count from 1. " +
			"Passed straight to another function, the array stays in the object's space: " +
			"on Earth, on the sky or scaled. As a column of a table, view or subquery it is plain numbers, " +
			"so pass the object on instead.",
		Example: "SELECT dist_center('[3, 4]'), dist_center('[3, 4]', 2)",
		Result:  "[3,4] | 4",
		traits:  []glue.Trait{glue.GivesSubtypes},
		scalar:  distCenter,
	},
	{
		Name:    "dist_spread",
		Summary: "The root mean square distance from the centre. Like any distance, it is scaled if the object is.",
		Example: "SELECT dist_spread(dist_cloud(column1, 0)) FROM (VALUES (-2), (2))",
		Result:  "2",
		scalar:  describes(func(o *object.Object, out glue.Result) { out.Float(o.Spread()) }),
	},
	{
		Name: "dist_cov",
		Summary: "The covariance matrix in real units, as JSON. On Earth its axes are east, north and, " +
			"if the object has a height, up, in metres. On the sky they are east and north, in arcseconds.",
		Example: "SELECT dist_cov(dist_gaussian('[0, 0]', '[2, 3]'))",
		Result:  "[[4,0],[0,9]]",
		scalar: func(c *call) scalarBody {
			obj := param.Object.Required(c.params, "obj")
			return func(out glue.Result) error { return writeJSON(out, obj.Value.Covariance()) }
		},
	},
	{
		Name:    "dist_count",
		Summary: "The number of samples that went into the object, whatever their weights.",
		Example: "SELECT dist_count(dist_cloud(column1)) FROM (VALUES (1), (1), (NULL), (7))",
		Result:  "3",
		scalar:  describes(func(o *object.Object, out glue.Result) { out.Int(o.Count()) }),
	},
	{
		Name:    "dist_dims",
		Summary: "The number of dimensions, from 1 to 64.",
		Example: "SELECT dist_dims('[1, 2, 3]')",
		Result:  "3",
		scalar:  describes(func(o *object.Object, out glue.Result) { out.Int(int64(o.Dims())) }),
	},
	{
		Name:    "dist_json",
		Summary: "Every stored statistic, as JSON.",
		Example: "SELECT dist_json(dist_cloud(column1)) -> 'cov' FROM (VALUES (1), (5))",
		Result:  "[[4]]",
		scalar: func(c *call) scalarBody {
			obj := param.Object.Required(c.params, "obj")
			return func(out glue.Result) error { return writeJSON(out, obj.Value) }
		},
	},
}

func distCenter(c *call) scalarBody {
	obj := param.Object.Required(c.params, "obj")
	axis := param.Natural.Optional(c.params, "axis", 0)
	var center []float64
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	return func(out glue.Result) error {
		center = obj.Value.Center()
		if axis.Value > float64(len(center)) {
			return axis.Reject(fmt.Sprintf("1 to %d, the object's dimensions", len(center)))
		}
		if axis.Given {
			out.Float(center[int(axis.Value)-1])
			return nil
		}
		text.Reset()
		if err := encoder.Encode(&center); err != nil {
			return err
		}
		c.params.Centers.Write(out, bytes.TrimSpace(text.Bytes()), obj.Value.Space())
		return nil
	}
}

// describes makes a function of (obj) that cannot fail.
func describes(write func(o *object.Object, out glue.Result)) func(*call) scalarBody {
	return func(c *call) scalarBody {
		obj := param.Object.Required(c.params, "obj")
		return func(out glue.Result) error {
			write(&obj.Value, out)
			return nil
		}
	}
}
