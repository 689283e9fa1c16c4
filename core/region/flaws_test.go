package region

import (
	"errors"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"

	"github.com/peterstace/simplefeatures/geom"
)

func simpleFeature(polygons [][][]Point) geom.Geometry {
	members := make([]geom.Polygon, len(polygons))
	for i, polygon := range polygons {
		rings := make([]geom.LineString, len(polygon))
		for j, ring := range polygon {
			numbers := make([]float64, 0, 2*len(ring))
			for _, p := range ring {
				numbers = append(numbers, p[0], p[1])
			}
			rings[j] = geom.NewLineString(geom.NewSequence(numbers, geom.DimXY))
		}
		members[i] = geom.NewPolygon(rings)
	}
	return geom.NewMultiPolygon(members).AsGeometry()
}

// gridRing is on so small a grid that rings often touch, share edges and cross at vertices.
func gridRing(random *rand.Rand, vertices, size int, origin float64) []Point {
	ring := make([]Point, vertices)
	for i := range ring {
		ring[i] = Point{origin + float64(random.IntN(size)), origin + float64(random.IntN(size))}
	}
	return append(ring, ring[0])
}

func gridPolygon(random *rand.Rand) [][]Point {
	rings := [][]Point{gridRing(random, 3+random.IntN(4), 9, 0)}
	for range random.IntN(3) {
		rings = append(rings, gridRing(random, 3, 3, float64(1+random.IntN(5))))
	}
	return rings
}

// windingAbout counts the turns of a ring about p, by adding up angles.
func windingAbout(ring []Point, p Point) int {
	sum := 0.0
	for i := 1; i < len(ring); i++ {
		ax, ay, bx, by := ring[i-1][0]-p[0], ring[i-1][1]-p[1], ring[i][0]-p[0], ring[i][1]-p[1]
		sum += math.Atan2(ax*by-ay*bx, ax*bx+ay*by)
	}
	return int(math.Abs(math.Round(sum / (2 * math.Pi))))
}

func timesCovered(polygons [][][]Point, p Point) (times int) {
	for _, rings := range polygons {
		times += windingAbout(rings[0], p)
		for _, hole := range rings[1:] {
			times -= windingAbout(hole, p)
		}
	}
	return times
}

func TestValidateAgreesWithSimpleFeatures(t *testing.T) {
	mayOnlyTouch := regexp.MustCompile("simple|multiple|connected")
	random := rand.New(rand.NewPCG(1, 2))
	for range 10_000 {
		g := Geometry{Polygons: [][][]Point{gridPolygon(random)}}
		got, want := g.Validate(), simpleFeature(g.Polygons).Validate()
		if (got == nil) == (want == nil) {
			continue
		}
		// The standard also forbids rings that only touch, and the library misses a stray hole that
		// starts on another ring. So the cover decides those.
		isSound := want == nil || mayOnlyTouch.MatchString(want.Error())
		for i := 0; isSound && i < 1000; i++ {
			times := timesCovered(g.Polygons, Point{8 * random.Float64(), 8 * random.Float64()})
			isSound = times == 0 || times == 1
		}
		if isSound != (got == nil) {
			t.Fatalf("%v: got %v, and the library says %v", g.Polygons, got, want)
		}
	}
}

func TestUnitedPolygonsCoverEachPlaceOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for round := range 400 {
		// In tenths, a vertex that was on an edge is a rounding error off it.
		unit := []float64{1, 0.1}[round%2]
		var g Geometry
		for count := 2 + random.IntN(4); len(g.Polygons) < count; {
			rings := gridPolygon(random)
			for _, ring := range rings {
				for i, p := range ring {
					ring[i] = Point{p[0] * unit, p[1] * unit}
				}
			}
			if checkPolygon(rings) == nil {
				g.Polygons = append(g.Polygons, rings)
			}
		}
		united, err := g.sound()
		if err = errors.Join(err, united.Validate()); err != nil || !areApart(united.Polygons) {
			t.Fatalf("%v: %v", g.Polygons, err)
		}
		for range 100 {
			p := Point{8 * unit * random.Float64(), 8 * unit * random.Float64()}
			if got, want := timesCovered(united.Polygons, p), min(1, timesCovered(g.Polygons, p)); got != want {
				t.Fatalf("%v: %v is covered %d times; want %d", g.Polygons, p, got, want)
			}
		}
	}
}

func TestPolygonsAreUnitedOnlyWhereNeeded(t *testing.T) {
	const square, lake = "(0 0,9 0,9 9,0 9,0 0)", "(2 2,7 2,7 7,2 7,2 2)"
	for polygons, want := range map[string][]int{ // the rings of each that is left
		"(" + square + "),((9 0,12 0,12 9,9 9,9 0))":            {1},
		"(" + square + "),((9 9,12 9,12 12,9 9))":               {1, 1},
		"(" + square + "," + lake + "),((3 3,4 3,3 4,3 3))":     {2, 1},
		"(" + square + "," + lake + "),((1 1,8 1,8 8,1 8,1 1))": {1},
		"(" + square + "," + lake + "),(" + lake + ")":          {1},

		"((177 -18,180 -18,180 -16,177 -18)),((-180 -18,-179 -17,-180 -16,-180 -18))": {1, 1},
		"((-180 -84,0 -70,180 -84,180 -90,0 -90,-180 -90,-180 -90,-180 -84))":         {1},
		"((-180 -84,0 -70,180 -84,180 -90,180 -85,-180 -85,-180 -90,-180 -84))":       {1},
	} {
		g, err := Parse([]byte("MULTIPOLYGON(" + polygons + ")"))
		var got []int
		for _, rings := range g.Polygons {
			got = append(got, len(rings))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v, %v; want %v", polygons, got, err, want)
		}
	}
}

func TestAChangedGeometryIsCheckedAgain(t *testing.T) {
	g, _ := Parse([]byte("POLYGON((0 0,4 0,4 4,0 4,0 0))"))
	allocations := func(g Geometry) float64 { return testing.AllocsPerRun(4, func() { _, _ = g.sound() }) }
	if again, first := allocations(g), allocations(Geometry{Polygons: g.Polygons}); again >= first {
		t.Errorf("%v allocations, and %v for a first check, show that it was checked twice", again, first)
	}
	g.Polygons[0][0][1] = Point{-4, 2}
	if _, err := g.sound(); err == nil {
		t.Error("a ring that now crosses itself was accepted")
	}
}

func BenchmarkParse(b *testing.B) {
	random := rand.New(rand.NewPCG(5, 6))
	for name, vertices := range map[string]int{"room": 20, "coast": 100_000} {
		ring := make([]Point, vertices)
		for i := range ring {
			sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(vertices))
			radius := 1 + 0.3*random.Float64()
			ring[i] = Point{radius * cos, radius * sin}
		}
		g := Geometry{Polygons: [][][]Point{{append(ring, ring[0])}}}
		geoJSON, _ := g.MarshalJSON()
		shape := simpleFeature(g.Polygons)
		formats := map[string][]byte{"json": geoJSON, "wkt": shape.AppendWKT(nil), "wkb": shape.AsBinary()}
		for format, data := range formats {
			b.Run(name+"/"+format, func(b *testing.B) {
				for b.Loop() {
					if _, err := Parse(data); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
