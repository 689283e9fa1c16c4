package distance_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/object"
	"example.com/nearish/core/testclouds"
)

func pair(t testing.TB, a, b object.Object, method distance.Method) *distance.Pair {
	t.Helper()
	p, err := distance.Between(a, b, method)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// errorTally collects the default's errors at radii from the 1st to the 99th percentile.
type errorTally []float64

func (e *errorTally) add(t *testing.T, p *distance.Pair, truth testclouds.Distances, exact bool) {
	t.Helper()
	before := 0.0
	for percent := 1; percent < 100; percent += 2 {
		r := math.Sqrt(truth.Percentile(float64(percent) / 100))
		got, want := p.Within(r), truth.CDF(r*r)
		*e = append(*e, math.Abs(got-want))
		if got < before {
			t.Fatalf("the CDF falls from %v to %v at r = %v", before, got, r)
		}
		before = got
		if low, high := p.Bounds(r); got < low || got > high || exact && (want < low || want > high) {
			t.Fatalf("at r = %v the bounds [%v, %v] miss the answer %v or the truth %v", r, low, high, got, want)
		}
	}
}

func (e errorTally) check(t *testing.T, mostMean float64) {
	t.Helper()
	slices.Sort(e)
	mean := 0.0
	for _, x := range e {
		mean += x / float64(len(e))
	}
	p99 := e[len(e)*99/100]
	t.Logf("mean %.4f, 99th percentile %.4f", mean, p99)
	if mean > mostMean || p99 > 0.025 {
		t.Errorf("want a mean of at most %v and a 99th percentile of at most 0.025", mostMean)
	}
}

const pairLimit = 1_000_000

func TestDefaultAccuracyOnGeneratedClouds(t *testing.T) {
	cases := []struct{ dims, samples, pairs int }{
		{1, 200, 5}, {2, 50, 30}, {2, 300, 6}, {2, 100_000, 2}, {3, 100, 10}, {3, 900, 1}, {6, 300, 2},
	}
	for _, shape := range testclouds.Shapes {
		for _, c := range cases {
			t.Run(fmt.Sprintf("%s/%d-D/%d", shape, c.dims, c.samples), func(t *testing.T) {
				t.Parallel()
				rng := rand.New(rand.NewPCG(1, uint64(c.samples)))
				var tally errorTally
				for range c.pairs {
					a := testclouds.Generate(rng, shape, c.dims, c.samples)
					b := testclouds.Generate(rng, shape, c.dims, c.samples)
					p := pair(t, a.Object(t, false), b.Object(t, false), distance.Auto)
					tally.add(t, p, testclouds.AllPairs(a, b, pairLimit), c.samples*c.samples <= pairLimit)
				}
				// The two hardest cases, as docs/accuracy.md states.
				if shape == "many-strays" && c.samples > 1000 || shape == "ring" && c.dims > 3 {
					tally.check(t, 0.005)
				} else {
					tally.check(t, 0.003)
				}
			})
		}
	}
}

func TestDefaultAccuracyOnRealNeighbours(t *testing.T) {
	for _, name := range slices.Sorted(maps.Keys(testclouds.Real)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			clouds := testclouds.Real[name](t)
			var objects []object.Object
			for _, cloud := range clouds {
				objects = append(objects, cloud.Object(t, false))
			}
			var tally errorTally
			for i := 0; i < len(clouds); i += 1 + len(clouds)/150 {
				j := nearestCenter(objects, i)
				truth := testclouds.AllPairs(clouds[i], clouds[j], pairLimit)
				tally.add(t, pair(t, objects[i], objects[j], distance.Auto), truth, true)
			}
			tally.check(t, 0.003)
		})
	}
}

func nearestCenter(objects []object.Object, i int) (nearest int) {
	least := math.Inf(1)
	for j, other := range objects {
		if gap := testclouds.Squared(objects[i].Center(), other.Center()); j != i && gap < least {
			nearest, least = j, gap
		}
	}
	return nearest
}

func TestAnObjectAppendedToManyTimesStaysAccurateAndSmall(t *testing.T) {
	for _, shape := range testclouds.Shapes {
		t.Run(shape, func(t *testing.T) {
			t.Parallel()
			rng := rand.New(rand.NewPCG(2, 2))
			var clouds [2]testclouds.Cloud
			var objects [2]object.Object
			for i := range clouds {
				clouds[i] = testclouds.Generate(rng, shape, 2, 20_000)
				objects[i] = clouds[i][:20].Object(t, false)
				for batch := range slices.Chunk(clouds[i][20:], 20) {
					objects[i] = testclouds.Pool(t, objects[i], batch.Object(t, false))
				}
				if size := len(objects[i].Bytes()); size > 800 {
					t.Errorf("the object takes %d bytes", size)
				}
			}
			var tally errorTally
			truth := testclouds.AllPairs(clouds[0], clouds[1], pairLimit)
			tally.add(t, pair(t, objects[0], objects[1], distance.Auto), truth, false)
			if shape == "many-strays" {
				tally.check(t, 0.005)
			} else {
				tally.check(t, 0.003)
			}
		})
	}
}

func TestFourShardsPoolAsOneLoadWould(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	var tally errorTally
	for _, shape := range slices.Repeat(testclouds.Shapes, 3) {
		a, b := testclouds.Generate(rng, shape, 2, 400), testclouds.Generate(rng, shape, 2, 400)
		p := pair(t, pooledInBatches(t, a, 100), pooledInBatches(t, b, 100), distance.Auto)
		tally.add(t, p, testclouds.AllPairs(a, b, pairLimit), true)
	}
	tally.check(t, 0.003)
}
