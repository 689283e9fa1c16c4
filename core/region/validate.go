package region

import (
	"errors"
	"fmt"
	"hash/maphash"
	"math"
	"slices"

	"example.com/nearish/core/internal/space"
)

// Validate returns an error that names the first thing wrong with g, and where it is. Rings may touch at
// points and repeat vertices, and polygons may overlap one another.
func (g Geometry) Validate() error {
	if err := checkCoordinates(g.Points); err != nil {
		return fmt.Errorf("invalid geometry: a point %w", err)
	}
	for i, line := range g.Lines {
		if err := checkLine(line); err != nil {
			return fmt.Errorf("invalid geometry: %s %w", nameOfPart("line", i, len(g.Lines)), err)
		}
	}
	for i, rings := range g.Polygons {
		if err := checkPolygon(rings); err != nil {
			return fmt.Errorf("invalid geometry: in %s, %w", nameOfPart("polygon", i, len(g.Polygons)), err)
		}
	}
	return nil
}

// sound validates g, and returns it with polygons that meet only at points. Doing so again costs
// only a fingerprint.
func (g Geometry) sound() (Geometry, error) {
	if g.checked != 0 && g.checked == g.fingerprint() {
		return g, nil
	}
	if err := g.Validate(); err != nil {
		return Geometry{}, err
	}
	polygons, err := unite(g.Polygons)
	if err != nil {
		return Geometry{}, fmt.Errorf("cannot unite the geometry's polygons: %w", err)
	}
	g.Polygons = polygons
	g.checked = g.fingerprint()
	return g, nil
}

var fingerprintSeed = maphash.MakeSeed()

func (g Geometry) fingerprint() uint64 {
	var h maphash.Hash
	h.SetSeed(fingerprintSeed)
	for _, paths := range append([][][]Point{{g.Points}, g.Lines}, g.Polygons...) {
		maphash.WriteComparable(&h, len(paths))
		for _, path := range paths {
			maphash.WriteComparable(&h, len(path))
			for _, p := range path {
				maphash.WriteComparable(&h, [2]uint64{math.Float64bits(p[0]), math.Float64bits(p[1])})
			}
		}
	}
	return h.Sum64()
}

func nameOfPart(kind string, i, of int) string {
	if of == 1 {
		return "the " + kind
	}
	return fmt.Sprintf("%s %d", kind, i+1)
}

func placeOf(p Point) string { return fmt.Sprintf("(%.12g %.12g)", p[0], p[1]) }

func checkCoordinates(points []Point) error {
	for _, p := range points {
		switch {
		case math.IsNaN(p[0]) || math.IsNaN(p[1]):
			return fmt.Errorf("has a coordinate that is not a number: %s", placeOf(p))
		case math.Abs(p[0]) > space.MaxMagnitude || math.Abs(p[1]) > space.MaxMagnitude:
			return fmt.Errorf("has a coordinate past ±%g: %s", space.MaxMagnitude, placeOf(p))
		}
	}
	return nil
}

func checkLine(line []Point) error {
	if len(line) < 2 {
		return fmt.Errorf("has too few points: %d, and needs 2", len(line))
	}
	return checkCoordinates(line)
}

func checkPolygon(rings [][]Point) error {
	if len(rings) == 0 {
		return errors.New("there is no ring")
	}
	for i, ring := range rings {
		err := checkRing(ring)
		if err != nil && i == 0 {
			return fmt.Errorf("the outer ring %w", err)
		}
		if err != nil {
			return fmt.Errorf("%s %w", nameOfPart("hole", i-1, len(rings)-1), err)
		}
	}
	if len(rings) == 1 {
		return nil
	}
	switch found, at := findFlaw(rings); found {
	case noFlaw:
		return nil
	case edgesCross:
		return fmt.Errorf("a hole crosses another ring at %s", placeOf(at))
	case edgesCoincide:
		return fmt.Errorf("a hole runs along another ring from %s", placeOf(at))
	default:
		return fmt.Errorf("a hole is outside the outer ring, or inside another hole, at %s", placeOf(at))
	}
}

func checkRing(ring []Point) error {
	if err := checkCoordinates(ring); err != nil {
		return err
	}
	if len(ring) > 0 && ring[0] != ring[len(ring)-1] {
		return fmt.Errorf("is not closed: it starts at %s and ends at %s", placeOf(ring[0]), placeOf(ring[len(ring)-1]))
	}
	if n := len(slices.Compact(slices.Clone(ring))); n < 4 {
		return fmt.Errorf("has too few points: %d, and needs 3 and then the first again", n)
	}
	switch found, at := findFlaw([][]Point{ring}); found {
	case noFlaw:
		return nil
	case edgesCoincide:
		return fmt.Errorf("runs back along itself from %s", placeOf(at))
	default:
		return fmt.Errorf("crosses itself at %s", placeOf(at))
	}
}
