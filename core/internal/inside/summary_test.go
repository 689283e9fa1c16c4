package inside_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/internal/space"
	"example.com/nearish/core/object"
	"example.com/nearish/core/testclouds"
)

// tallyCuts compares a cloud's object with its samples, in regions that cut through them. place gives a
// sample's x and y. A flat cloud is also asked with margins.
func tallyCuts(t *testing.T, rng *rand.Rand, tally *errorTally, o object.Object, places ring, regions int) {
	for i := range regions {
		center, other := places[rng.IntN(len(places))], places[rng.IntN(len(places))]
		size := math.Hypot(center[0]-other[0], center[1]-other[1])
		if size == 0 {
			continue
		}
		g, margin, want := anyGeometry(rng, center, size), 0.0, 0.0
		if i%2 == 1 && !o.Space().OnEarth() {
			margin = size * rng.Float64()
		}
		for _, p := range places {
			want += holds(g, margin, p[0], p[1]) / float64(len(places))
		}
		if 0.02 < want && want < 0.98 {
			tally.add(probOf(t, o, g, margin), want)
		}
	}
}

func placesOf(cloud testclouds.Cloud, x, y int) (places ring) {
	for _, sample := range cloud {
		places = append(places, point{sample[x], sample[y]})
	}
	return places
}

func TestSummariesOfRealClouds(t *testing.T) {
	for _, name := range slices.Sorted(maps.Keys(testclouds.Real)) {
		if strings.HasPrefix(name, "months") && !strings.Contains(name, "-and-") || name == "weather-days" {
			continue // of one dimension, or kept as samples
		}
		rng, clouds := rand.New(rand.NewPCG(12, 12)), testclouds.Real[name](t)
		clouds = slices.DeleteFunc(clouds, func(c testclouds.Cloud) bool { return len(c) < 68 })
		var flat, onEarth errorTally
		for _, cloud := range clouds[:min(len(clouds), 200)] {
			regions := 1 + 600/min(len(clouds), 200)
			if o := cloud.Object(t, false); record.Record(o).Kind() == record.Parts {
				tallyCuts(t, rng, &flat, o, placesOf(cloud, 0, 1), regions)
			}
			if !strings.HasPrefix(name, "bird") {
				continue
			}
			var builder object.Builder
			height := make([]float64, rng.IntN(2))
			for _, sample := range cloud {
				if err := builder.AddGeo(1, sample[0], sample[1], height...); err != nil {
					t.Fatal(err)
				}
			}
			tallyCuts(t, rng, &onEarth, builder.Object(), placesOf(cloud, 1, 0), regions)
		}
		flat.check(t, name, 0.005, 0.04)
		if onEarth.count > 0 {
			onEarth.check(t, name+" on Earth", 0.005, 0.04)
		}
	}
}

func TestSummariesOfGeneratedClouds(t *testing.T) {
	rng := rand.New(rand.NewPCG(13, 13))
	for _, shape := range testclouds.Shapes {
		for _, dims := range []int{2, 3, 10} {
			var tally errorTally
			cloud := testclouds.Generate(rng, shape, dims, 3000)
			tallyCuts(t, rng, &tally, cloud.Object(t, false), placesOf(cloud, 0, 1), 40)
			tally.check(t, fmt.Sprint(shape, " in ", dims), 0.005, 0.04)
		}
	}
}

// Format 1 has parts and no grains.
func TestSummariesWithoutGrains(t *testing.T) {
	rng := rand.New(rand.NewPCG(17, 17))
	for _, shape := range testclouds.Shapes {
		cloud := testclouds.Generate(rng, shape, 2, 3000)
		whole := record.Record(cloud.Object(t, false))
		parts := record.Summary{Whole: whole.Moments(), Unit: whole.Unit()}
		parts.Low, parts.High = whole.Box()
		parts.Parts, parts.Origin = whole.Parts()
		in := whole.Space()
		in.Units = space.Unknown
		var tally errorTally
		tallyCuts(t, rng, &tally, object.Object(record.OfParts(in, *whole.Header(), &parts)), placesOf(cloud, 0, 1), 40)
		tally.check(t, shape, 0.01, 0.04)
	}
}

// Readings on a grid often lie on a region's very edge, and count.
func TestSummariesOfReadingsOnAGrid(t *testing.T) {
	rng := rand.New(rand.NewPCG(18, 18))
	cloud := testclouds.Generate(rng, "gaussian", 2, 2000)
	cloud = cloud.Map(func(_ int, x float64) float64 { return math.Round(2 * x) })
	o := cloud.Object(t, false)
	var tally errorTally
	for _, corner := range cloud[:50] {
		g, want := polygon(rectangle(corner[0], corner[1], corner[0]+3, corner[1]+2)), 0.0
		for _, x := range cloud {
			want += holds(g, 1e-9, x[0], x[1]) / float64(len(cloud))
		}
		tally.add(probOf(t, o, g, 0), want)
	}
	tally.check(t, o.String(), 0.005, 0.04)
}
