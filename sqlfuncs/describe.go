package sqlfuncs

import (
	"fmt"

	"example.com/nearish/sqlfuncs/internal/glue"
)

var oneObject = []param{objectParam("obj")}

var describeFunctions = []*Function{
	{
		Name:    "dist_center",
		Summary: "The mean position as a JSON array, or one coordinate of it. Axes count from 1.",
		Example: Example{"SELECT dist_center('[3, 4]'), dist_center('[3, 4]', 2)", "[3,4] | 4"},
		params:  []param{objectParam("obj"), optional(countParam("axis"))},
		scalar: func(c *call, out glue.Result) error {
			center := c.args[0].object.Center()
			if len(c.args) == 1 {
				return jsonResult(out, center)
			}
			axis := c.args[1].count()
			if axis > len(center) {
				return fmt.Errorf("argument 2 (axis) is %v; want 1 to %d, the object's dimensions", c.args[1].number, len(center))
			}
			out.Float(center[axis-1])
			return nil
		},
	},
	{
		Name:    "dist_spread",
		Summary: "The root mean square distance from the centre.",
		Example: Example{"SELECT dist_spread(dist_cloud(column1, 0)) FROM (VALUES (-2), (2))", "2"},
		params:  oneObject,
		scalar: func(c *call, out glue.Result) error {
			out.Float(c.args[0].object.Spread())
			return nil
		},
	},
	{
		Name:    "dist_count",
		Summary: "The number of samples that went into the object, whatever their weights.",
		Example: Example{"SELECT dist_count(dist_cloud(column1)) FROM (VALUES (1), (1), (NULL), (7))", "3"},
		params:  oneObject,
		scalar: func(c *call, out glue.Result) error {
			out.Int(c.args[0].object.Count())
			return nil
		},
	},
	{
		Name:    "dist_dims",
		Summary: "The number of dimensions, from 1 to 64.",
		Example: Example{"SELECT dist_dims('[1, 2, 3]')", "3"},
		params:  oneObject,
		scalar: func(c *call, out glue.Result) error {
			out.Int(int64(c.args[0].object.Dims()))
			return nil
		},
	},
	{
		Name:    "dist_json",
		Summary: "Every stored statistic, as JSON.",
		Example: Example{"SELECT dist_json(dist_cloud(column1)) -> 'cov' FROM (VALUES (1), (5))", "[[4]]"},
		params:  oneObject,
		scalar:  func(c *call, out glue.Result) error { return jsonResult(out, c.args[0].object) },
	},
}
