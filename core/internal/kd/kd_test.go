package kd

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSelectCutsAtTheRightPlaceAndKeepsRows(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for size := 2; size < 200; size++ {
		coords := make([]float64, 2*size)
		for i := range coords {
			coords[i] = float64(rng.IntN(1 + size/(1+size%7))) // with many ties
		}
		points, cut := NewPoints(2, slices.Clone(coords)), 1+rng.IntN(size-1)
		points.Select(1, cut)
		_, front := points.Slice(0, cut).Range(1)
		back, _ := points.Slice(cut, size).Range(1)
		if front > back {
			t.Fatalf("%d points cut at %d: %v lies in front of %v", size, cut, front, back)
		}
		for i, row := range points.Rows {
			if !slices.Equal(points.At(i), coords[2*row:][:2]) {
				t.Fatalf("row %d lost its coordinates", row)
			}
		}
	}
}
