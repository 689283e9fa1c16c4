package law

import (
	"example.com/nearish/core/internal/box"
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/internal/shape"
)

// contents says what sorts of shapes an object has. A shape without any size is a point.
type contents struct {
	points, gaussians bool
	boxAxes           int // the most that have a size, in any one box
}

// contentsOf takes samples and summaries as points.
func contentsOf(r record.Record) (c contents) {
	if r.Kind() != record.Shapes {
		return contents{points: true}
	}
	list := r.Shapes()
	for i := range r.Len() {
		member, axes := list.At(i), 0
		for _, size := range member.Sizes() {
			if size != 0 {
				axes++
			}
		}
		switch {
		case axes == 0:
			c.points = true
		case member.Profile() == shape.Uniform:
			c.boxAxes = max(c.boxAxes, axes)
		default:
			c.gaussians = true
		}
	}
	return c
}

// hasFormulaWith reports whether each of these boxes has an exact answer against all of another object.
func (c contents) hasFormulaWith(other contents, axes int) bool {
	if c.boxAxes == 0 {
		return true
	}
	return c.boxAxes <= box.MostExactAxes && !other.gaussians && (other.boxAxes == 0 || axes == 1)
}

// neverCoincide reports whether one of the objects gives no position a probability of its own.
func (d *Distribution) neverCoincide() bool {
	return !contentsOf(d.a).points || !contentsOf(d.b).points
}
