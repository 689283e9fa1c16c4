package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/nearish/core/internal/block"
	"example.com/nearish/core/internal/moments"
)

// needVectors skips a comparison that could not fail.
func needVectors(t *testing.T) {
	t.Helper()
	if fastest.name == portable.name {
		t.Skip("no vector kernels in this build or on this processor: the twin would be compared with itself")
	}
}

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
func randomBlock(rng *rand.Rand, dims, parts int, scale float64) *block.Block {
	var list moments.List
	list.Reset(dims, parts)
	for i := range parts {
		n := 1 + rng.IntN(5)
		coords, weights := randomValues(rng, n*dims), randomWeights(rng, n)
		list.At(i).SetSamples(coords, weights, []int32{0, 1, 2, 3, 4}[:n], randomValues(rng, dims))
		list.At(i).SetWeight(1 / float64(parts))
		list.At(i).Rescale(scale)
	}
	blocks := block.Append(nil, randomValues(rng, dims), block.UnitOf(list), parts, make([]float32, block.Len(dims)))
	block.Pack(blocks, list)
	return &blocks[0]
}

// eachBlockPair calls check with random blocks, at limits from 0 to far beyond them.
func eachBlockPair(check func(a, b *block.Block, limit float64)) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, dims := range testDims {
		for range 12 {
			a := randomBlock(rng, dims, 1+rng.IntN(block.Size), 1)
			b := randomBlock(rng, dims, 1+rng.IntN(block.Size), math.Pow(10, -3*rng.Float64()))
			for _, share := range []float64{0, 0.5, 2, 4, 8, 1e30} {
				check(a, b, share*float64(dims))
			}
		}
	}
}

func TestPartsMatchesItsTwin(t *testing.T) {
	needVectors(t)
	eachBlockPair(func(a, b *block.Block, limit float64) {
		got, want := Parts(a, b, limit), PartsPrecise(a, b, limit)
		if !(math.Abs(got-want) <= 2e-5) {
			t.Fatalf("%d-D at %v: got %v, twin %v", len(a.Origin), limit, got, want)
		}
	})
}

func TestPartsNeverDecreases(t *testing.T) {
	eachBlockPair(func(a, b *block.Block, limit float64) {
		before := 0.0
		for step := range 20 {
			next := Parts(a, b, limit*(1+3e-8*float64(step)))
			if !(next >= before) {
				t.Fatalf("%d-D near %v: falls from %v to %v", len(a.Origin), limit, before, next)
			}
			before = next
		}
	})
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
	needVectors(t)
	rng := rand.New(rand.NewPCG(2, 2))
	for _, dims := range testDims {
		for n := 1; n < 50; n++ {
			a, b := randomSamples(rng, dims, n), randomSamples(rng, dims, 1+rng.IntN(40))
			limit := Squared(a, 0, b, 0, dims)
			inside, outside := Count(a, b, dims, limit)
			wantInside, wantOutside := countPortable(*a, *b, dims, limit)
			if inside != wantInside || outside != wantOutside {
				t.Fatalf("%d-D, %d samples: got %v and %v, twin %v and %v",
					dims, n, inside, outside, wantInside, wantOutside)
			}
		}
	}
}

func TestColumnsMatchTheirTwins(t *testing.T) {
	needVectors(t)
	rng := rand.New(rand.NewPCG(3, 3))
	for _, dims := range testDims {
		for rows := 1; rows < 40; rows++ {
			columns := Columns{randomValues(rng, dims*(rows+1)-1), rows + 1}
			weights, normal := randomWeights(rng, rows), randomValues(rng, dims)
			got, want := make([]float64, rows+Spare), make([]float64, rows)
			columns.Select(got, weights, normal, 0.1)
			columns.selectPortable(want, weights, normal, 0.1)
			if !slices.Equal(got[:rows], want) {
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

func TestRangeAndPositivesMatchTheirTwins(t *testing.T) {
	needVectors(t)
	rng := rand.New(rand.NewPCG(4, 4))
	for n := range 200 {
		values := randomValues(rng, n+Spare)[:n]
		for i := 0; i < n; i += 5 {
			values[i] = 0
		}
		low, high := Range(values)
		if wantLow, wantHigh := rangePortable(values); low != wantLow || high != wantHigh {
			t.Fatalf("Range of %d: got %v to %v, twin %v to %v", n, low, high, wantLow, wantHigh)
		}
		got, want := slices.Repeat([]uint64{math.MaxUint64}, 4), make([]uint64, 4)
		Positives(got, values)
		positivesPortable(want, values)
		if !slices.Equal(got, want) {
			t.Fatalf("Positives of %d: got %x, twin %x", n, got, want)
		}
	}
}

func BenchmarkKernels(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, dims := range []int{2, 3, 8} {
		x, y := randomBlock(rng, dims, block.Size, 1), randomBlock(rng, dims, block.Size, 1)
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
