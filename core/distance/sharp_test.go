package distance_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/integrate/quad"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/object"
	"example.com/nearish/core/testclouds"
)

// migrant has two nests of different sizes on a route a hundred thousand times as long.
func migrant(rng *rand.Rand, samples int) (cloud testclouds.Cloud) {
	for i := range samples {
		x := testclouds.Normal(rng, 2, 1)
		switch along := 1e5 * rng.Float64(); {
		case i < samples*4/10:
		case i < samples*7/10:
			x = []float64{along + 300*x[0], along/2 + 300*x[1]}
		default:
			x = []float64{1e5 + 8*x[0], 5e4 + 8*x[1]}
		}
		cloud = append(cloud, x)
	}
	return cloud
}

// addExact compares with the answers of an exact pair.
func (e *errorTally) addExact(p, exact *distance.Pair) {
	for percent := 1.0; percent < 100; percent += 7 {
		r := p.Radius(percent/100) * (1 + 1e-3)
		*e = append(*e, math.Abs(p.Within(r)-exact.Within(r)))
	}
}

func TestNestsInsideAMigration(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, samples := range []int{200, 3000} {
		var clouds, points errorTally
		for range 3 {
			a, b := newSpecimen(t, migrant(rng, samples), false), newSpecimen(t, migrant(rng, samples), false)
			points.addPoints(t, rng, a, 10)
			truth := testclouds.AllPairs(a.flat, b.flat, pairLimit/4)
			clouds.add(t, pair(t, a.object, b.object, distance.Auto), truth, samples == 200)
		}
		clouds.check(t, betweenClouds)
		points.check(t, againstPoints)
	}
}

func TestPartnersThatAreSmallButNotPoints(t *testing.T) {
	rng, must := rand.New(rand.NewPCG(2, 2)), testclouds.Must(t)
	for _, size := range []float64{1e-3, 0.03, 0.12} {
		var tally errorTally
		for _, shape := range testclouds.Shapes {
			cloud := testclouds.Generate(rng, shape, 2, 250)
			summary, kept, at := cloud.Object(t, false), cloud.Object(t, true), cloud[0]
			shrunk := func(k int, x float64) float64 { return at[k] + size*x }
			small := testclouds.Generate(rng, "gaussian", 2, 120).Map(shrunk)
			tight := must(object.Ellipse(must(object.Point(at...)), size, size/4, 30, 0.5))
			mixed := testclouds.Pool(t, tight, must(object.Gaussian(must(object.Point(at...)), 3)))
			for _, partner := range [][2]object.Object{
				{tight, tight},
				{mixed, mixed},
				{small[:5].Object(t, true), small[:5].Object(t, true)},
				{small.Object(t, true), small.Object(t, true)},
				{small.Object(t, false), small.Object(t, true)},
			} {
				tally.addExact(pair(t, summary, partner[0], distance.Auto), pair(t, kept, partner[1], distance.Exact))
			}
		}
		tally.check(t, againstPoints)
	}
}

func TestVeryUnevenWeights(t *testing.T) {
	rng, must := rand.New(rand.NewPCG(3, 3)), testclouds.Must(t)
	for _, samples := range []int{100, 500, 5000} {
		var tally errorTally
		for _, unevenness := range []float64{1, 3, 10} {
			cloud := testclouds.Generate(rng, "two-lobed", 2, samples)
			builders := [2]object.Builder{1: {KeepSamples: true}}
			for _, sample := range cloud {
				weight := math.Exp(unevenness * rng.NormFloat64())
				err := errors.Join(builders[0].Add(weight, sample...), builders[1].Add(weight, sample...))
				if err != nil {
					t.Fatal(err)
				}
			}
			summary, kept := builders[0].Object(), builders[1].Object()
			for _, sample := range cloud[:8] {
				point := must(object.Point(sample[0]+0.01, sample[1]))
				tally.addExact(pair(t, summary, point, distance.Auto), pair(t, kept, point, distance.Exact))
			}
		}
		tally.check(t, againstPoints)
	}
}

func TestGriddedReadingsCountAtExactlyTheRadius(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	onGrid := func(_ int, x float64) float64 { return math.Round(4 * x) }
	for _, c := range []struct{ dims, samples int }{{1, 700}, {1, 20_000}, {2, 200}, {2, 500}} {
		a := testclouds.Generate(rng, "gaussian", c.dims, c.samples).Map(onGrid)
		others := []testclouds.Cloud{a[:1], a[1:2]}
		if c.dims == 1 {
			others = append(others, testclouds.Generate(rng, "gaussian", 1, 50).Map(onGrid))
		}
		for _, b := range others {
			p := pair(t, a.Object(t, false), b.Object(t, false), distance.Auto)
			truth := testclouds.AllPairs(a, b, pairLimit)
			for r := range 12 {
				if got, want := p.Within(float64(r)), truth.CDF(float64(r*r)); math.Abs(got-want) > 1e-3 {
					t.Errorf("%+v within %d: got %v, want %v", c, r, got, want)
				}
			}
		}
	}
}

func TestASummaryAndAPointDescribeOneDistribution(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	for _, samples := range []int{200, 2000} {
		cloud := testclouds.Generate(rng, "two-lobed", 2, samples)
		p := pair(t, cloud.Object(t, false), cloud[:1].Object(t, false), distance.Auto)
		truth, sum := testclouds.AllPairs(cloud, cloud[:1], pairLimit), 0.0
		for _, s := range truth {
			sum += math.Sqrt(s)
		}
		if want := sum / float64(samples); !near(p.Expected(), want, 2e-3) {
			t.Errorf("the expected distance is %v, want %v", p.Expected(), want)
		}
		for _, prob := range []float64{0.05, 0.5, 0.95} {
			r := p.Radius(prob)
			if p.Within(r) < prob || p.Within(r*0.999) >= prob || math.Abs(truth.CDF(r*r)-prob) > 0.01 {
				t.Errorf("the radius at %v is %v, where the truth is %v", prob, r, truth.CDF(r*r))
			}
		}
		if area := quad.Fixed(p.PDF, 0, p.Quantile(0.9), 500, nil, 0); math.Abs(area-0.9) > 0.03 {
			t.Errorf("the density integrates to %v, want 0.9", area)
		}
	}
}
