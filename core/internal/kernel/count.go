package kernel

import "math"

// Samples is a run of weighted samples stored axis by axis: coordinate k of
// sample i is Coords[k*Stride+i].
type Samples struct {
	Coords  []float64
	Weights []float64 // one for each sample in the run
	Stride  int
}

// Count sums the product of the weights over the pairs of samples whose squared
// distance is within limit, and over those beyond it. Squares are rounded and
// added axis by axis, so a tie falls as it does in a plain loop.
func Count(a, b *Samples, dims int, limit float64) (inside, outside float64) {
	if len(a.Weights) > len(b.Weights) {
		a, b = b, a
	}
	return fastest.count(*a, *b, dims, limit)
}

func countPortable(a, b Samples, dims int, limit float64) (inside, outside float64) {
	for i, weightA := range a.Weights {
		var sums [2]float64
		for j, weightB := range b.Weights {
			side := 0
			if Squared(&a, i, &b, j, dims) > limit {
				side = 1
			}
			sums[side] += weightB
		}
		inside += weightA * sums[0]
		outside += weightA * sums[1]
	}
	return inside, outside
}

// SumDistances sums the distance times the product of the weights, over all pairs of samples. b has at most 64.
func SumDistances(a, b *Samples, dims int) (sum float64) {
	var room [64]float64
	squares := room[:len(b.Weights)]
	for i, weightA := range a.Weights {
		clear(squares)
		for k := range dims {
			x := a.Coords[k*a.Stride+i]
			for j, y := range b.Coords[k*b.Stride:][:len(squares)] {
				squares[j] += (x - y) * (x - y)
			}
		}
		row := 0.0
		for j, weightB := range b.Weights {
			row += weightB * math.Sqrt(squares[j])
		}
		sum += weightA * row
	}
	return sum
}

// Squared is the squared distance between sample i of a and sample j of b.
func Squared(a *Samples, i int, b *Samples, j, dims int) float64 {
	sum := 0.0
	for k := range dims {
		delta := a.Coords[k*a.Stride+i] - b.Coords[k*b.Stride+j]
		sum += float64(delta * delta) // the conversion forbids a fused multiply-add
	}
	return sum
}
