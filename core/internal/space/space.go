// Package space says where objects are, and what a distance there means.
//
// All statistics are kept in Cartesian axes. In a flat space those are the user's
// coordinates, each times its scale if it has one. A curved space is a surface that is
// embedded in three such axes: squared distances are of the straight line, and a Ruler
// turns them into plain ones.
package space

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unsafe"

	"example.com/nearish/core/internal/moments"
)

// MaxMagnitude limits coordinates and weights, so that fourth powers stay finite.
const MaxMagnitude = 1e60

// Units says how the axes of a flat space relate to the coordinates that were measured.
type Units uint8

// The units.
const (
	Real    Units = iota // they are the same
	Scaled               // each was multiplied by its scale
	Unknown              // they may have been, by scales that the object does not record
)

// A Tag is all of a Space but its scales.
type Tag struct {
	Geometry Geometry
	Axes     uint8 // of the statistics
	Heights  bool  // whether an object in a curved space may lie off the surface
	Units    Units
}

// Valid reports whether there is such a space.
func (t Tag) Valid() bool {
	if t.Curved() {
		return int(t.Geometry) < len(surfaces) && t.Axes == 3 && t.Units == Real &&
			(!t.Heights || t.surface().hasHeights)
	}
	return 1 <= t.Axes && t.Axes <= moments.MaxDims && !t.Heights && t.Units <= Unknown
}

// A Space is where an object is. Spaces can be compared with ==.
type Space struct {
	Tag
	scales string // the memory of a float64 for each axis
}

// OfDims is the flat space of some dimensions.
func OfDims(dims int) Space { return Space{Tag: Tag{Axes: uint8(dims)}} }

// OfScales is the flat space in which each coordinate is multiplied by its scale.
func OfScales(scales []float64) (Space, error) {
	if len(scales) < 1 || len(scales) > moments.MaxDims {
		return Space{}, fmt.Errorf("%d scales; want 1 to %d", len(scales), moments.MaxDims)
	}
	if err := CheckScales(scales); err != nil {
		return Space{}, err
	}
	s := OfDims(len(scales))
	if slices.Min(scales) == 1 && slices.Max(scales) == 1 {
		return s, nil
	}
	s.Units = Scaled
	return s.WithScales(slices.Clone(scales)), nil
}

// CheckScales returns an error unless every scale is positive and of a sane size.
func CheckScales(scales []float64) error {
	for k, scale := range scales {
		if !(1/MaxMagnitude <= scale && scale <= MaxMagnitude) {
			return fmt.Errorf("scale %d is %v; want a number from %g to %g", k+1, scale, 1/MaxMagnitude, MaxMagnitude)
		}
	}
	return nil
}

// WithScales returns the space of a scaled tag. It shares the memory of scales.
func (t Tag) WithScales(scales []float64) Space {
	return Space{t, unsafe.String((*byte)(unsafe.Pointer(&scales[0])), 8*len(scales))}
}

// Scales returns the scales, if the space is Scaled. They must not be changed.
func (s Space) Scales() []float64 {
	return unsafe.Slice((*float64)(unsafe.Pointer(unsafe.StringData(s.scales))), len(s.scales)/8)
}

// Clone returns the same space in memory of its own.
func (s Space) Clone() Space {
	if s.Units != Scaled {
		return s
	}
	return s.WithScales(slices.Clone(s.Scales()))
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

func (s Space) String() string {
	switch {
	case s.Curved():
		return s.Names().Adjective
	case s.Units == Scaled:
		return fmt.Sprintf("%d-dimensional with the scales %s", s.Axes, s.listScales())
	}
	return fmt.Sprintf("%d-dimensional", s.Axes)
}

func (s Space) listScales() string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(s.Scales()), "[]"), " ", ",")
}

// Dims is the number of coordinates that users see.
func (t Tag) Dims() int {
	if t.Level() {
		return 2
	}
	return int(t.Axes)
}

// ErrUnknownUnits is returned where an object might be scaled for a second time.
var ErrUnknownUnits = errors.New("an object of format 1 does not say whether it is scaled")

// Meet returns the space in which objects of two spaces have their distance. It has
// heights only if both do, and scales if either does.
func Meet(a, b Space) (Space, error) {
	if a.Geometry != b.Geometry || a.Axes != b.Axes {
		return a, fmt.Errorf("one object is %v and another is %v; all must be in the same space", a, b)
	}
	if a.Units == Real || b.Units == Scaled && a.Units == Unknown {
		a, b = b, a
	}
	switch {
	case a.Units == Scaled && b.Units == Unknown:
		return a, fmt.Errorf("%w, so it cannot meet one with the scales %s", ErrUnknownUnits, a.listScales())
	case b.Units == Scaled && a.scales != b.scales:
		return a, fmt.Errorf("one object has the scales %s and another has %s; all must be on the same scales",
			a.listScales(), b.listScales())
	}
	a.Heights = a.Heights && b.Heights
	return a, nil
}

// Coordinates returns a position as users see it.
func (s Space) Coordinates(position []float64) []float64 {
	if s.Curved() {
		lat, lon, height := s.surface().show(toVector(position), s.Heights)
		first, second := s.surface().reorder(lat, lon)
		return []float64{first, second, height}[:s.Dims()]
	}
	coords := slices.Clone(position)
	for k, scale := range s.Scales() {
		coords[k] /= scale
	}
	return coords
}

// Position is the inverse of Coordinates.
func (s Space) Position(coords []float64) ([]float64, error) {
	if len(coords) != s.Dims() {
		return nil, fmt.Errorf("%d coordinates; want %d", len(coords), s.Dims())
	}
	if s.Curved() {
		_, position, err := s.Geometry.Embed(coords[0], coords[1], coords[2:])
		return position[:], err
	}
	position := slices.Clone(coords)
	scaling(s.Scales()).Position(position, coords)
	return position, CheckCoords(position)
}

// Covariance sets a lower triangle to that of m as users see it: east, north and up on a surface.
func (s Space) Covariance(into []float64, m moments.Moments) {
	if s.Curved() {
		frame := s.Frame(m.Mean())
		frame.Covariance(into, m.Cov(), s.Dims())
		return
	}
	copy(into, m.Cov())
	for i, scale := range s.Scales() {
		for j, other := range s.Scales()[:i+1] {
			into[moments.Triangle(i)+j] /= scale * other
		}
	}
}

// WithSpread returns the space of an object that spreads in dims directions around a point of s.
func (s Space) WithSpread(dims int) (Space, error) {
	switch {
	case !s.Curved() && dims != s.Dims():
		return s, fmt.Errorf("the spread has %d axes and the centre has %d", dims, s.Dims())
	case !s.Curved():
		return s, nil
	case dims != 2 && !s.surface().hasHeights:
		return s, fmt.Errorf("the spread has %d axes; %s it has east and north", dims, s.Names().Where)
	case dims != 2 && dims != 3:
		return s, fmt.Errorf("the spread has %d axes; on Earth it has east and north, and perhaps up", dims)
	}
	return s.Geometry.Space(s.Heights || dims == 3), nil
}
