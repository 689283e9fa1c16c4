package functions

import (
	"example.com/nearish/core/region"
	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/param"
)

var outlineFunction = &Function{
	Name: "dist_outline",
	Summary: "GeoJSON of about the smallest region that holds p of the object, in its first two axes and in " +
		"real units. On Earth those are longitude and latitude. A Gaussian gives its ellipse, and a cloud the " +
		"polygons where it is densest. Samples at up to four places give points.",
	Example: "SELECT dist_outline(dist_box('[0, 0]', 2), 0.25)",
	Result:  `{"type":"Polygon","coordinates":[[[-1,-1],[1,-1],[1,1],[-1,1],[-1,-1]]]}`,
	scalar:  distOutline,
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
