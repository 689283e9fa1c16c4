package region

import (
	"fmt"

	"example.com/nearish/core/internal/outline"
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/object"
)

// Outline returns about the smallest region that holds p of an object, in its first two axes. p is
// above 0 and at most 1.
//
// A Gaussian gives its ellipse, and a box its middle. One that is singular gives a line or, where no
// line of rounded coordinates would hold it, a hairline strip. Samples at up to four places give the
// heaviest of those points. Anything else gives the polygons within which its smoothed density is
// highest. Where one place weighs too much for p to be met closely, the region holds more. On Earth
// it is cut at the date line, and on the sky at right ascension 0.
func Outline(o object.Object, p float64) (Geometry, error) {
	switch {
	case o.IsZero():
		return Geometry{}, object.ErrZero
	case o.Dims() < 2:
		return Geometry{}, fmt.Errorf("the object is %v; an outline needs two dimensions", o.Space())
	case !(0 < p && p <= 1):
		return Geometry{}, fmt.Errorf("p is %v; want a probability above 0 and at most 1", p)
	}
	figure, err := outline.Of(record.Record(o), p)
	return Geometry{Points: figure.Points, Lines: figure.Lines, Polygons: figure.Polygons}, err
}
