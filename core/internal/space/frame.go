package space

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/nearish/core/internal/moments"
)

// A Frame is the directions in which spreads are given at some position: east, north
// and up on a surface, and the axes themselves in a flat space.
type Frame struct {
	Height float64 // of the position

	curved          bool
	radius          float64 // of the surface
	east, north, up r3.Vec
}

// Frame returns the frame at a position.
func (t Tag) Frame(position []float64) Frame {
	if !t.Curved() {
		return Frame{}
	}
	at := toVector(position)
	f := Frame{curved: true, radius: t.surface().radius, east: r3.Vec{Y: 1}}
	if t.Heights {
		f.up, f.Height = t.surface().normal(at)
	} else {
		f.up = t.surface().up(at)
	}
	if at.X != 0 || at.Y != 0 {
		f.east = unit(r3.Vec{X: -at.Y, Y: at.X})
	}
	f.north = r3.Cross(f.up, f.east)
	return f
}

// Rise is the part of a vector that points up, in a curved frame.
func (f *Frame) Rise(vector []float64) float64 { return r3.Dot(toVector(vector), f.up) }

func (f *Frame) direction(k int) r3.Vec { return [...]r3.Vec{f.east, f.north, f.up}[k] }

// Axis sets into to direction k of the frame.
func (f *Frame) Axis(into []float64, k int) {
	if f.curved {
		store(into, f.direction(k))
		return
	}
	clear(into)
	into[k] = 1
}

// Direction sets into to the vector that has these components in the frame.
func (f *Frame) Direction(into, components []float64) {
	if !f.curved {
		copy(into, components)
		return
	}
	var sum r3.Vec
	for k, component := range components {
		sum = r3.Add(sum, r3.Scale(component, f.direction(k)))
	}
	store(into, sum)
}

// Turn sets into to a vector in the plane of the first two directions, turned clockwise
// by a right angle.
func (f *Frame) Turn(into, vector []float64) {
	if f.curved {
		store(into, r3.Cross(toVector(vector), f.up))
		return
	}
	clear(into)
	into[0], into[1] = vector[1], -vector[0]
}

// Covariance sets local to F Σ Fᵀ, for the first dims directions of a curved frame. Both are lower triangles.
func (f *Frame) Covariance(local, world []float64, dims int) {
	rounding := 2e-15 * (world[0] + world[2] + world[5])
	for i := range dims {
		v := f.direction(i)
		pulled := r3.Vec{
			X: world[0]*v.X + world[1]*v.Y + world[3]*v.Z,
			Y: world[1]*v.X + world[2]*v.Y + world[4]*v.Z,
			Z: world[3]*v.X + world[4]*v.Y + world[5]*v.Z,
		}
		for j := range i + 1 {
			entry := r3.Dot(pulled, f.direction(j))
			if math.Abs(entry) <= rounding {
				entry = 0
			}
			local[moments.Triangle(i)+j] = entry
		}
	}
}

// A Chart gives the positions around a centre as many coordinates as users see: two
// on a level surface, by the stereographic projection of the sphere that touches it
// there, and elsewhere their plain offsets.
type Chart struct {
	frame    Frame
	diameter float64 // of that sphere
}

// Chart returns the chart around a centre, which on a level surface must lie on it.
func (t Tag) Chart(center []float64) Chart {
	if !t.Level() {
		return Chart{}
	}
	return Chart{t.Frame(center), 2 * t.surface().radius}
}

// Coords returns those of the position at an offset from the centre, on a level surface.
func (c *Chart) Coords(offset [3]float64) (east, north float64) {
	v := toVector(offset[:])
	scale := 1 / max(1+r3.Dot(v, c.frame.up)/c.diameter, 0.01) // the antipode is at infinity
	return scale * r3.Dot(v, c.frame.east), scale * r3.Dot(v, c.frame.north)
}

// Offset sets into to the offset from the centre of the position with some coordinates. It
// is no longer than they are.
func (c *Chart) Offset(into, coords []float64) {
	if !c.frame.curved {
		copy(into, coords)
		return
	}
	x, y := coords[0], coords[1]
	sag := (x*x + y*y) / c.diameter
	along := r3.Add(r3.Scale(x, c.frame.east), r3.Scale(y, c.frame.north))
	store(into, r3.Scale(c.diameter/(c.diameter+sag), r3.Sub(along, r3.Scale(sag, c.frame.up))))
}

// Seen prepares for finding the distances from one position q to many in the chart. It
// turns q's offset from the centre into its components v along the chart, and returns g
// such that the squared distance to the coordinates u is
//
//	|q|² + Shrinkage(|u|²) (g|u|² − 2u·v).
func (c *Chart) Seen(offset []float64) (g float64) {
	if !c.frame.curved {
		return 1
	}
	q := toVector(offset)
	offset[0], offset[1] = r3.Dot(q, c.frame.east), r3.Dot(q, c.frame.north)
	return 1 + 2*r3.Dot(q, c.frame.up)/c.diameter
}

// Shrinkage is as Seen uses it, on a level surface.
func (c *Chart) Shrinkage(squared float64) float64 { return 1 / (1 + squared/(c.diameter*c.diameter)) }

// Shrinks reports whether Shrinkage differs from 1 by a millionth within a radius.
func (c *Chart) Shrinks(radius float64) bool { return c.frame.curved && radius > c.diameter/1000 }

// Bend is 1/D² on a level surface of diameter D, and elsewhere 0.
func (t Tag) Bend() float64 {
	if !t.Level() {
		return 0
	}
	diameter := 2 * t.surface().radius
	return 1 / (diameter * diameter)
}

// Lift moves a position that is below a level surface, as a mean is, out on to it.
func (t Tag) Lift(position []float64) {
	if t.Level() {
		store(position, t.surface().lift(toVector(position)))
	}
}
