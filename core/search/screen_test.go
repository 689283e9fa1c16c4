package search_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/object"
	"example.com/nearish/core/search"
	"example.com/nearish/core/testclouds"
)

// A join of many objects decides most pairs in single precision, and must still agree with each pair alone.
func TestScreenedJoinsEqualTheScan(t *testing.T) {
	const objects, radius = 160, 3
	rng := rand.New(rand.NewPCG(20, 1))
	inPlane := func(kinds int, offset, size float64) func() object.Object {
		return func() object.Object {
			center := []float64{offset + 12*rng.Float64(), 12 * rng.Float64()}
			return testclouds.NewModel(
				t,
				rng,
				testclouds.Kinds[rng.IntN(kinds)],
				center,
				size*math.Exp(rng.NormFloat64()),
			).Object
		}
	}
	for name, next := range map[string]func() object.Object{
		"mixed": inPlane(5, 0, 0.5), "far from the origin": inPlane(4, 1e9, 0.5), "sharp": inPlane(4, 0, 1e-3),
		"ties": func() object.Object { return must(object.Point(float64(rng.IntN(9)), float64(rng.IntN(9)))) },
		"strays in 3-D": func() object.Object {
			center := testclouds.Normal(rng, 3, 2)
			cloud := testclouds.Generate(rng, "strays", 3, 30)
			return cloud.Map(func(k int, x float64) float64 { return x/3 + center[k] }).Object(t, true)
		},
		"the date line": func() object.Object {
			place := must(object.Geo(60+1e-4*rng.Float64(), 179.9999+2e-4*rng.Float64()))
			return must(object.Gaussian(place, rng.Float64()))
		},
	} {
		all := make([]object.Object, objects)
		for i := range all {
			all[i] = next()
		}
		index := must(search.NewIndex(t.Context(), all))
		for _, method := range []distance.Method{distance.Auto, distance.DAGmS} {
			probs := map[[2]int32]float64{}
			for a := range int32(objects) {
				for b := range a {
					probs[[2]int32{a, b}] = must(distance.Between(all[a], all[b], method)).Within(radius)
				}
			}
			for _, p := range []float64{1e-12, 1e-4, 0.03, 0.3, 0.5, 0.69, 0.9, 0.999, 1} {
				found, near := map[[2]int32]bool{}, must(distance.NewCriterion(radius, p, method))
				for _, m := range collect(search.Pairs(t.Context(), index, near, false)) {
					found[[2]int32{max(m.A, m.B), min(m.A, m.B)}] = true
				}
				for pair, prob := range probs {
					if found[pair] != (prob >= p) {
						t.Fatalf("%s, %v at %v: %v and %v have %v", name, method, p, all[pair[0]], all[pair[1]], prob)
					}
				}
			}
		}
	}
}
