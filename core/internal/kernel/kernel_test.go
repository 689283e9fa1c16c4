package kernel

import (
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/nearish/core/internal/block"
	"example.com/nearish/core/internal/fit"
	"example.com/nearish/core/internal/moments"
)

// eachVectorSet runs a test on each instruction set that this processor has.
func eachVectorSet(t *testing.T, test func(t *testing.T)) {
	defer func(usual instructionSet) { chosen = usual }(chosen)
	for _, chosen = range available() {
		t.Run([]string{portable: "portable", avx2: "AVX2", avx512: "AVX-512", neon: "NEON"}[chosen], test)
	}
}

// byTwin returns what the portable kernels give.
func byTwin[T any](f func() T) T {
	defer func(usual instructionSet) { chosen = usual }(chosen)
	chosen = portable
	return f()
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
		for range 4 {
			a := randomBlock(rng, dims, 1+rng.IntN(block.Size), 1)
			b := randomBlock(rng, dims, 1+rng.IntN(block.Size), math.Pow(10, -3*rng.Float64()))
			for _, share := range []float64{0, 0.5, 2, 4, 8, 1e30} {
				check(a, b, share*float64(dims))
			}
		}
	}
}

func gapsOf(a, b *block.Block) *Gaps {
	g := new(Gaps)
	if !g.Set(a, b) && !g.Set(b, a) {
		panic("the blocks do not suit single precision")
	}
	return g
}

func mixtureOf(a, b *block.Block) *Mixture {
	m := new(Mixture)
	g := gapsOf(a, b)
	m.Set(g, g.a, g.b)
	return m
}

func TestPartsMatchDoublePrecision(t *testing.T) {
	eachVectorSet(t, func(t *testing.T) {
		eachBlockPair(func(a, b *block.Block, limit float64) {
			below := func() float64 { return mixtureOf(a, b).Below(math.Cbrt(limit)) }
			got, want := below(), PartsPrecise(a, b, limit)
			if !(math.Abs(got-want) <= 1e-5 && math.Abs(got-byTwin(below)) <= 1e-5) {
				t.Fatalf("%d-D at %v: got %v, twin %v, want %v", len(a.Origin), limit, got, byTwin(below), want)
			}
			got = gapsOf(a, b).MeanRoot()
			want = SumParts(a, b, func(gap moments.Gap) float64 { return MeanRootOf(gap.Mean(), gap.Variance) })
			if !(math.Abs(got/want-1) <= 1e-5) {
				t.Fatalf("%d-D: the mean root is %v, want %v", len(a.Origin), got, want)
			}
		})
	})
}

func TestAMixtureNeverDecreases(t *testing.T) {
	eachVectorSet(t, func(t *testing.T) {
		eachBlockPair(func(a, b *block.Block, limit float64) {
			m, before := mixtureOf(a, b), 0.0
			for step := range 20 {
				next := m.Below(math.Cbrt(limit * (1 + 1e-7*float64(step))))
				if !(next >= before) {
					t.Fatalf("%d-D near %v: falls from %v to %v", len(a.Origin), limit, before, next)
				}
				before = next
			}
		})
	})
}

// That the verdicts are right is tested with the joins. Here they may differ only where rounding tips one.
func TestScreensMatchTheirTwins(t *testing.T) {
	eachVectorSet(t, func(t *testing.T) {
		rng, differ, decided := rand.New(rand.NewPCG(5, 5)), 0, 0
		for range 600 {
			dims, p := testDims[rng.IntN(4)], rng.Float64()
			a, b := randomBlock(rng, dims, 1+rng.IntN(block.Size), 1), randomBlock(rng, dims, block.Size, 1)
			a.Origin, b.Unit = b.Origin, a.Unit
			shrink := 1e-6 * rng.Float64()
			for _, x := range []*block.Block{a, b} {
				for i, part := 0, moments.New(dims); i < x.Parts; i++ {
					x.Unpack(i, part)
					part.Rescale(shrink / x.Unit)
					x.Put(i, part)
				}
			}
			for _, screen := range []Screen{ScreenByBounds(p), ScreenByGamma(p, fit.QuantileCurveAt(p))} {
				judge := func() (verdicts [block.Size]Verdict) {
					screen.Judge(gapsOf(a, b), &verdicts)
					return verdicts
				}
				got := judge()
				for i, want := range byTwin(judge) {
					differ += bits.OnesCount16(got[i].Beyond^want.Beyond) + bits.OnesCount16(got[i].Within^want.Within)
					decided += min(bits.OnesCount16(want.Beyond), bits.OnesCount16(want.Within))
				}
			}
		}
		if differ > 3 || decided < 2000 {
			t.Errorf("%d verdicts differ, and %d of each sort were given", differ, decided)
		}
	})
}

func TestBallsMatchTheirTwin(t *testing.T) {
	eachVectorSet(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(6, 6))
		for _, dims := range testDims {
			balls := Balls{dims, make([]float32, 5*(2+dims)), make([]float32, 3*block.Size*(2+dims))}
			for _, values := range [][]float32{balls.Few, balls.Many} {
				for i := range values {
					values[i] = rng.Float32() * float32(min(rng.IntN(5), 1))
				}
			}
			for _, share := range []float32{0.01, 0.3, 1, 1e9} {
				within := func() float64 { return balls.Within(share * float32(dims)) }
				if got, want := within(), byTwin(within); !(math.Abs(got-want) <= 1e-5*(1+want)) {
					t.Fatalf("%d-D: got %v, twin %v", dims, got, want)
				}
			}
		}
	})
}

func randomSamples(rng *rand.Rand, dims, n int) *Samples {
	stride := n + rng.IntN(3)
	coords := randomValues(rng, (dims-1)*stride+n)
	for i, x := range coords {
		coords[i] = math.Round(3*x) / 10 // a grid, for ties
	}
	if rng.IntN(3) > 0 {
		return &Samples{coords, slices.Repeat([]float64{1}, n), stride, true}
	}
	return &Samples{coords, randomWeights(rng, n), stride, false}
}

func TestCountsMatchAPlainLoopEvenAtTies(t *testing.T) {
	eachVectorSet(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(2, 2))
		for _, dims := range testDims {
			for n := 1; n < 75; n += 1 + n/8 {
				a, b := randomSamples(rng, dims, n), randomSamples(rng, dims, 1+rng.IntN(40))
				limit, want, distances := Squared(a, 0, b, 0, dims), Tally{Above: math.Inf(1)}, 0.0
				for i, x := range a.Weights {
					for j, y := range b.Weights {
						square := Squared(a, i, b, j, dims)
						distances += x * y * math.Sqrt(square)
						if square <= limit {
							want.Inside += x * y
						} else {
							want.Outside, want.Above = want.Outside+x*y, min(want.Above, square)
						}
					}
				}
				for _, got := range []Tally{Count(a, b, dims, limit), Bracket(a, b, dims, limit)} {
					if got.Inside != want.Inside || got.Outside != want.Outside {
						t.Fatalf("%d-D, %d samples: got %v, want %v", dims, n, got, want)
					}
				}
				if got := Bracket(
					a,
					b,
					dims,
					limit,
				); got.Below != limit || got.Above <= limit ||
					got.Above > want.Above {
					t.Fatalf("%d-D, %d samples: got %v at %v, want %v", dims, n, got, limit, want)
				}
				if got := SumDistances(a, b, dims); math.Abs(got-distances) > 1e-12*distances {
					t.Fatalf("%d-D, %d samples: the distances add up to %v, want %v", dims, n, got, distances)
				}
			}
		}
	})
}

func TestColumnsMatchTheirTwins(t *testing.T) {
	eachVectorSet(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(3, 3))
		for _, dims := range testDims {
			for rows := range 40 {
				columns := Columns{randomValues(rng, dims*(rows+1)-1), rows + 1}
				weights, normal := randomWeights(rng, rows), randomValues(rng, dims)
				work := func() []float64 {
					selected, sums := make([]float64, rows+Spare), make([]PowerSums, dims)
					columns.Select(selected, weights, normal, 0.1)
					all := slices.Concat(selected[:rows], []float64{columns.Sum(sums, weights)})
					for _, sum := range sums {
						all = append(all, sum.First, sum.Second)
					}
					return all
				}
				if got, want := work(), byTwin(work); !floats.EqualApprox(got, want, 1e-12) {
					t.Fatalf("got %v, twin %v", got, want)
				}
			}
		}
	})
}

func TestRangeAndPositivesMatchTheirTwins(t *testing.T) {
	eachVectorSet(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(4, 4))
		for n := 1; n < 200; n++ {
			values, want := randomValues(rng, n+Spare)[:n], make([]uint64, 4)
			for i := range values {
				values[i] *= float64(i % 5)
				if values[i] > 0 {
					want[i/WordBits] |= 1 << (i % WordBits)
				}
			}
			if low, high := Range(values); low != slices.Min(values) || high != slices.Max(values) {
				t.Fatalf("the Range of %v is %v to %v", values, low, high)
			}
			got := slices.Repeat([]uint64{math.MaxUint64}, 4)
			Positives(got, values)
			if !slices.Equal(got, want) {
				t.Fatalf("Positives of %d: got %x, want %x", n, got, want)
			}
		}
	})
}

func BenchmarkKernels(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 1))
	defer func(usual instructionSet) { chosen = usual }(chosen)
	for _, dims := range []int{2, 3, 8} {
		x, y := randomBlock(rng, dims, block.Size, 1), randomBlock(rng, dims, block.Size, 1)
		u, v := randomSamples(rng, dims, 200), randomSamples(rng, dims, 200)
		g, m, screen := gapsOf(x, y), mixtureOf(x, y), ScreenByBounds(0.5)
		for _, job := range []struct {
			name string
			run  func()
		}{
			{"gaps", func() { g.Set(x, y) }}, {"mixture", func() { m.Set(g, g.a, g.b) }},
			{"below", func() { m.Below(1.5) }},
			{"judge", func() { screen.Judge(g, new([block.Size]Verdict)) }},
			{"count", func() { Count(u, v, dims, 4) }}, {"bracket", func() { Bracket(u, v, dims, 4) }},
		} {
			for _, chosen = range available() {
				b.Run(fmt.Sprintf("%s/%d-D/%d", job.name, dims, chosen), func(b *testing.B) {
					for b.Loop() {
						job.run()
					}
				})
			}
		}
	}
}

func TestTheCubeRootOfAUnitIsThatOfTheLibrary(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 9))
	for range 10_000 {
		x := math.Pow(10, 500*rng.Float64()-300)
		if got, want := perCubeRootOfSquare(x), math.Pow(math.Cbrt(x), -2); !(math.Abs(got/want-1) < 1e-8) {
			t.Fatalf("%v to the −⅔ is %v; want %v", x, got, want)
		}
	}
}

func TestACensusOfEqualEventsIsBinomial(t *testing.T) {
	eachVectorSet(t, func(t *testing.T) {
		var probs [block.Size]float32
		for lane := range probs {
			probs[lane] = float32(lane) / (block.Size - 1)
		}
		var c Census
		for _, needed := range []int{30, 1, 2, 7} {
			c.Reset(needed, block.Size)
			for events := 1; events <= 60; events++ {
				c.Add(&probs)
				for lane, got := range c.Fewer {
					want := distuv.Binomial{N: float64(events), P: float64(probs[lane])}.CDF(float64(needed - 1))
					if !(math.Abs(float64(got)-want) < 1e-5) {
						t.Fatalf("fewer than %d of %d at %v: got %v, want %v", needed, events, probs[lane], got, want)
					}
				}
			}
		}
	})
}

func TestALongCensusStaysBinomialAndNarrow(t *testing.T) {
	const needed, events = 3000, 4300
	eachVectorSet(t, func(t *testing.T) {
		probs := [block.Size]float32{0.7, 0.69, 0.71}
		var c Census
		c.Reset(needed, 3)
		for range events {
			c.Add(&probs)
			if width := len(c.counts) - c.least; width > needed/4 {
				t.Fatalf("it works on %d counts", width)
			}
		}
		for lane, got := range c.Fewer[:3] {
			want := distuv.Binomial{N: events, P: float64(probs[lane])}.CDF(needed - 1)
			if !(math.Abs(float64(got)-want) < 1e-4) {
				t.Errorf("at %v: got %v, want %v", probs[lane], got, want)
			}
		}
	})
}
