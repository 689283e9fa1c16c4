package output

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"example.com/nearish/core/region"
)

// describeGeometry says in a few words what a geometry is made of.
func describeGeometry(g region.Geometry) string {
	var parts []string
	if len(g.Points) == 1 {
		parts = append(parts, fmt.Sprintf("point (%.10g %.10g)", g.Points[0][0], g.Points[0][1]))
	} else if len(g.Points) > 1 {
		parts = append(parts, fmt.Sprint(len(g.Points), " points"))
	}
	if len(g.Lines) > 0 {
		parts = append(parts, describePaths(len(g.Lines), "line", len(slices.Concat(g.Lines...))))
	}
	vertices := 0
	for _, ring := range slices.Concat(g.Polygons...) {
		vertices += max(len(ring)-1, 0) // the last is the first again
	}
	if len(g.Polygons) > 0 {
		parts = append(parts, describePaths(len(g.Polygons), "polygon", vertices))
	}
	text := cmp.Or(strings.Join(parts, ", "), "empty geometry")
	if g.Projection != "" {
		text += " in " + Safe(g.Projection)
	}
	return text
}

func describePaths(count int, kind string, vertices int) string {
	return english.Plural(count, kind, "") + " of " + english.Plural(vertices, "vertex", "vertices")
}
