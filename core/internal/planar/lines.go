package planar

import (
	"math"
	"math/big"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/spatial/r2"

	"example.com/nearish/core/internal/gauss"
	"example.com/nearish/core/internal/moments"
)

func uniformCDF(z float64) float64 { return (unit(z) + 1) / 2 }

// Line is the exact share of a Gaussian or a box that spreads along one vector alone.
func (s *Sweep) Line(edges []Edge, margin float64, along r2.Vec, uniform bool) float64 {
	s.aim(edges, margin, along)
	if uniform {
		return s.share(r2.Vec{}, uniformCDF)
	}
	return s.share(r2.Vec{}, gauss.CDF)
}

// A Comb is the places and the weights of lines across a standard Gaussian.
type Comb []struct{ at, weight float64 }

// A fine comb is for a whole object, and a coarse one for one of its hundreds of grains.
var (
	FineComb   = sync.OnceValue(func() Comb { return newComb(160) })
	CoarseComb = sync.OnceValue(func() Comb { return newComb(12) })
)

// newComb spaces lines as the quantiles of a wider Gaussian, which reaches the tails with few of them.
func newComb(lines int) Comb {
	const widening = 1.6
	comb, total := make(Comb, lines), 0.0
	for i := range comb {
		z := gauss.Quantile((float64(i) + 0.5) / float64(lines))
		comb[i].at, comb[i].weight = widening*z, math.Exp(z*z*(1-widening*widening)/2)
		total += comb[i].weight
	}
	for i := range comb {
		comb[i].weight /= total
	}
	return comb
}

// Gaussian is the share of a Gaussian.
func (s *Sweep) Gaussian(edges []Edge, margin float64, b *Basis, comb Comb) (sum float64) {
	way := bestWay(edges, margin, b)
	s.aim(edges, margin, b.At(way))
	across := b.At(r2.Vec{X: -way.Y, Y: way.X})
	for _, line := range comb {
		sum += line.weight * s.share(r2.Scale(line.at, across), gauss.CDF)
	}
	return sum
}

// Box is the share of a box.
func (s *Sweep) Box(edges []Edge, margin float64, b *Basis) float64 {
	const lines = 256
	way := bestWay(edges, margin, b)
	s.aim(edges, margin, b.At(way))
	var sum, total float64
	for i := range lines {
		offset := (float64(2*i+1)/lines - 1) * (math.Abs(way.X) + math.Abs(way.Y))
		z := r2.Vec{X: -offset * way.Y, Y: offset * way.X}
		from := max(-z.X/way.X-1/math.Abs(way.X), -z.Y/way.Y-1/math.Abs(way.Y))
		to := min(-z.X/way.X+1/math.Abs(way.X), -z.Y/way.Y+1/math.Abs(way.Y))
		sum += s.share(b.At(z), func(x float64) float64 { return min(max(x, from), to) })
		total += to - from
	}
	return sum / total
}

// ways are directions for the lines. None is along an axis or a diagonal.
var ways = func() (ways [8]r2.Vec) {
	for i := range ways {
		ways[i].Y, ways[i].X = math.Sincos((float64(i) + 0.45) * math.Pi / float64(len(ways)))
	}
	return ways
}()

// bestWay returns the direction in z that the edges cross most squarely. An edge along the lines would
// make their shares jump, and a narrow corridor could hide between two of them.
func bestWay(edges []Edge, margin float64, b *Basis) r2.Vec {
	var costs [len(ways)]float64
	add := func(along r2.Vec) {
		const longest = 4 // more lies outside the spread
		squared := r2.Norm2(along)
		weight := min(squared, longest*longest) * squared
		for i, way := range ways {
			across := r2.Cross(way, along)
			costs[i] += weight / (across*across + 1e-4*squared)
		}
	}
	toZ := b.Inverse()
	for i := range edges {
		if e := &edges[i]; e.Solid && e.A != e.B {
			add(toZ.At(r2.Sub(e.B, e.A)))
		}
	}
	if margin > 0 { // in z, the margin of a vertex is long where the spread is thin
		add(toZ.At(r2.Vec{X: margin}))
		add(toZ.At(r2.Vec{Y: margin}))
	}
	return ways[floats.MinIdx(costs[:])]
}

// strides are the square roots of the primes, whose multiples spread evenly modulo 1 (Richtmyer, 1951).
var strides = sync.OnceValue(func() (roots []float64) {
	for n := int64(2); len(roots) < moments.MaxDims; n++ {
		if big.NewInt(n).ProbablyPrime(0) {
			roots = append(roots, math.Sqrt(float64(n)))
		}
	}
	return roots
})

// Shadow is the share of a sum of uniform steps, as is the shadow of a turned box of more dimensions.
// The lines run along the first step, from an even scatter of the others' sums. It ends early once stop is true.
func (s *Sweep) Shadow(edges []Edge, margin float64, steps []r2.Vec, stop func() bool) (sum float64) {
	s.aim(edges, margin, steps[0])
	pairs, strides := 2048*min(len(steps)*len(steps)/2, 128), strides()
	for i := range pairs {
		if i%256 == 0 && stop() {
			break
		}
		var through r2.Vec
		for k, step := range steps[1:] {
			turns := (float64(i) + 0.5) * strides[k]
			// Folding the turns makes the integrand periodic, which suits such a scatter.
			through = r2.Add(through, r2.Scale(4*math.Abs(turns-math.Floor(turns)-0.5)-1, step))
		}
		sum += s.share(through, uniformCDF) + s.share(r2.Scale(-1, through), uniformCDF)
	}
	return sum / float64(2*pairs)
}
