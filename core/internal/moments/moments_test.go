package moments

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/stat"
)

// skewed returns weighted samples whose third moments are far from 0.
func skewed(rng *rand.Rand, dims, n int) (coords, weights []float64, all []int32) {
	for i := range n {
		for range dims {
			coords = append(coords, rng.ExpFloat64()+float64(i%3))
		}
		weights, all = append(weights, rng.ExpFloat64()), append(all, int32(i))
	}
	return coords, weights, all
}

func TestMergingEqualsSummarisingTogether(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, dims := range []int{1, 2, 5} {
		coords, weights, all := skewed(rng, dims, 40)
		whole, first, rest := New(dims), New(dims), New(dims)
		whole.SetSamples(coords, weights, all, Origin(dims))
		first.SetSamples(coords, weights, all[:7], Origin(dims))
		rest.SetSamples(coords, weights, all[7:], Origin(dims))
		first.Merge(rest)
		if !floats.EqualApprox(first.Values, whole.Values, 1e-12) {
			t.Errorf("got %v, want %v", first.Values, whole.Values)
		}
	}
}

func TestTheGapIsThatOfAllPairs(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for _, dims := range []int{1, 2, 5} {
		coords, weights, all := skewed(rng, dims, 30)
		var squares, products []float64
		for i := range 10 {
			for j := 10; j < 30; j++ {
				length := floats.Distance(coords[i*dims:][:dims], coords[j*dims:][:dims], 2)
				squares, products = append(squares, length*length), append(products, weights[i]*weights[j])
			}
		}
		a, b := New(dims), New(dims)
		a.SetSamples(coords, weights, all[:10], Origin(dims))
		b.SetSamples(coords, weights, all[10:], Origin(dims))
		mean, variance := stat.PopMeanVariance(squares, products)
		gap := Between(a, b)
		if !scalar.EqualWithinRel(gap.Mean(), mean, 1e-12) || !scalar.EqualWithinRel(gap.Variance, variance, 1e-12) {
			t.Errorf("%d-D: got %+v, want %v and %v", dims, gap, mean, variance)
		}
	}
}
