package search_test

import (
	"cmp"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/object"
	"example.com/nearish/core/search"
	"example.com/nearish/core/testclouds"
)

// town returns objects of every kind and of very different sizes.
func town(t *testing.T, rng *rand.Rand, dims int) (objects []object.Object) {
	for i := range 60 {
		kind, size := testclouds.Kinds[i%6], math.Exp(1.5*rng.NormFloat64()-1)
		objects = append(objects, testclouds.NewModel(t, rng, kind, testclouds.Normal(rng, dims, 6), size).Object)
	}
	return objects
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func collect[T any](batches iter.Seq2[[]T, error]) (all []T) {
	for batch, err := range batches {
		all = append(all, must(batch, err)...)
	}
	return all
}

// checkSearches sets every search beside a scan of the objects.
func checkSearches(t *testing.T, objects []object.Object, radius, prob float64) {
	t.Helper()
	index := must(search.NewIndex(t.Context(), objects))
	criterion := must(distance.NewCriterion(radius, prob, distance.Auto))
	var wantJoin []search.Match
	for i, q := range objects {
		var wantRange, wantKNN []search.Hit
		for j, other := range objects {
			pair := must(distance.Between(q, other, distance.Auto))
			if within := pair.Within(radius); within >= prob {
				wantRange = append(wantRange, search.Hit{Row: int32(j), Value: within})
				wantJoin = append(wantJoin, search.Match{A: int32(i), B: int32(j), Prob: within})
			}
			if i%20 == 0 {
				wantKNN = append(wantKNN, search.Hit{Row: int32(j), Value: pair.Radius(prob)})
			}
		}
		if got := collect(search.Range(t.Context(), index, q, criterion, true)); !slices.Equal(got, wantRange) {
			t.Fatalf("range of %v: got %v, want %v", q, got, wantRange)
		}
		slices.SortStableFunc(wantKNN, func(a, b search.Hit) int { return cmp.Compare(a.Value, b.Value) })
		k := min(len(wantKNN), 9)
		if got := collect(search.KNN(t.Context(), index, q, k, prob, cmp.Compare)); !slices.Equal(got, wantKNN[:k]) {
			t.Fatalf("nearest to %v: got %v, want %v", q, got, wantKNN[:k])
		}
	}
	byRows := func(a, b search.Match) int { return cmp.Or(cmp.Compare(a.A, b.A), cmp.Compare(a.B, b.B)) }
	got := collect(search.Join(t.Context(), index, index, criterion, true))
	slices.SortFunc(got, byRows)
	if !slices.Equal(got, wantJoin) || len(got) <= len(objects) {
		t.Fatalf("join: got %d matches, want %d and more than %d", len(got), len(wantJoin), len(objects))
	}

	got = collect(search.Pairs(t.Context(), index, criterion, true))
	for i, m := range got {
		got[i].A, got[i].B = min(m.A, m.B), max(m.A, m.B)
	}
	slices.SortFunc(got, byRows)
	wantPairs := slices.DeleteFunc(wantJoin, func(m search.Match) bool { return m.A >= m.B })
	if !slices.Equal(got, wantPairs) {
		t.Fatalf("pairs: got %d, want %d", len(got), len(wantPairs))
	}
}

func TestSearchesEqualScans(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for i, prob := range []float64{0.9, 0.05, 0.5} {
		checkSearches(t, town(t, rng, 1+i), 5, prob)
	}
}

// A fix with a height meets another in space, and one without on the level.
func TestSearchesEqualScansWhereSomeHaveHeights(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	var objects []object.Object
	for i := range 80 {
		height := []float64{20 * rng.NormFloat64()}
		place := must(object.Geo(50+1e-4*rng.NormFloat64(), 1e-4*rng.NormFloat64(), height[:i%2]...))
		objects = append(objects, must(object.Gaussian(place, 3*rng.Float64())))
	}
	checkSearches(t, objects, 10, 0.5)
}

func TestAnIndexIsNotChangedThroughItsObjects(t *testing.T) {
	objects := []object.Object{must(object.Point(1))}
	index := must(search.NewIndex(t.Context(), objects))
	clear(objects)
	clear(index.Objects())
	if index.Objects()[0].IsZero() {
		t.Error("the index lost its object")
	}
}
