package parts

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.com/nearish/core/internal/moments"
)

func TestPartsAddUpToTheWholeAndAStraySpoilsLittle(t *testing.T) {
	const batches, batch, stray = 5, 300, 1e6
	rng, ones := rand.New(rand.NewPCG(1, 1)), slices.Repeat([]float64{1}, batch)
	summary := NewSummary([]float64{0, 0}, 2)
	for i := range batches {
		coords := make([]float64, 2*batch)
		for k := range coords {
			coords[k] = rng.NormFloat64()
		}
		if i == 1 {
			coords[0] = stray
		}
		summary.AddBatch(&moments.Batch{Coords: coords, Weights: ones})
	}
	whole, origin, pieces := summary.Finish(&moments.Batch{})
	merged := moments.New(2)
	for i := range pieces.Len() {
		part := pieces.At(i)
		merged.Merge(part)
		if part.Trace() > 100 && part.Weight() > 0.01 {
			t.Errorf("%v of the weight has the spread %v", part.Weight(), math.Sqrt(part.Trace()))
		}
	}
	floats.Add(merged.Mean(), origin)
	merged.SetWeight(merged.Weight() * batches * batch)
	if pieces.Len() < 16 || !floats.EqualApprox(merged.Values, whole.Values, 1e-9) {
		t.Errorf("%d parts add up to %v; want %v", pieces.Len(), merged.Values, whole.Values)
	}
}
