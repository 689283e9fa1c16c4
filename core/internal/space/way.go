package space

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"
)

// Unrolled is a level surface between two positions a and b, laid flat. Its two axes
// are along the way and across it.
type Unrolled struct {
	Length   float64
	AtA, AtB [2][3]float64 // the directions of the axes at each end
}

// Unroll lays a level surface flat between two positions.
func (t Tag) Unroll(a, b []float64) Unrolled {
	from, to := toVector(a), toVector(b)
	chord, upA, upB := r3.Sub(from, to), t.surface().up(from), t.surface().up(to)
	across := r3.Cross(upA, chord)
	if r3.Norm2(across) <= 1e-20*r3.Norm2(chord) { // the same place or its antipode: any way will do
		across = t.Frame(a).east
	}
	directions := func(up r3.Vec) [2][3]float64 {
		along := unit(r3.Cross(across, up))
		return [2][3]float64{toArray(along), toArray(r3.Cross(up, along))}
	}
	var ruler Ruler
	ruler.Set(t, Site{Center: a}, Site{Center: b})
	return Unrolled{ruler.arc(math.Sqrt(r3.Norm2(chord))), directions(upA), directions(upB)}
}

// A Way is the shortest between two positions on a level surface.
type Way struct {
	Length   float64
	AtA, AtB r2.Vec // its direction at each end, east and north, as it runs from b to a
}

// Way returns that between two positions.
func (t Tag) Way(a, b []float64) Way {
	flat := t.Unroll(a, b)
	heading := func(at []float64, along [3]float64) r2.Vec {
		f, v := t.Frame(at), toVector(along[:])
		return r2.Vec{X: r3.Dot(v, f.east), Y: r3.Dot(v, f.north)}
	}
	return Way{flat.Length, heading(a, flat.AtA[0]), heading(b, flat.AtB[0])}
}

// Walk moves a position on a level surface by a step east and north. The step is taken on the sphere that
// touches the surface there, which is right to a part in 10⁶ up to 100 km on Earth.
func (t Tag) Walk(position []float64, step r2.Vec) {
	f, length := t.Frame(position), r2.Norm(step)
	if length == 0 {
		return
	}
	sin, versine := sinVersine(length / f.radius)
	ahead := r3.Add(r3.Scale(step.X/length, f.east), r3.Scale(step.Y/length, f.north))
	moved := r3.Scale(f.radius, r3.Sub(r3.Scale(sin, ahead), r3.Scale(versine, f.up)))
	store(position, t.surface().lift(r3.Add(toVector(position), moved)))
}

// Ground moves a position straight down, or up, on to the surface.
func (t Tag) Ground(position []float64) {
	up, height := t.surface().normal(toVector(position))
	store(position, t.surface().lift(r3.Sub(toVector(position), r3.Scale(height, up))))
}

// Raise moves a position on the surface straight up to a height.
func (t Tag) Raise(position []float64, height float64) {
	ground := toVector(position)
	store(position, r3.Add(ground, r3.Scale(height, t.surface().up(ground))))
}

// Widening is how many times longer steps east and north are at some height than on the surface under it.
func (t Tag) Widening(ground []float64, height float64) (east, north float64) {
	up := t.surface().up(toVector(ground))
	east, north = t.surface().curvature(up.Z, math.Sqrt(up.X*up.X+up.Y*up.Y))
	return 1 + height/east, 1 + height/north
}
