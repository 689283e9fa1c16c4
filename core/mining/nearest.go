// Package mining finds nearest neighbours, outliers and clusters among uncertain
// objects. Whatever it draws at random is seeded, so its answers are repeatable.
package mining

import (
	"cmp"
	"context"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/kd"
	"example.com/nearish/core/object"
	"example.com/nearish/core/parallel"
	"example.com/nearish/core/search"
)

const (
	// worlds leaves a standard error of at most 0.004.
	worlds, worldsPerTask = 1 << 14, 1 << 10
	// negligible is the probability of the positions that a search leaves out.
	negligible = 1e-9
)

// Nearest returns the probability that each object is the nearest to q, highest
// first, leaving out those that never were. The probabilities add up to 1.
//
// It simulates worlds in which q and every object have one position each, so
// that all the distances share q's. A tie is shared.
func Nearest(ctx context.Context, ix *search.Index, q object.Object) ([]search.Hit, error) {
	objects := ix.Objects()
	if len(objects) == 0 {
		return nil, nil
	}
	reach, err := distance.NewCriterion(0, negligible, distance.Auto)
	if err = cmp.Or(err, q.Space().Check(objects[0].Space())); err != nil {
		return nil, err
	}
	newWorker := func() parallel.Worker[parallel.Span, map[int32]float64] {
		s := &simulation{ix: ix, reach: &reach, q: object.NewSampler(q), samplers: map[int32]*object.Sampler{}}
		s.from, s.to = make([]float64, q.Space().Axes), make([]float64, q.Space().Axes)
		return s.run
	}
	wins, total := map[int32]float64{}, 0.0
	for batch, err := range parallel.Ordered(ctx, parallel.Spans(worlds, worldsPerTask), newWorker) {
		if err != nil {
			return nil, err
		}
		for row, won := range batch {
			wins[row] += won
		}
		if total += worldsPerTask; len(wins) == 1 {
			break // one object has won a thousand times running
		}
	}
	var hits []search.Hit
	for _, row := range slices.Sorted(maps.Keys(wins)) {
		hits = append(hits, search.Hit{Row: row, Value: wins[row] / total})
	}
	slices.SortStableFunc(hits, func(a, b search.Hit) int { return cmp.Compare(b.Value, a.Value) })
	return hits, nil
}

type simulation struct {
	ix       *search.Index
	reach    *distance.Criterion
	q        *object.Sampler
	samplers map[int32]*object.Sampler
	from, to []float64
}

func (s *simulation) run(ctx context.Context, span parallel.Span) (map[int32]float64, error) {
	rng, wins := rand.New(rand.NewPCG(1, uint64(span.From))), map[int32]float64{}
	uniform := rng.Float64
	var winners []int32
	var least float64
	visit := func(row int32) float64 {
		sampler := s.samplers[row]
		if sampler == nil {
			sampler = object.NewSampler(s.ix.Objects()[row])
			s.samplers[row] = sampler
		}
		sampler.Draw(s.to, uniform(), uniform)
		switch gap := kd.Squared(s.from, s.to); {
		case gap < least:
			least, winners = gap, append(winners[:0], row)
		case gap == least:
			winners = append(winners, row)
		}
		return least
	}
	for world := 0; world < span.To-span.From && ctx.Err() == nil; world++ {
		s.q.Draw(s.from, (float64(world)+uniform())/worldsPerTask, uniform)
		least, winners = math.Inf(1), winners[:0]
		s.ix.Closest(s.from, s.reach, visit)
		for _, row := range winners {
			wins[row] += 1 / float64(len(winners))
		}
	}
	return wins, nil
}
