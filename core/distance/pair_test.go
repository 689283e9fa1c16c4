package distance_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/object"
	"example.com/nearish/core/testclouds"
)

func near(got, want, relative float64) bool {
	return got == want || math.Abs(got-want) <= relative*math.Abs(want)
}

// eachCloudPair calls check with clouds of every shape, in a range of sizes and dimensions.
func eachCloudPair(t *testing.T, check func(rng *rand.Rand, a, b testclouds.Cloud)) {
	t.Helper()
	rng := rand.New(rand.NewPCG(7, 7))
	for _, shape := range testclouds.Shapes {
		for _, dims := range []int{1, 2, 3, 9, 64} {
			for _, sizes := range [][2]int{{1, 1}, {2, 30}, {150, 3}, {1300, 90}} {
				if dims < 64 || shape == "two-lobed" {
					a := testclouds.Generate(rng, shape, dims, sizes[0])
					check(rng, a, testclouds.Generate(rng, shape, dims, sizes[1]))
				}
			}
		}
	}
}

func pooledInBatches(t *testing.T, cloud testclouds.Cloud, size int) object.Object {
	var batches []object.Object
	for batch := range slices.Chunk(cloud, size) {
		batches = append(batches, batch.Object(t, false))
	}
	return testclouds.Pool(t, batches...)
}

func TestMeanAndVarianceEqualBruteForce(t *testing.T) {
	eachCloudPair(t, func(_ *rand.Rand, a, b testclouds.Cloud) {
		for offset, tolerance := range map[float64]float64{0: 1e-9, 1e9: 1e-6} {
			shift := func(_ int, x float64) float64 { return x + offset }
			a, b := a.Map(shift), b.Map(shift)
			wantMean, wantVariance := testclouds.AllPairs(a, b, pairLimit).MeanVariance()
			pooled := pooledInBatches(t, a, 1+len(a)/7)
			for _, o := range []object.Object{a.Object(t, false), a.Object(t, true), pooled} {
				mean, variance, err := distance.MeanVariance(o, b.Object(t, false))
				if err != nil || !near(mean, wantMean, tolerance) || !near(variance, wantVariance, tolerance) {
					t.Fatalf("%v at %v: got %v, %v, %v; want %v, %v",
						o, offset, mean, variance, err, wantMean, wantVariance)
				}
			}
		}
	})
}

func TestKeptSamplesGiveTheBruteForceProbability(t *testing.T) {
	eachCloudPair(t, func(rng *rand.Rand, a, b testclouds.Cloud) {
		grid := func(_ int, x float64) float64 { return math.Round(5*x) / 5 }
		a, b = a.Map(grid), b.Map(grid)
		truth, p := testclouds.AllPairs(a, b, pairLimit), pair(t, a.Object(t, true), b.Object(t, true), distance.Exact)
		for _, share := range []float64{0, rng.Float64(), 0.5, 1} {
			if s := truth.Percentile(share); p.CDF(s) != truth.CDF(s) {
				t.Fatalf("at %v: got %v, want %v", s, p.CDF(s), truth.CDF(s))
			}
		}
	})
}

func TestProbabilitiesDependOnNeitherUnitNorOrder(t *testing.T) {
	eachCloudPair(t, func(_ *rand.Rand, a, b testclouds.Cloud) {
		// A grid makes the ties that rounding could break either way.
		scaled := func(c testclouds.Cloud, unit float64) object.Object {
			return c.Map(func(_ int, x float64) float64 { return math.Round(4*x) * unit }).Object(t, false)
		}
		r := 4*math.Sqrt(testclouds.AllPairs(a, b, 999).Percentile(0.4)) + 0.0123
		for _, method := range []distance.Method{distance.Auto, distance.DAGmS} {
			want := pair(t, scaled(a, 1), scaled(b, 1), method).Within(r)
			if got := pair(t, scaled(b, 1), scaled(a, 1), method).Within(r); got != want {
				t.Fatalf("%v: %v one way round and %v the other", method, want, got)
			}
			for _, unit := range []float64{1e-12, 1e12} {
				got := pair(t, scaled(a, unit), scaled(b, unit), method).Within(r * unit)
				if math.Abs(got-want) > 1e-6 {
					t.Fatalf("%v, %v in units of %v: got %v, want %v", method, scaled(a, 1), unit, got, want)
				}
			}
		}
	})
}

func TestWeightsActAsRepeats(t *testing.T) {
	rng := rand.New(rand.NewPCG(8, 8))
	other := testclouds.Generate(rng, "ring", 2, 100)
	for _, unit := range []float64{1, 1e-200} {
		for _, keep := range []bool{false, true} {
			weighted, repeated := object.Builder{KeepSamples: keep}, testclouds.Cloud{}
			for _, sample := range testclouds.Generate(rng, "two-lobed", 2, 700) {
				times := rng.IntN(4)
				if err := weighted.Add(unit*float64(times), sample...); err != nil {
					t.Fatal(err)
				}
				repeated = append(repeated, slices.Repeat(testclouds.Cloud{sample}, times)...)
			}
			truth, o := testclouds.AllPairs(repeated, other, pairLimit), weighted.Object()
			wantMean, wantVariance := truth.MeanVariance()
			mean, variance, _ := distance.MeanVariance(o, other.Object(t, true))
			prob := pair(t, o, other.Object(t, true), distance.Auto).CDF(wantMean)
			wantProb := truth.CDF(wantMean)
			if !near(mean, wantMean, 1e-9) || !near(variance, wantVariance, 1e-9) || !near(prob, wantProb, 0.01) {
				t.Errorf("got %v, %v, %v; want %v, %v, %v", mean, variance, prob, wantMean, wantVariance, wantProb)
			}
		}
	}
}

func TestCloudsFarSmallerThanTheirDistance(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 9))
	a := testclouds.Generate(rng, "gaussian", 2, 300)
	b := testclouds.Generate(rng, "gaussian", 2, 300).Map(func(_ int, x float64) float64 { return x + 1e7 })
	var tally errorTally
	p := pair(t, a.Object(t, false), b.Object(t, false), distance.Auto)
	tally.add(t, p, testclouds.AllPairs(a, b, pairLimit), true)
	tally.check(t, betweenClouds)
}

func TestAStuckSensorIsWithinZeroOfItself(t *testing.T) {
	rng := rand.New(rand.NewPCG(10, 10))
	cloud := append(slices.Repeat(testclouds.Cloud{{20.1, 30.3}}, 900), testclouds.Generate(rng, "gaussian", 2, 100)...)
	o := cloud.Object(t, false)
	if got := pair(t, o, o, distance.Auto).Within(0); math.Abs(got-0.81) > 0.003 {
		t.Errorf("got %v, want 0.81", got)
	}
}

func TestErrors(t *testing.T) {
	rng := rand.New(rand.NewPCG(11, 11))
	summary := testclouds.Generate(rng, "gaussian", 2, 200).Object(t, false)
	if _, err := distance.Between(summary, summary, distance.Exact); !errors.Is(err, distance.ErrNotExact) {
		t.Errorf("exact on a summary: got %v", err)
	}
	if _, err := distance.Between(summary, testclouds.Cloud{{1}}.Object(t, false), distance.Auto); err == nil {
		t.Error("mixed dimensions: got no error")
	}
}

func TestAQuestionAboutVeryManySamplesAgreesWithItsProbability(t *testing.T) {
	rng := rand.New(rand.NewPCG(20, 3))
	a, b := testclouds.Generate(rng, "two-lobed", 2, 5000), testclouds.Generate(rng, "ring", 2, 4000)
	p, r, inside := pair(t, a.Object(t, true), b.Object(t, true), distance.Auto), 2.0, 0
	for _, x := range a {
		for _, y := range b {
			if testclouds.Squared(x, y) <= r*r {
				inside++
			}
		}
	}
	want := float64(inside) / float64(len(a)*len(b))
	for _, threshold := range []float64{want / 2, want, math.Nextafter(want, 1), (1 + want) / 2} {
		c, _ := distance.NewCriterion(r, threshold, distance.Auto)
		if _, ok := c.Test(p, false); ok != (want >= threshold) || p.Within(r) != want {
			t.Errorf("at %v: got %v and %v, want %v", threshold, ok, p.Within(r), want)
		}
	}
}

// The whole has so many pairs that it is counted on all cores, and its halves do not.
func TestVeryManySamplesGiveTheMeanOfTheirHalves(t *testing.T) {
	const half, radius = 2100, 1.3e6
	rng := rand.New(rand.NewPCG(8, 8))
	var other, whole object.Builder
	var halves [2]object.Builder
	for i := range 2 * half {
		lat, lon := rng.NormFloat64(), rng.NormFloat64()
		for _, b := range []*object.Builder{&whole, &halves[i/half]} {
			b.KeepSamples = true
			_ = b.AddGeo(1, lat, lon)
		}
		other.KeepSamples = true
		_ = other.AddGeo(1, rng.NormFloat64(), 12+rng.NormFloat64())
	}
	var within, expected float64
	partner := other.Object()
	for i := range halves {
		p := pair(t, halves[i].Object(), partner, distance.Exact)
		within, expected = within+p.Within(radius)/2, expected+p.Expected()/2
	}
	p := pair(t, whole.Object(), partner, distance.Exact)
	if got := p.Expected(); !near(got, expected, 1e-6) {
		t.Errorf("the mean is %v; want %v", got, expected)
	}
	if got := p.Within(radius); !near(got, within, 1e-4) || got < 0.1 || got > 0.9 {
		t.Errorf("%v is within; want %v", got, within)
	}
}
