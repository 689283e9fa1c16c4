// Package object builds, stores and describes uncertain objects: things whose
// position is a probability distribution.
package object

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/nearish/core/internal/geo"
	"example.com/nearish/core/internal/kernel"
	"example.com/nearish/core/internal/moments"
)

// An Object is immutable and safe to share. It is its own encoding, so copying
// one copies no statistics. The zero Object stands for SQL's NULL; only IsZero
// and the encoding methods may be called on it.
type Object struct{ words []float64 }

// Kind says what an object keeps besides its moments.
type Kind uint8

// The kinds of object. Their values are stored.
const (
	Samples Kind = 1 // every sample; a point is one sample
	Parts   Kind = 2 // the moments of a few parts
	Shapes  Kind = 3 // Gaussians, boxes and points
)

var kindNames = map[Kind]string{Samples: "samples", Parts: "parts", Shapes: "shapes"}

func (k Kind) String() string { return kindNames[k] }

// A Space is what two objects must share to have a distance.
type Space struct {
	Axes       int // of the statistics; see package geo for those on Earth
	Geographic bool
}

func (s Space) String() string {
	if s.Geographic {
		return "geographic"
	}
	return fmt.Sprintf("%d-dimensional", s.Axes)
}

// Check returns an error unless other is the same space.
func (s Space) Check(other Space) error {
	if s != other {
		return s.mismatch(other)
	}
	return nil
}

func (s Space) mismatch(other Space) error {
	return fmt.Errorf("one object is %v and another is %v; all must be in the same space", s, other)
}

// IsZero reports whether o is the zero Object.
func (o Object) IsZero() bool { return o.words == nil }

// Kind says what the object keeps.
func (o Object) Kind() Kind { return o.header().kind }

// Space is the space that the object's statistics are in.
func (o Object) Space() Space { return o.header().space() }

func (h *header) space() Space { return Space{int(h.axes), h.flags&flagGeographic != 0} }

func (o Object) axes() int { return int(o.header().axes) }

// Dims is the number of coordinates of the object's centre.
func (o Object) Dims() int { return o.header().dims() }

func (h *header) dims() int {
	switch h.flags & spaceFlags {
	case flagGeographic:
		return 2
	case flagGeographic | flagHeight:
		return 3
	}
	return int(h.axes)
}

// Count is the number of samples that went into the object.
func (o Object) Count() int64 { return o.header().count }

// Len is the number of samples, parts or shapes that the object keeps.
func (o Object) Len() int { return int(o.header().items) }

// Center returns the mean position. On Earth that is a latitude, a longitude and,
// if the object was given one, a height.
func (o Object) Center() []float64 {
	if !o.Space().Geographic {
		return slices.Clone(o.Moments().Mean())
	}
	lat, lon, height := geo.Locate(geo.Point(o.Moments().Mean()))
	return []float64{lat, lon, height}[:o.Dims()]
}

// Spread is the root mean square distance from the centre.
func (o Object) Spread() float64 { return math.Sqrt(o.Moments().Trace()) }

// Moments returns the object's exact moments. Like the other views below, it
// shares the object's memory and must not be changed.
func (o Object) Moments() moments.Moments {
	axes := o.axes()
	return moments.Moments{Dims: axes, Values: o.words[headerWords:][:moments.Len(axes)]}
}

// Box returns the corners of a box that holds every sample.
func (o Object) Box() (low, high []float64) {
	axes := o.axes()
	box := o.words[headerWords+moments.Len(axes):]
	return box[:axes], box[axes : 2*axes]
}

func (o Object) body() []float64 { return o.words[summaryWords(o.axes()):] }

// Blocks appends the parts of an object of kind Parts to blocks. They share one
// Origin and one Unit.
func (o Object) Blocks(blocks []kernel.Block) []kernel.Block {
	axes, body := o.axes(), o.body()
	return kernel.AppendBlocks(blocks, body[1:1+axes], body[0], o.Len(), singles(body[1+axes:]))
}

// Compare orders objects by centre, and those with one centre arbitrarily. It
// returns 0 only for identical objects.
func Compare(a, b Object) int {
	if order := slices.Compare(a.Moments().Mean(), b.Moments().Mean()); order != 0 {
		return order
	}
	return bytes.Compare(a.Bytes(), b.Bytes())
}

// String describes the object in a line: its kind, centre, spread and samples.
func (o Object) String() string {
	if o.IsZero() {
		return "NULL"
	}
	const mostShown = 6
	var coords []string
	for k, x := range o.Center() {
		if k == mostShown {
			coords = append(coords, fmt.Sprintf("… %d in all", o.Dims()))
			break
		}
		coords = append(coords, strconv.FormatFloat(x, 'g', 9, 64))
	}
	center, unit := "("+strings.Join(coords, ", ")+")", ""
	if o.Space().Geographic {
		center, unit = "geo"+center, " m"
	}
	name := map[Kind]string{Samples: "samples", Parts: "cloud", Shapes: "mixture"}[o.Kind()]
	switch {
	case o.Count() > 1 || o.Kind() == Parts:
		return fmt.Sprintf("%s %s ± %.4g%s, n=%d", name, center, o.Spread(), unit, o.Count())
	case o.Kind() == Samples:
		return "point " + center
	case o.HasBoxes():
		name = "box"
	default:
		name = "gaussian"
	}
	return fmt.Sprintf("%s %s ± %.4g%s", name, center, o.Spread(), unit)
}
