// Package object builds, stores and describes uncertain objects: things whose
// position is a probability distribution.
//
// [Point] and [Geo] give certain positions. [Gaussian], [Circle], [Ellipse] and [Box] put
// an error around one. A [Builder] makes a cloud of samples, or pools other objects.
package object

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/internal/space"
)

// Limits on objects.
const (
	MaxDims      = moments.MaxDims    // storage and time grow with its square
	MaxMagnitude = space.MaxMagnitude // of coordinates and weights, so that fourth powers stay finite
	MaxHeight    = space.MaxHeight    // or depth on Earth, in metres
)

// An Object is immutable and safe to share, and copying one copies no statistics.
//
// The zero Object stands for SQL's NULL. Its methods give zero values, and a function
// that needs an object returns ErrZero.
type Object record.Record

// ErrZero is returned when the zero Object is used as if it had a position.
var ErrZero = errors.New("the object is the zero Object, which stands for NULL")

func (o Object) record() record.Record { return record.Record(o) }

// IsZero reports whether o is the zero Object.
func (o Object) IsZero() bool { return o.record().IsZero() }

// A Space is what two objects must share to have a distance.
type Space struct{ space space.Space }

// Space is the space that the object is in.
func (o Object) Space() Space {
	if o.IsZero() {
		return Space{}
	}
	in := o.record().Space()
	in.Heights = false // places with and without them share a space
	return Space{in}
}

// OnEarth reports whether the space is that of Geo.
func (s Space) OnEarth() bool { return s.space.Geometry == space.Earth }

// Check returns an error unless objects in the two spaces have a distance.
func (s Space) Check(other Space) error { return s.space.Check(other.space) }

// String is an adjective, such as "2-dimensional".
func (s Space) String() string { return s.space.String() }

// Dims is the number of coordinates of the object's centre.
func (o Object) Dims() int {
	if o.IsZero() {
		return 0
	}
	return o.record().Space().Dims()
}

// Count is the number of samples that went into the object.
func (o Object) Count() int64 {
	if o.IsZero() {
		return 0
	}
	return o.record().Header().Count
}

// Center returns the mean position. On Earth that is a latitude, a longitude and,
// if the object was given one, a height.
func (o Object) Center() []float64 {
	if o.IsZero() {
		return nil
	}
	return o.record().Space().Coordinates(o.record().Moments().Mean())
}

// Spread is the root mean square distance from the centre.
func (o Object) Spread() float64 {
	if o.IsZero() {
		return 0
	}
	return math.Sqrt(o.record().Moments().Trace())
}

// Covariance returns the covariance matrix. On Earth its axes are east, north and up, in metres.
func (o Object) Covariance() [][]float64 {
	if o.IsZero() {
		return nil
	}
	m := o.record().Moments()
	frame := o.record().Space().Frame(m.Mean())
	return frame.Covariance(m, o.Dims())
}

// Size is how many bytes of memory the object takes.
func (o Object) Size() int { return o.record().Size() }

// String describes the object in a line: its kind, centre, spread and samples.
func (o Object) String() string {
	if o.IsZero() {
		return "NULL"
	}
	r := o.record()
	names := r.Space().Names()
	text := fmt.Sprintf("%s %s(%s)", r.Noun(), names.Prefix, listed(o.Center()))
	pooled := o.Count() > 1 || r.Kind() == record.Parts
	if pooled || r.Kind() != record.Samples {
		text += fmt.Sprintf(" ± %.4g%s", o.Spread(), names.Unit)
	}
	if pooled {
		text += fmt.Sprintf(", n=%d", o.Count())
	}
	return text
}

func listed(coords []float64) string {
	const mostShown = 6
	var texts []string
	for _, x := range coords[:min(len(coords), mostShown)] {
		texts = append(texts, strconv.FormatFloat(x, 'g', 9, 64))
	}
	if len(coords) > mostShown {
		texts = append(texts, fmt.Sprintf("… %d in all", len(coords)))
	}
	return strings.Join(texts, ", ")
}
