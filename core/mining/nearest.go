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
	"sync"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/internal/bound"
	"example.com/nearish/core/internal/kd"
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/internal/tree"
	"example.com/nearish/core/object"
	"example.com/nearish/core/parallel"
	"example.com/nearish/core/search"
)

const (
	// Worlds are simulated in rounds, until no standard error exceeds this.
	standardError                 = 0.004
	worldsPerRound, worldsPerTask = 1024, 256
	// Once the objects that have never won have less than this chance between them,
	// only the winners so far are drawn.
	outsiders = 0.004
	// negligible is the probability of the positions that a search leaves out.
	negligible = 1e-9
)

func inner(ix *search.Index) *tree.Index { return (*tree.Index)(ix) }

func samplerOf(o object.Object) *record.Sampler { return record.NewSampler(record.Record(o)) }

// Nearest returns the probability that each object is the nearest to q, highest
// first, leaving out those that never were. The probabilities add up to 1.
//
// It simulates worlds in which q and every object have one position each, so
// that all the distances share q's. A tie is shared.
func Nearest(ctx context.Context, ix *search.Index, q object.Object) ([]search.Hit, error) {
	queries, err := inner(ix).Queries(ctx, q, distance.Auto)
	if err != nil || len(queries) == 0 {
		return nil, err
	}
	s := &simulation{
		queries: queries,
		reach:   bound.NewReach(0, negligible, false),
		q:       samplerOf(queries[len(queries)-1].Q),
		axes:    record.Record(q).Axes(),
		wins:    map[int32]float64{},
	}
	s.samplers.New = func() any { return map[int32]contender{} }
	for more := worldsPerRound; more > 0; more = s.review() {
		first := s.worlds
		run := func(ctx context.Context, span parallel.Span) (map[int32]float64, error) {
			wins := s.run(ctx, first+span.From)
			return wins, ctx.Err()
		}
		newWorker := func() parallel.Worker[parallel.Span, map[int32]float64] { return run }
		for wins, err := range parallel.Ordered(ctx, parallel.Spans(more, worldsPerTask), newWorker) {
			if err != nil {
				return nil, err
			}
			for row, won := range wins {
				s.wins[row] += won
			}
			s.worlds += worldsPerTask
		}
	}
	var hits []search.Hit
	for _, row := range slices.Sorted(maps.Keys(s.wins)) {
		hits = append(hits, search.Hit{Row: row, Value: s.wins[row] / float64(s.worlds)})
	}
	slices.SortStableFunc(hits, func(a, b search.Hit) int { return cmp.Compare(b.Value, a.Value) })
	return hits, nil
}

type simulation struct {
	queries  []tree.Query // q is drawn in the space of the last, which maps to that of the first
	reach    bound.Reach
	q        *record.Sampler
	axes     int
	samplers sync.Pool // of maps by row

	worlds    int
	wins      map[int32]float64
	finalists []contender // nil while every object takes part
}

type contender struct {
	row     int32
	layer   int
	sampler *record.Sampler
}

func (s *simulation) contender(row int32) contender {
	layer := 0
	if !s.queries[0].Has(row) {
		layer = 1
	}
	return contender{row, layer, samplerOf(s.queries[layer].Objects[row])}
}

// drawQ sets the position of q in each layer.
func (s *simulation) drawQ(positions [][]float64, pick float64, uniform func() float64) {
	last := len(s.queries) - 1
	s.q.Draw(positions[last], pick, uniform)
	if last > 0 {
		s.queries[last].Space.MapTo(s.queries[0].Space).Position(positions[0], positions[last])
	}
}

// review returns how many more worlds to simulate.
func (s *simulation) review() int {
	worlds, variance, once := float64(s.worlds), 0.0, 0.0
	for _, won := range s.wins {
		variance = max(variance, won/worlds*(1-won/worlds))
		if won <= 1 {
			once++
		}
	}
	missing := int(variance/(standardError*standardError)) - s.worlds
	// By Good and Turing, those that won once show the chance of those that have not won.
	if s.finalists == nil && once > outsiders*worlds {
		return min(missing, worldsPerRound)
	}
	if s.finalists == nil {
		for _, row := range slices.Sorted(maps.Keys(s.wins)) {
			s.finalists = append(s.finalists, s.contender(row))
		}
	}
	return missing
}

// run simulates one task's worlds, and returns how many each row won.
func (s *simulation) run(ctx context.Context, seed int) map[int32]float64 {
	samplers := s.samplers.Get().(map[int32]contender)
	defer s.samplers.Put(samplers)
	uniform, wins := rand.New(rand.NewPCG(1, uint64(seed))).Float64, map[int32]float64{}
	from, to := [][]float64{make([]float64, s.axes), make([]float64, s.axes)}, make([]float64, s.axes)
	var winners []int32
	var least float64
	place := func(c contender) {
		c.sampler.Draw(to, uniform(), uniform)
		if gap := kd.Squared(from[c.layer], to); gap < least {
			least, winners = gap, append(winners[:0], c.row)
		} else if gap == least {
			winners = append(winners, c.row)
		}
	}
	visit := func(row int32) float64 {
		c, known := samplers[row]
		if !known {
			if ctx.Err() != nil {
				return 0
			}
			c = s.contender(row)
			samplers[row] = c
		}
		place(c)
		return least
	}
	for world := 0; world < worldsPerTask && ctx.Err() == nil; world++ {
		s.drawQ(from, (float64(world)+uniform())/worldsPerTask, uniform)
		least, winners = math.Inf(1), winners[:0]
		for layer := 0; layer < len(s.queries) && s.finalists == nil; layer++ {
			s.queries[layer].Closest(from[layer], least, &s.reach, visit)
		}
		for _, finalist := range s.finalists {
			place(finalist)
		}
		for _, row := range winners {
			wins[row] += 1 / float64(len(winners))
		}
	}
	return wins
}
