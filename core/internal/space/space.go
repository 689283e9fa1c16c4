// Package space says where objects are, and what a distance there means.
//
// All statistics are kept in Cartesian axes. In a flat space those are the user's
// coordinates. A curved space is a surface that is embedded in such axes: squared
// distances are of the straight chord, and a Ruler turns them into plain ones.
package space

import (
	"fmt"
	"math"
	"slices"

	"example.com/nearish/core/internal/moments"
)

// MaxMagnitude limits coordinates and weights, so that fourth powers stay finite.
const MaxMagnitude = 1e60

// A Geometry is a sort of space.
type Geometry uint8

// The geometries. Every one but Flat has its entry in surfaces.
const (
	Flat Geometry = iota
	Earth
)

var surfaces = [...]surface{Earth: earth{}}

// A surface is all that is particular to one curved geometry.
type surface interface {
	names() Names
	// space is the geometry's space for objects with or without heights.
	space(heights bool) Space
	// embed checks two angles in degrees and a height, and returns their position.
	embed(first, second, height float64) (Vector, error)
	// locate is the inverse of embed, also for positions off the surface.
	locate(position Vector) (first, second, height float64)
	// frame returns a unit vector for each axis: east, north, up, and any that are left.
	frame(position Vector) [len(Vector{})]Vector
	ruler(a, b moments.Moments) Ruler
	unroll(a, b Vector) Unrolled
}

// A Vector is a position or a direction in a curved space.
type Vector = [4]float64

// Names are the words for a curved geometry.
type Names struct {
	Adjective string // as in "a geographic object"
	Prefix    string // of a position
	Unit      string // of a distance, with the space before it
}

// A Space is what two objects must share to have a distance.
type Space struct {
	Geometry Geometry
	Axes     uint8 // of the statistics
	Heights  bool  // whether an object in a curved space was given heights
}

// OfDims is the flat space of some dimensions.
func OfDims(dims int) Space { return Space{Axes: uint8(dims)} }

// Space is the space of a curved geometry, for objects with or without heights.
func (g Geometry) Space(heights bool) Space { return surfaces[g].space(heights) }

// Embed returns the space and the position of two angles and, optionally, a height.
func (g Geometry) Embed(first, second float64, height []float64) (Space, Vector, error) {
	if len(height) > 1 {
		err := fmt.Errorf("%d coordinates; want latitude, longitude and at most a height", 2+len(height))
		return Space{}, Vector{}, err
	}
	var above [1]float64
	copy(above[:], height)
	position, err := surfaces[g].embed(first, second, above[0])
	return g.Space(len(height) > 0), position, err
}

// CheckCoords returns an error unless coords is a position in a flat space.
func CheckCoords(coords []float64) error {
	if len(coords) < 1 || len(coords) > moments.MaxDims {
		return fmt.Errorf("%d coordinates; want 1 to %d", len(coords), moments.MaxDims)
	}
	for k, x := range coords {
		if !(math.Abs(x) <= MaxMagnitude) {
			return fmt.Errorf("coordinate %d is %v; want a finite number within ±%g", k+1, x, MaxMagnitude)
		}
	}
	return nil
}

// Curved reports whether the space is a surface.
func (s Space) Curved() bool { return s.Geometry != Flat }

// Names are empty in a flat space.
func (s Space) Names() Names {
	if !s.Curved() {
		return Names{}
	}
	return surfaces[s.Geometry].names()
}

func (s Space) String() string {
	if s.Curved() {
		return s.Names().Adjective
	}
	return fmt.Sprintf("%d-dimensional", s.Axes)
}

// Dims is the number of coordinates that users see.
func (s Space) Dims() int {
	switch {
	case !s.Curved():
		return int(s.Axes)
	case s.Heights:
		return 3
	}
	return 2
}

// Check returns an error unless objects in the two spaces have a distance.
func (s Space) Check(other Space) error {
	if s.Geometry != other.Geometry || s.Axes != other.Axes {
		return s.mismatch(other)
	}
	return nil
}

func (s Space) mismatch(other Space) error {
	return fmt.Errorf("one object is %v and another is %v; all must be in the same space", s, other)
}

// Coordinates returns a position as users see it.
func (s Space) Coordinates(position []float64) []float64 {
	if !s.Curved() {
		return slices.Clone(position)
	}
	first, second, height := surfaces[s.Geometry].locate(Vector(position))
	return []float64{first, second, height}[:s.Dims()]
}

// WithSpread returns the space of an object that spreads in dims directions around a point of s.
func (s Space) WithSpread(dims int) (Space, error) {
	switch {
	case !s.Curved() && dims != s.Dims():
		return s, fmt.Errorf("the spread has %d axes and the centre has %d", dims, s.Dims())
	case !s.Curved():
		return s, nil
	case dims != 2 && dims != 3:
		return s, fmt.Errorf("the spread has %d axes; on Earth it has east and north, and perhaps up", dims)
	}
	return s.Geometry.Space(s.Heights || dims == 3), nil
}

// A Frame is the directions in which spreads are given at some position: east, north
// and up on a surface, and the axes themselves in a flat space.
type Frame struct {
	curved     bool
	directions [len(Vector{})]Vector
}

// Frame returns the frame at a position.
func (s Space) Frame(position []float64) Frame {
	if !s.Curved() {
		return Frame{}
	}
	return Frame{true, surfaces[s.Geometry].frame(Vector(position))}
}

// Direction sets into to the vector that has these components in the frame. The two may overlap.
func (f *Frame) Direction(into, components []float64) {
	if !f.curved {
		copy(into, components)
		return
	}
	var sum Vector
	for j, component := range components {
		for k := range sum {
			sum[k] += component * f.directions[j][k]
		}
	}
	copy(into, sum[:])
}

// Covariance returns the covariance of m in the first dims directions of the frame: F Σ Fᵀ.
func (f *Frame) Covariance(m moments.Moments, dims int) [][]float64 {
	world := m.CovMatrix()
	if !f.curved {
		return world
	}
	local := make([][]float64, dims)
	for i := range local {
		local[i] = make([]float64, dims)
		for j := range i + 1 {
			for k, row := range world {
				for l, entry := range row {
					local[i][j] += f.directions[i][k] * entry * f.directions[j][l]
				}
			}
			local[j][i] = local[i][j]
		}
	}
	return local
}

// Unrolled is the surface between two positions a and b, laid flat. Its three axes
// are along the way, across it, and up.
type Unrolled struct {
	Offset   [3]float64 // from b to a
	AtA, AtB [3]Vector  // the directions of the axes at each end
}

// Unroll lays a curved space flat between two positions.
func (s Space) Unroll(a, b []float64) Unrolled {
	return surfaces[s.Geometry].unroll(Vector(a), Vector(b))
}

// Ruler returns the ruler for two objects with these moments.
func (s Space) Ruler(a, b moments.Moments) Ruler {
	if !s.Curved() {
		return Ruler{}
	}
	return surfaces[s.Geometry].ruler(a, b)
}
