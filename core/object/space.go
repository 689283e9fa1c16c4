package object

import (
	"slices"

	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/internal/space"
)

// A Space is where an object is: on Earth, with or without heights, on the sky, or in some
// dimensions, with or without scales. Two objects have their distance where their spaces meet. That
// has heights only if both do, and scales if either does.
type Space struct{ space space.Space }

// ErrUnknownScales is returned when a scaled object meets one that was stored in format 1,
// which may or may not be scaled already.
var ErrUnknownScales = space.ErrUnknownUnits

// Scaled returns the space in which each coordinate is multiplied by its factor before any
// distance is taken. Points, shapes and kept samples in real units are scaled when they
// meet an object in it. A summary cannot be, so give its Builder the space.
func Scaled(factors ...float64) (Space, error) {
	in, err := space.OfScales(factors)
	return Space{in}, err
}

// Space is the space that the object is in.
func (o Object) Space() Space {
	if o.IsZero() {
		return Space{}
	}
	return Space{o.record().Space().Clone()}
}

// OnEarth reports whether the space is that of Geo.
func (s Space) OnEarth() bool { return s.space.Geometry == space.Earth }

// OnSky reports whether the space is that of Sky.
func (s Space) OnSky() bool { return s.space.Geometry == space.Sky }

// Scales returns the factors of a Scaled space, and nil for any other. known is false for
// the space of an object from format 1, which did not record them.
func (s Space) Scales() (factors []float64, known bool) {
	if s.space.Units == space.Scaled {
		factors = slices.Clone(s.space.Scales())
	}
	return factors, s.space.Units != space.Unknown
}

// Point returns the certain point of the space that has these coordinates, as Center gives them.
func (s Space) Point(coords ...float64) (Object, error) {
	if s == (Space{}) {
		return Object{}, ErrZero
	}
	position, err := s.space.Position(coords)
	if err != nil {
		return Object{}, err
	}
	return Object(record.Point(s.space, position)), nil
}

// Check returns an error unless the two spaces meet.
func (s Space) Check(other Space) error {
	_, err := space.Meet(s.space, other.space)
	return err
}

// String is an adjective, such as "2-dimensional".
func (s Space) String() string { return s.space.String() }
