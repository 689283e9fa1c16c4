package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/nearish/core/internal/moments"
)

var testDims = []int{1, 2, 3, 4, 7, 32, 64}

func randomValues(rng *rand.Rand, n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = rng.NormFloat64()
	}
	return values
}

func randomWeights(rng *rand.Rand, n int) []float64 {
	weights := make([]float64, n)
	for i := range weights {
		weights[i] = float64(1 + rng.IntN(5))
	}
	return weights
}

// randomBlock has parts of one to five samples, so some have no spread.
func randomBlock(rng *rand.Rand, dims, parts int, scale float64) *Block {
	var list moments.List
	list.Reset(dims, parts)
	for i := range parts {
		n := 1 + rng.IntN(5)
		list.At(i).SetSamples(randomValues(rng, n*dims), randomWeights(rng, n), []int32{0, 1, 2, 3, 4}[:n], randomValues(rng, dims))
		list.At(i).SetWeight(1 / float64(parts))
		list.At(i).Rescale(scale)
	}
	blocks := []Block{{Origin: randomValues(rng, dims), Unit: UnitOf(list), Parts: parts, Data: make([]float32, BlockLen(dims))}}
	Pack(blocks, list)
	return &blocks[0]
}

func TestPartsMatchesItsTwinAndNeverDecreases(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, dims := range testDims {
		for range 12 {
			a := randomBlock(rng, dims, 1+rng.IntN(Lanes), 1)
			b := randomBlock(rng, dims, 1+rng.IntN(Lanes), math.Pow(10, -3*rng.Float64()))
			for _, share := range []float64{0, 0.5, 2, 4, 8, 1e30} {
				limit := share * float64(dims)
				got, want := Parts(a, b, limit), PartsPrecise(a, b, limit)
				if !(math.Abs(got-want) <= 2e-5) {
					t.Fatalf("%d-D at %v: got %v, twin %v", dims, limit, got, want)
				}
				for step := range 20 {
					next := Parts(a, b, limit*(1+3e-8*float64(step)))
					if next < got {
						t.Fatalf("%d-D near %v: falls from %v to %v", dims, limit, got, next)
					}
					got = next
				}
			}
		}
	}
}

func randomSamples(rng *rand.Rand, dims, n int) *Samples {
	stride := n + rng.IntN(3)
	coords := randomValues(rng, (dims-1)*stride+n)
	for i, x := range coords {
		coords[i] = math.Round(3*x) / 10 // a grid, for ties
	}
	return &Samples{coords, randomWeights(rng, n), stride}
}

func TestCountMatchesItsTwinEvenAtTies(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for _, dims := range testDims {
		for n := 1; n < 50; n++ {
			a, b := randomSamples(rng, dims, n), randomSamples(rng, dims, 1+rng.IntN(40))
			limit := Squared(a, 0, b, 0, dims)
			inside, outside := Count(a, b, dims, limit)
			if wantInside, wantOutside := countPortable(a, b, dims, limit); inside != wantInside || outside != wantOutside {
				t.Fatalf("%d-D, %d samples: got %v and %v, twin %v and %v", dims, n, inside, outside, wantInside, wantOutside)
			}
		}
	}
}

func TestColumnsMatchTheirTwins(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for _, dims := range testDims {
		for rows := 1; rows < 40; rows++ {
			columns := Columns{randomValues(rng, dims*(rows+1)-1), rows + 1}
			weights, normal := randomWeights(rng, rows), randomValues(rng, dims)
			got, want := make([]float64, rows+Spare), make([]float64, rows)
			columns.Select(got, weights, normal, 0.1)
			if columns.selectPortable(want, weights, normal, 0.1); !slices.Equal(got[:rows], want) {
				t.Fatalf("Select: got %v, twin %v", got, want)
			}
			sums, wantSums := make([]PowerSums, dims), make([]PowerSums, dims)
			total, wantTotal := columns.Sum(sums, weights), columns.sumPortable(wantSums, weights)
			near := func(a, b PowerSums) bool { return math.Abs(a.First-b.First)+math.Abs(a.Second-b.Second) < 1e-12 }
			if total != wantTotal || !slices.EqualFunc(sums, wantSums, near) {
				t.Fatalf("Sum: got %v and %v, twin %v and %v", total, sums, wantTotal, wantSums)
			}
		}
	}
}

func BenchmarkKernels(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, dims := range []int{2, 3, 8} {
		x, y := randomBlock(rng, dims, Lanes, 1), randomBlock(rng, dims, Lanes, 1)
		b.Run(fmt.Sprintf("parts/%d-D", dims), func(b *testing.B) {
			for b.Loop() {
				Parts(x, y, 4)
			}
		})
		u, v := randomSamples(rng, dims, 200), randomSamples(rng, dims, 200)
		b.Run(fmt.Sprintf("count/%d-D", dims), func(b *testing.B) {
			for b.Loop() {
				Count(u, v, dims, 4)
			}
		})
	}
}
