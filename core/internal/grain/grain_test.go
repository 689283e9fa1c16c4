package grain

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/space"
)

func detailOf(batch *moments.Batch, room int) Detail {
	c := NewCollector(space.OfDims(2).Tag)
	c.Room = room
	at := Anchor{Tag: space.OfDims(2).Tag, Origin: []float64{5, 5}, Unit: 1e-3}
	return Detail{at, c.Finish(batch, floats.Sum(batch.Weights), at)}
}

func TestGrainsKeepTheMeanAndTheSpreadInTheirRoom(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, samples := range []int{1, 100, 350, 5000} {
		var batch moments.Batch
		var wantX, wantSquares float64
		for range samples {
			x, y := 5+rng.NormFloat64(), 3*rng.ExpFloat64()
			batch.Coords, batch.Weights = append(batch.Coords, x, y), append(batch.Weights, 1)
			wantX, wantSquares = wantX+x/float64(samples), wantSquares+(x*x+y*y)/float64(samples)
		}
		detail := detailOf(&batch, 1200)
		var gotX, gotSquares float64
		detail.Each(func(weight, spread float64, center []float64) {
			gotX, gotSquares = gotX+weight*center[0], gotSquares+weight*(floats.Dot(center, center)+spread)
		})
		kept := math.Abs(gotX-wantX) <= 3e-3 && math.Abs(gotSquares/wantSquares-1) <= 3e-3
		if len(detail.Data) > 1200 || !detail.Valid() || !kept {
			t.Errorf("%d samples in %d bytes: got %v and %v, want %v and %v",
				samples, len(detail.Data), gotX, gotSquares, wantX, wantSquares)
		}
	}
}

func TestADetailThatIsCutShortIsNotValid(t *testing.T) {
	whole := detailOf(&moments.Batch{Coords: []float64{1, 2, 3, 4, 9, 9}, Weights: []float64{1, 2, 3}}, 1200)
	for size := range len(whole.Data) {
		cut := Detail{whole.Anchor, whole.Data[:size]}
		var sight Sight
		sight.Set(cut)
		sight.From(Blob{Center: []float64{0, 0}})
		if cut.Valid() || sight.Within(99) > 0.9 {
			t.Errorf("%d of %d bytes passed for the whole", size, len(whole.Data))
		}
	}
}
