package mining_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/nearish/core/mining"
	"example.com/nearish/core/object"
	"example.com/nearish/core/search"
	"example.com/nearish/core/testclouds"
)

// outlierProbs returns those of every row.
func outlierProbs(t *testing.T, objects []object.Object, radius float64, k int) (probs []float64) {
	index, err := search.NewIndex(t.Context(), objects)
	if err != nil {
		t.Fatal(err)
	}
	for batch, err := range mining.OutlierProbs(t.Context(), index, radius, k) {
		if err != nil {
			t.Fatal(err)
		}
		for _, o := range batch {
			probs = append(probs, o.Prob)
		}
	}
	return probs
}

// fewerAmong sums over every sample of a cloud, and counts every sample of the others.
func fewerAmong(clouds []testclouds.Cloud, row int, radius float64, k int) (mean float64) {
	for _, position := range clouds[row] {
		counts := make([]float64, k)
		counts[0] = 1
		for other, cloud := range clouds {
			p := 0.0
			for _, sample := range cloud {
				if other != row && testclouds.Squared(position, sample) <= radius*radius {
					p += 1 / float64(len(cloud))
				}
			}
			for i := k - 1; i > 0; i-- {
				counts[i] += p * (counts[i-1] - counts[i])
			}
			counts[0] *= 1 - p
		}
		for _, count := range counts {
			mean += count / float64(len(clouds[row]))
		}
	}
	return mean
}

func TestOutliersAmongSummariesMatchTheirSamples(t *testing.T) {
	const radius, k = 10, 6
	rng := rand.New(rand.NewPCG(4, 4))
	clouds, objects := make([]testclouds.Cloud, 90), make([]object.Object, 90)
	for i := range clouds {
		center, size := testclouds.Normal(rng, 2, 12), math.Exp(rng.NormFloat64())
		place := func(axis int, x float64) float64 { return center[axis] + size*x }
		clouds[i] = testclouds.Generate(rng, testclouds.Shapes[i%len(testclouds.Shapes)], 2, 100).Map(place)
		objects[i] = clouds[i].Object(t, false)
	}
	var sure, doubtful int
	for row, got := range outlierProbs(t, objects, radius, k) {
		want := fewerAmong(clouds, row, radius, k)
		if math.Abs(got-want) > 0.015 || got == 0 && want > 0.002 {
			t.Errorf("row %d has %.4f; want %.4f", row, got, want)
		}
		if got == 0 {
			sure++
		} else if got < 0.99 {
			doubtful++
		}
	}
	if sure < 10 || doubtful < 10 {
		t.Errorf("%d are sure and %d doubtful; want both sorts tried", sure, doubtful)
	}
}

func TestOutliersAmongVeryManySamplesMatchTheirGaussians(t *testing.T) {
	const radius, k = 4, 2
	rng, must := rand.New(rand.NewPCG(6, 6)), testclouds.Must(t)
	var kept, gaussians []object.Object
	for range 8 {
		center, cloud := testclouds.Normal(rng, 2, 3), make(testclouds.Cloud, 20_000)
		for i := range cloud {
			cloud[i] = []float64{center[0] + rng.NormFloat64(), center[1] + rng.NormFloat64()}
		}
		kept = append(kept, cloud.Object(t, true))
		gaussians = append(gaussians, must(object.Gaussian(must(object.Point(center...)), 1)))
	}
	got, want := outlierProbs(t, kept, radius, k), outlierProbs(t, gaussians, radius, k)
	if !floats.EqualApprox(got, want, 0.015) || floats.Sum(want) < 1 || floats.Sum(want) > 7 {
		t.Errorf("got %.3f, want %.3f", got, want)
	}
}

// All the neighbours are lost at once, and only at the edge of the object.
func TestAnObjectAtTheRimOfAClumpIsAloneWhenItLeaves(t *testing.T) {
	const radius = 100
	must := testclouds.Must(t)
	for _, sigmas := range []float64{0, 1, 1.6, 2.1, 2.3} {
		for _, angle := range []float64{0, 0.7, 1, 2, 3, 4, 5.5} {
			away := radius - sigmas
			objects := []object.Object{must(object.Gaussian(must(object.Point(0, 0)), 1))}
			for range 20 {
				objects = append(objects, must(object.Point(away*math.Cos(angle), away*math.Sin(angle))))
			}
			// The rim is all but straight.
			got, want := outlierProbs(t, objects, radius, 10)[0], distuv.UnitNormal.Survival(sigmas)
			if math.Abs(got-want) > 0.01 {
				t.Errorf("%v σ inside, at %v: got %.4f, want %.4f", sigmas, angle, got, want)
			}
		}
	}
}
