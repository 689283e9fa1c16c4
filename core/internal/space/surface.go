package space

import (
	"fmt"

	"gonum.org/v1/gonum/spatial/r3"
)

// A Geometry is a sort of space.
type Geometry uint8

// The geometries. Every one but Flat has its entry in surfaces.
const (
	Flat Geometry = iota
	Earth
)

var surfaces = [...]surface{Earth: earth{}}

// A surface is all that is particular to one curved geometry. It is close to a sphere
// around the origin, with its poles on the third axis.
type surface interface {
	names() Names
	radius() float64
	// embed returns the position of two angles in degrees and a height.
	embed(first, second, height float64) r3.Vec
	// check returns an error unless users may give those.
	check(first, second, height float64) error
	// locate is the inverse of embed. The height is 0 unless it is wanted.
	locate(position r3.Vec, wantHeight bool) (first, second, height float64)
	// up is the unit normal at or near a position on the surface.
	up(position r3.Vec) r3.Vec
	// normal is the unit normal that passes through any position, and the height along it.
	normal(position r3.Vec) (up r3.Vec, height float64)
	// geodesic is the length of the shortest way between two positions on the surface.
	geodesic(a, b r3.Vec) float64
}

// Names are the words for a curved geometry.
type Names struct {
	Adjective string // as in "a geographic object"
	Prefix    string // of a position
	Unit      string // of a distance, with the space before it
}

// Space is the space of a curved geometry, for objects with or without heights.
func (g Geometry) Space(heights bool) Space {
	return Space{Tag: Tag{Geometry: g, Axes: 3, Heights: heights}}
}

// Embed returns the space and the position of two angles and, optionally, a height.
func (g Geometry) Embed(first, second float64, height []float64) (Space, [3]float64, error) {
	if len(height) > 1 {
		err := fmt.Errorf("%d coordinates; want latitude, longitude and at most a height", 2+len(height))
		return Space{}, [3]float64{}, err
	}
	var above [1]float64
	copy(above[:], height)
	if err := surfaces[g].check(first, second, above[0]); err != nil {
		return Space{}, [3]float64{}, err
	}
	return g.Space(len(height) > 0), toArray(surfaces[g].embed(first, second, above[0])), nil
}

// Curved reports whether the space is a surface.
func (t Tag) Curved() bool { return t.Geometry != Flat }

// Level reports whether the space is a surface that objects cannot leave.
func (t Tag) Level() bool { return t.Curved() && !t.Heights }

func (t Tag) surface() surface { return surfaces[t.Geometry] }

// Names are empty in a flat space.
func (t Tag) Names() Names {
	if !t.Curved() {
		return Names{}
	}
	return t.surface().names()
}

// foot returns the position on the surface that lies straight below or above another.
// It goes by way of the rounded angles, and so is the very place that they would give.
func (t Tag) foot(position r3.Vec) r3.Vec {
	first, second, _ := t.surface().locate(position, true)
	return t.surface().embed(first, second, 0)
}

func toVector(p []float64) r3.Vec { return r3.Vec{X: p[0], Y: p[1], Z: p[2]} }

func toArray(v r3.Vec) [3]float64 { return [3]float64{v.X, v.Y, v.Z} }

func store(into []float64, v r3.Vec) { into[0], into[1], into[2] = v.X, v.Y, v.Z }
