package distance_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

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

// Limits on the mean, the 99th percentile and the worst of the errors.
var (
	betweenClouds = [3]float64{0.003, 0.025, 1}
	againstPoints = [3]float64{0.003, 0.015, 0.03}
)

func (e errorTally) check(t *testing.T, limits [3]float64) {
	t.Helper()
	slices.Sort(e)
	got := [3]float64{stat.Mean(e, nil), e[len(e)*99/100], e[len(e)-1]}
	t.Logf("mean %.4f, 99th percentile %.4f, worst %.4f", got[0], got[1], got[2])
	for i, limit := range limits {
		if !(got[i] <= limit) {
			t.Errorf("want at most %v", limits)
		}
	}
}

const pairLimit = 1_000_000

// A specimen is a cloud and its object.
type specimen struct {
	samples testclouds.Cloud // on Earth, latitudes and longitudes
	flat    testclouds.Cloud // in Cartesian axes
	onEarth bool
	object  object.Object
}

func newSpecimen(t *testing.T, samples testclouds.Cloud, onEarth bool) specimen {
	if !onEarth {
		return specimen{samples, samples, false, samples.Object(t, false)}
	}
	s := specimen{samples: samples, onEarth: true}
	var builder object.Builder
	for _, sample := range samples {
		s.flat = append(s.flat, earthCentred(sample[0], sample[1], 0))
		if err := builder.AddGeo(1, sample[0], sample[1]); err != nil {
			t.Fatal(err)
		}
	}
	s.object = builder.Object()
	return s
}

// addPoints tries some points near the specimen's own samples.
func (e *errorTally) addPoints(t *testing.T, rng *rand.Rand, s specimen, points int) {
	t.Helper()
	for range points {
		near := testclouds.Cloud{s.samples[rng.IntN(len(s.samples))]}
		// The step is of the order of the gaps between samples, and at least a centimetre on Earth.
		step := 0.3*math.Sqrt(testclouds.AllPairs(s.samples, near, 2000).Percentile(0.05)) + 1e-7
		near = near.Map(func(_ int, x float64) float64 { return x + step*rng.NormFloat64() })
		point := newSpecimen(t, near, s.onEarth)
		e.addAt(t, pair(t, s.object, point.object, distance.Auto), testclouds.AllPairs(s.flat, point.flat, pairLimit))
	}
}

// addAt compares by squared distance, which on Earth is the chord's. It asks just beyond a
// sample, so that rounding in the truth does not decide whether that one counts.
func (e *errorTally) addAt(t *testing.T, p *distance.Pair, truth testclouds.Distances) {
	t.Helper()
	before := 0.0
	for percent := 1; percent < 100; percent += 2 {
		s := truth.Percentile(float64(percent)/100) * (1 + 1e-5)
		got := p.CDF(s)
		*e = append(*e, math.Abs(got-truth.CDF(s)))
		if got < before {
			t.Fatalf("the CDF falls from %v to %v at %v", before, got, s)
		}
		before = got
	}
}

func TestDefaultAccuracyOnGeneratedClouds(t *testing.T) {
	cases := []struct{ dims, samples, pairs int }{
		{1, 200, 5}, {2, 50, 5}, {2, 70, 20}, {2, 300, 6}, {2, 600, 2}, {2, 100_000, 2},
		{3, 100, 10}, {3, 900, 1}, {6, 300, 2},
	}
	for _, shape := range testclouds.Shapes {
		for _, c := range cases {
			t.Run(fmt.Sprintf("%s/%d-D/%d", shape, c.dims, c.samples), func(t *testing.T) {
				t.Parallel()
				rng, pointRNG := rand.New(rand.NewPCG(1, uint64(c.samples))), rand.New(rand.NewPCG(2, 2))
				var clouds, points errorTally
				for range c.pairs {
					a := newSpecimen(t, testclouds.Generate(rng, shape, c.dims, c.samples), false)
					b := newSpecimen(t, testclouds.Generate(rng, shape, c.dims, c.samples), false)
					p := pair(t, a.object, b.object, distance.Auto)
					clouds.add(t, p, testclouds.AllPairs(a.flat, b.flat, pairLimit), c.samples*c.samples <= pairLimit)
					points.addPoints(t, pointRNG, a, 3)
					points.addPoints(t, pointRNG, b, 3)
					if size := len(a.object.Bytes()); c.dims == 2 && size > 2000 {
						t.Errorf("the object takes %d bytes", size)
					}
				}
				clouds.check(t, betweenClouds)
				points.check(t, againstPoints)
			})
		}
	}
}

func TestDefaultAccuracyOnRealClouds(t *testing.T) {
	for _, name := range slices.Sorted(maps.Keys(testclouds.Real)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var all []specimen
			for _, cloud := range testclouds.Real[name](t) {
				all = append(all, newSpecimen(t, cloud, strings.HasPrefix(name, "bird")))
			}
			rng := rand.New(rand.NewPCG(1, 1))
			var clouds, points errorTally
			for i := 0; i < len(all); i += max(1+len(all)/150, min(len(all)/12, 3)) {
				a, b := all[i], all[nearestCenter(all, i)]
				truth := testclouds.AllPairs(a.flat, b.flat, pairLimit)
				clouds.addAt(t, pair(t, a.object, b.object, distance.Auto), truth)
				points.addPoints(t, rng, a, 3+100/len(all))
				if size := len(a.object.Bytes()); a.object.Dims() == 2 && size > 2000 {
					t.Errorf("%v takes %d bytes", a.object, size)
				}
			}
			clouds.check(t, betweenClouds)
			points.check(t, againstPoints)
		})
	}
}

func nearestCenter(all []specimen, i int) (nearest int) {
	least := math.Inf(1)
	for j, other := range all {
		if gap := testclouds.Squared(all[i].object.Center(), other.object.Center()); j != i && gap < least {
			nearest, least = j, gap
		}
	}
	return nearest
}

// appended builds an object by adding to it a few samples at a time.
func appended(t *testing.T, cloud testclouds.Cloud, each int) specimen {
	o := cloud[:each].Object(t, false)
	for batch := range slices.Chunk(cloud[each:], each) {
		o = testclouds.Pool(t, o, batch.Object(t, false))
	}
	if size := len(o.Bytes()); size > 2000 {
		t.Errorf("the object takes %d bytes", size)
	}
	return specimen{cloud, cloud, false, o}
}

func TestAnObjectAppendedToManyTimesStaysAccurateAndSmall(t *testing.T) {
	for _, shape := range testclouds.Shapes {
		t.Run(shape, func(t *testing.T) {
			t.Parallel()
			rng := rand.New(rand.NewPCG(2, 2))
			a := appended(t, testclouds.Generate(rng, shape, 2, 20_000), 20)
			b := appended(t, testclouds.Generate(rng, shape, 2, 20_000), 20)
			var clouds, points, fewerAppends errorTally
			truth := testclouds.AllPairs(a.flat, b.flat, pairLimit)
			clouds.add(t, pair(t, a.object, b.object, distance.Auto), truth, false)
			clouds.check(t, betweenClouds)
			fewerAppends.addPoints(t, rng, appended(t, a.samples, 500), 8)
			fewerAppends.check(t, againstPoints)

			// A grain that has taken in a stray stays smeared, as docs/accuracy.md states.
			limits := againstPoints
			if shape == "many-strays" {
				limits = [3]float64{0.01, 0.04, 0.04}
			}
			points.addPoints(t, rng, a, 8)
			points.check(t, limits)
		})
	}
}

func TestFourShardsPoolAsOneLoadWould(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	var tally, points errorTally
	for _, shape := range slices.Repeat(testclouds.Shapes, 3) {
		a, b := testclouds.Generate(rng, shape, 2, 400), testclouds.Generate(rng, shape, 2, 400)
		p := pair(t, pooledInBatches(t, a, 100), pooledInBatches(t, b, 100), distance.Auto)
		tally.add(t, p, testclouds.AllPairs(a, b, pairLimit), true)
		points.addPoints(t, rng, specimen{a, a, false, pooledInBatches(t, a, 100)}, 3)
	}
	tally.check(t, betweenClouds)
	points.check(t, againstPoints)
}
