// Package object builds, stores and describes uncertain objects: things whose
// position is a probability distribution.
//
// [Point], [Geo] and [Sky] give certain positions. [Gaussian], [Circle], [Ellipse] and [Box] put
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
	MaxHeight    = space.MaxHeight    // on Earth, in metres
	MaxDepth     = space.MaxDepth     // likewise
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

// Dims is the number of coordinates of the object's centre.
func (o Object) Dims() int {
	if o.IsZero() {
		return 0
	}
	return o.record().Tag().Dims()
}

// Count is the number of samples that went into the object.
func (o Object) Count() int64 {
	if o.IsZero() {
		return 0
	}
	return o.record().Header().Count
}

// Center returns the mean position, in real units. On Earth that is a latitude, a
// longitude and, if the object has one, a height. On the sky it is a right ascension
// from 0 to 360, and a declination.
func (o Object) Center() []float64 {
	if o.IsZero() {
		return nil
	}
	return o.record().Center()
}

// Spread is the root mean square distance from the centre. Like any distance, it is scaled
// if the object is.
func (o Object) Spread() float64 {
	if o.IsZero() {
		return 0
	}
	return math.Sqrt(o.record().Moments().Trace())
}

// Covariance returns the covariance matrix, in real units. On Earth its axes are east,
// north and up, in metres. On the sky they are east and north, in arcseconds.
func (o Object) Covariance() [][]float64 {
	if o.IsZero() {
		return nil
	}
	triangle := make([]float64, moments.Triangle(o.Dims()))
	o.record().Space().Covariance(triangle, o.record().Moments())
	return moments.Symmetric(triangle, o.Dims())
}

// Clone returns the same object in memory of its own, which outlasts any Decoder's.
func (o Object) Clone() Object { return Object(o.record().Clone()) }

// Size is how many bytes of memory the object takes.
func (o Object) Size() int { return o.record().Size() }

// String describes the object in a line: its kind, centre, spread and samples.
func (o Object) String() string {
	if o.IsZero() {
		return "NULL"
	}
	r := o.record()
	names := r.Tag().Names()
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
