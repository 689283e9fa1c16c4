package search_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmv"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/object"
	"example.com/nearish/core/search"
	"example.com/nearish/core/testclouds"
)

func catalogueOf(t *testing.T, objects []object.Object) *search.Catalogue {
	c := new(search.Catalogue)
	for _, o := range objects {
		if err := c.Add(o); err != nil {
			t.Fatal(err)
		}
	}
	return c
}

// surveys make one measurement each. Most errors are about as wide as the gaps between neighbours.
func surveys(t *testing.T, rng *rand.Rand) map[string]func() object.Object {
	wild := func() float64 { return 0.02 * math.Pow(1000, math.Pow(rng.Float64(), 8)) }
	blurred := func(center object.Object, unit float64) object.Object {
		return must(
			object.GaussianCorr(center, []float64{unit * wild(), unit * wild()}, []float64{2*rng.Float64() - 1}),
		)
	}
	grid := func() float64 { return float64(rng.IntN(6)) / 10 }
	scaled := must(object.Scaled(50, 0.001))
	return map[string]func() object.Object{
		"wild errors": func() object.Object { return blurred(must(object.Point(rng.Float64(), rng.Float64())), 1) },
		"unlike axes": func() object.Object {
			return must(
				object.Gaussian(must(object.Point(1e9+1e6*rng.Float64(), 1e-6*rng.Float64())), 1e6*wild(), 1e-6*wild()),
			)
		},
		"singular, with ties": func() object.Object {
			sigmas := []float64{float64(rng.IntN(2)) / 10, float64(rng.IntN(2)) / 10}
			return must(
				object.GaussianCorr(must(object.Point(grid(), grid())), sigmas, []float64{float64(rng.IntN(3) - 1)}),
			)
		},
		"a crowd": func() object.Object {
			center := must(object.Point(testclouds.Normal(rng, 2, 0.01)...))
			return must(object.GaussianCorr(center, []float64{0.1 + wild(), 0.1 + wild()}, []float64{rng.Float64()}))
		},
		"a line": func() object.Object { return must(object.Gaussian(must(object.Point(30*rng.Float64())), wild())) },
		"every kind": func() object.Object {
			kind := testclouds.Kinds[rng.IntN(6)]
			return testclouds.NewModel(t, rng, kind, testclouds.Normal(rng, 3, 1), 5*wild()).Object
		},
		"12-D": func() object.Object {
			return must(object.Gaussian(must(object.Point(testclouds.Normal(rng, 12, 0.03)...)), wild()))
		},
		"scaled": func() object.Object { return blurred(must(scaled.Point(rng.Float64(), rng.Float64())), 1) },
		"a pole": func() object.Object {
			return blurred(must(object.Sky(360*rng.Float64(), 90-rng.Float64()/3600)), 1)
		},
		"the whole sky": func() object.Object {
			return blurred(must(object.Sky(360*rng.Float64(), 180*rng.Float64()-90)), 2e5)
		},
		"the date line, some with heights": func() object.Object {
			lat, lon := 70+1e-3*rng.Float64(), 179.999+2e-3*rng.Float64()
			if rng.IntN(2) == 0 {
				return blurred(must(object.Geo(lat, lon)), 100)
			}
			return must(
				object.Gaussian(must(object.Geo(lat, lon, 9000+20*rng.Float64())), 100*wild(), 100*wild(), 100*wild()),
			)
		},
	}
}

func likeliestFirst(x, y search.Counterpart) int {
	return cmp.Or(cmp.Compare(y.LogLikelihood, x.LogLikelihood), cmp.Compare(x.A, y.A), cmp.Compare(x.B, y.B))
}

func TestCrossMatchEqualsTheScan(t *testing.T) {
	rng := rand.New(rand.NewPCG(18, 7))
	for name, measure := range surveys(t, rng) {
		left, right := make([]object.Object, 150), make([]object.Object, 600)
		for _, side := range [][]object.Object{left, right} {
			for i := range side {
				side[i] = measure()
			}
		}
		a, b := catalogueOf(t, left), catalogueOf(t, right)
		match := func(sigmas float64, keep search.Keep) []search.Counterpart {
			return slices.SortedFunc(
				slices.Values(collect(search.CrossMatch(t.Context(), a, b, sigmas, keep))),
				likeliestFirst,
			)
		}
		everything := match(math.Inf(1), search.KeepAll)
		if len(everything) != len(left)*len(right) {
			t.Fatalf("%s: %d pairs at any distance", name, len(everything))
		}
		for _, pair := range everything {
			if want := must(distance.Mahalanobis(left[pair.A], right[pair.B])); pair.Sigmas != want {
				t.Fatalf("%s: %+v, want %v σ", name, pair, want)
			}
		}
		for _, sigmas := range []float64{0, 1, 3.44, everything[100].Sigmas} {
			for keep, want := range scanned(everything, sigmas) {
				if got := match(sigmas, keep); !slices.Equal(got, want) || len(want) == 0 && sigmas > 3 {
					t.Errorf("%s, %v σ, mode %d: %d pairs, want %d", name, sigmas, keep, len(got), len(want))
				}
			}
		}
	}
}

// scanned works out each mode from all the pairs, the likeliest first.
func scanned(pairs []search.Counterpart, sigmas float64) map[search.Keep][]search.Counterpart {
	var all, best, unique []search.Counterpart
	seen, takenA, takenB := map[int32]bool{}, map[int32]bool{}, map[int32]bool{}
	for _, pair := range pairs {
		if pair.Sigmas > sigmas {
			continue
		}
		all = append(all, pair)
		if !seen[pair.A] {
			best, seen[pair.A] = append(best, pair), true
		}
		if !takenA[pair.A] && !takenB[pair.B] {
			unique, takenA[pair.A], takenB[pair.B] = append(unique, pair), true, true
		}
	}
	return map[search.Keep][]search.Counterpart{search.KeepAll: all, search.KeepBest: best, search.KeepUnique: unique}
}

func TestLikelihoodIsTheNormalDensity(t *testing.T) {
	rng := rand.New(rand.NewPCG(18, 8))
	for _, dims := range []int{1, 2, 5, 64} {
		a := testclouds.NewModel(t, rng, "gaussian", testclouds.Normal(rng, dims, 1), 2).Object
		b := testclouds.NewModel(t, rng, "cloud", testclouds.Normal(rng, dims, 1), 3).Object
		var sum mat.SymDense
		sum.AddSym(
			mat.NewSymDense(dims, slices.Concat(a.Covariance()...)),
			mat.NewSymDense(dims, slices.Concat(b.Covariance()...)),
		)
		normal, _ := distmv.NewNormal(a.Center(), &sum, nil)
		left, right := catalogueOf(t, []object.Object{a}), catalogueOf(t, []object.Object{b})
		got := collect(search.CrossMatch(t.Context(), left, right, 1e9, search.KeepAll))[0].LogLikelihood
		if want := normal.LogProb(b.Center()); math.Abs(got-want) > 1e-9 {
			t.Errorf("%d-D: its logarithm is %v, want %v", dims, got, want)
		}
	}
}

// χ² with two degrees of freedom exceeds 3.44² with the probability exp(−3.44²/2), which is 0.27%.
func TestCrossMatchFindsTheShareThatItsSigmasPromise(t *testing.T) {
	const stars = 40_000
	rng := rand.New(rand.NewPCG(18, 9))
	var sides [2]search.Catalogue
	for range stars {
		ra, dec := 4*rng.Float64()-2, 60+4*rng.Float64()
		for i := range sides {
			sigma := math.Exp(rng.NormFloat64() - 1)
			east, north := sigma*rng.NormFloat64()/3600, sigma*rng.NormFloat64()/3600
			seen := must(object.Sky(ra+east/math.Cos(dec*math.Pi/180), dec+north))
			_ = sides[i].Add(must(object.Gaussian(seen, sigma)))
		}
	}
	found := collect(search.CrossMatch(t.Context(), &sides[0], &sides[1], 3.44, search.KeepAll))
	missed := stars - len(slices.DeleteFunc(found, func(pair search.Counterpart) bool { return pair.A != pair.B }))
	if want := stars * math.Exp(-3.44*3.44/2); math.Abs(float64(missed)-want) > 3*math.Sqrt(want) {
		t.Errorf("missed %d true matches, want about %.0f", missed, want)
	}
}
