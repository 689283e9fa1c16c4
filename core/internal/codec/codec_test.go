package codec

import (
	"testing"

	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/internal/shape"
	"example.com/nearish/core/internal/space"
)

// Changing a figure here changes what is stored: see docs/architecture.md.
func TestVersionsAndSizesArePinned(t *testing.T) {
	plane, origin := space.OfDims(2), moments.Origin(2)
	point := record.Point(plane, origin)
	gaussian := shape.New(shape.Gaussian, origin)
	gaussian.Sizes()[0] = 1
	summary := &record.Summary{Whole: point.Moments(), Parts: moments.List(point.Moments()), Origin: origin}
	for _, c := range []struct {
		record        record.Record
		version, size int
	}{
		{point, 2, 32},
		{record.OfParts(plane, record.Header{Count: 1}, summary), 2, 216},
		{record.OfShapes(plane, 1, shape.List(gaussian)), 2, 49},
	} {
		data := Append(nil, c.record)
		if int(data[versionAt]) != c.version || len(data) != c.size {
			t.Errorf("a %s has version %d and %d bytes", c.record.Noun(), data[versionAt], len(data))
		}
	}
}
