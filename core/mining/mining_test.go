package mining_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/nearish/core/mining"
	"example.com/nearish/core/object"
	"example.com/nearish/core/search"
	"example.com/nearish/core/testclouds"
)

// A town is objects of every kind, and a wide q among them.
type town struct {
	models []testclouds.Model // q comes last
	index  *search.Index
}

func newTown(t *testing.T, rng *rand.Rand, dims int, qKind string) town {
	var models []testclouds.Model
	var objects []object.Object
	for i := range 16 {
		kind := testclouds.Kinds[i%len(testclouds.Kinds)]
		model := testclouds.NewModel(t, rng, kind, testclouds.Normal(rng, dims, 2), math.Exp(rng.NormFloat64()-1))
		models, objects = append(models, model), append(objects, model.Object)
	}
	index, err := search.NewIndex(t.Context(), objects)
	if err != nil {
		t.Fatal(err)
	}
	return town{append(models, testclouds.NewModel(t, rng, qKind, make([]float64, dims), 1)), index}
}

const worlds = 25_000

// simulate returns how often each object is nearest to q, how many neighbours it
// has, and how often it has fewer than k.
func (w town) simulate(rng *rand.Rand, r float64, k int) (nearest, neighbors, alone []float64) {
	n := len(w.models) - 1
	nearest, neighbors, alone = make([]float64, n), make([]float64, n), make([]float64, n)
	positions, fromQ := make([][]float64, n+1), make([]float64, n)
	for range worlds {
		for i, model := range w.models {
			positions[i] = model.Draw(rng)
		}
		for i, own := range positions[:n] {
			count := -1
			for _, other := range positions[:n] {
				if testclouds.Squared(own, other) <= r*r {
					count++
				}
			}
			neighbors[i] += float64(count) / worlds
			if count < k {
				alone[i] += 1.0 / worlds
			}
			fromQ[i] = testclouds.Squared(own, positions[n])
		}
		nearest[slices.Index(fromQ, slices.Min(fromQ))] += 1.0 / worlds
	}
	return nearest, neighbors, alone
}

func TestNearestAndOutliersAgreeWithSimulation(t *testing.T) {
	for i, kind := range testclouds.Kinds {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			rng, dims, k := rand.New(rand.NewPCG(1, uint64(i))), []int{2, 1, 3, 2, 6}[i%5], 1+i%4
			w, r := newTown(t, rng, dims, kind), 0.5+0.9*float64(dims)
			nearest, neighbors, alone := w.simulate(rng, r, k)

			hits, err := mining.Nearest(t.Context(), w.index, w.models[len(nearest)].Object)
			total := 0.0
			for _, hit := range hits {
				nearest[hit.Row], total = nearest[hit.Row]-hit.Value, total+hit.Value
			}
			worst := max(slices.Max(nearest), -slices.Min(nearest))
			if t.Logf("nearest: worst %.4f", worst); err != nil || worst > 0.02 || math.Abs(total-1) > 1e-12 {
				t.Errorf("the errors are %.3f, the total %v: %v", nearest, total, err)
			}

			worst, rows := 0.0, 0
			for batch, err := range mining.Outliers(t.Context(), w.index, r, k, true) {
				for _, o := range batch {
					worst, rows = max(worst, math.Abs(o.Prob-alone[o.Row])), rows+1
					if err != nil || math.Abs(o.Neighbors-neighbors[o.Row]) > 0.1 {
						t.Errorf("got %+v, %v; want %v neighbours", o, err, neighbors[o.Row])
					}
				}
			}
			if t.Logf("outliers: worst %.4f", worst); worst > 0.02 || rows != len(alone) {
				t.Errorf("%d rows; want %d, within 0.02", rows, len(alone))
			}
		})
	}
}

func TestKMeansFindsSeparateClumps(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	const clumps = 7
	var objects []object.Object
	var samples [clumps]testclouds.Cloud
	for i := range 700 {
		toClump := func(k int, x float64) float64 { return x + 1e3*float64(i%clumps*k) }
		cloud := testclouds.Generate(rng, "gaussian", 2, 5).Map(toClump)
		objects, samples[i%clumps] = append(objects, cloud.Object(t, false)), append(samples[i%clumps], cloud...)
	}
	assignments, err := mining.KMeans(t.Context(), objects, clumps, 1)
	if err != nil {
		t.Fatal(err)
	}
	var means [clumps]float64
	for i, a := range assignments {
		means[i%clumps] += a.Mean / 100
		if int(a.Cluster) != 1+i%clumps {
			t.Fatalf("object %d is in cluster %d", i, a.Cluster)
		}
	}
	for i, mean := range means {
		if spread := samples[i].Object(t, true).Spread(); math.Abs(mean-spread*spread) > 1e-9 {
			t.Errorf("cluster %d has the mean %v, and its samples the variance %v", i+1, mean, spread*spread)
		}
	}
	few, err := mining.KMeans(t.Context(), slices.Repeat(objects[:2], 3), 99, 1)
	if err != nil || few[4].Cluster != 1 || few[5].Cluster != 2 {
		t.Errorf("with more clusters than objects: got %v, %v", few, err)
	}
}

func TestKMeansEndsWithEveryObjectAtItsNearestCentre(t *testing.T) {
	rng, must := rand.New(rand.NewPCG(3, 3)), testclouds.Must(t)
	var objects []object.Object
	for range 2000 {
		objects = append(objects, must(object.Point(rng.Float64(), rng.Float64())))
	}
	assignments, err := mining.KMeans(t.Context(), objects, 20, 1)
	if err != nil {
		t.Fatal(err)
	}
	members := make([][]object.Object, 20)
	for _, a := range assignments {
		members[a.Cluster-1] = append(members[a.Cluster-1], objects[a.Row])
	}
	for _, cluster := range members {
		center := testclouds.Pool(t, cluster...).Center()
		for _, a := range assignments {
			if other := testclouds.Squared(objects[a.Row].Center(), center); other < a.Mean-1e-12 {
				t.Fatalf("%+v is only %v from another centre", a, other)
			}
		}
	}
}

func TestKMeansForgetsADistantObjectThatHasLeftACluster(t *testing.T) {
	must := testclouds.Must(t)
	// A start at the near ones and at 2.1e18 first puts 1e18 with the near ones.
	var objects []object.Object
	for _, x := range []float64{1, 2, 3, 4, 5, 6, 7, 1e18, 1.2e18, 1.2e18, 2.1e18} {
		objects = append(objects, must(object.Point(x)))
	}
	for seed := range uint64(50) {
		assignments, err := mining.KMeans(t.Context(), objects, 2, seed)
		if err != nil {
			t.Fatal(err)
		}
		if got := assignments[0].Mean; math.Abs(got-9) > 1e-9 {
			t.Fatalf("seed %d: 1 is %v from its centre, squared; want (4 - 1)²", seed, got)
		}
	}
}
