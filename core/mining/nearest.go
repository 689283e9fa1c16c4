// Package mining finds nearest neighbours, outliers and clusters among uncertain
// objects. Whatever it draws at random is seeded, so its answers are repeatable.
package mining

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/internal/bound"
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/internal/tree"
	"example.com/nearish/core/object"
	"example.com/nearish/core/parallel"
	"example.com/nearish/core/search"
)

const (
	// Worlds are simulated in rounds, until no standard error exceeds this.
	standardError                 = 0.004
	worldsPerRound, worldsPerTask = 1024, 512
	// Once the objects that have never won have less than this chance between them,
	// only the winners so far are drawn.
	outsiders = 0.004
	// Finding the winners among n objects that overlap takes about 5n² draws, so it stops at these.
	mostWorlds, mostDraws = 1 << 20, 1 << 27
	// negligible is the probability of the positions that a search leaves out.
	negligible = 1e-9
)

func inner(ix *search.Index) *tree.Index { return (*tree.Index)(ix) }

func samplerOf(o object.Object) *record.Sampler { return record.NewSampler(record.Record(o)) }

// Nearest returns the probability that each object is the nearest to q, highest
// first, leaving out those that never were. The probabilities add up to 1.
//
// It simulates worlds in which q and every object have one position each, so
// that all the distances share q's. A tie is shared, and so are the wins of equal objects.
// It goes on until those left out have a chance of about 0.004 between them, unless that
// takes more than a million worlds or 134 million positions.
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
		wins:    map[fingerprint]float64{},
	}
	if err := s.findLocals(ctx); err != nil {
		return nil, err
	}
	for more := worldsPerRound; more > 0; more = s.review() {
		first := s.worlds
		run := func(ctx context.Context, span parallel.Span) (outcome, error) {
			return s.run(ctx, first+span.From), ctx.Err()
		}
		newWorker := func() parallel.Worker[parallel.Span, outcome] { return run }
		for task, err := range parallel.Ordered(ctx, parallel.Spans(more, worldsPerTask), newWorker) {
			if err != nil {
				return nil, err
			}
			s.add(task)
		}
	}
	var hits []search.Hit
	for _, c := range s.winners() {
		share := s.wins[c.fingerprint] / float64(len(s.field.byFingerprint[c.fingerprint]))
		hits = append(hits, search.Hit{Row: c.row, Value: share / float64(s.worlds)})
	}
	slices.SortStableFunc(hits, func(a, b search.Hit) int { return cmp.Compare(b.Value, a.Value) })
	return hits, nil
}

type simulation struct {
	queries []tree.Query // q is drawn in the space of the last, which maps to that of the first
	reach   bound.Reach
	q       *record.Sampler
	axes    int

	field  field
	locals []locality // by layer

	worlds, draws int
	wins          map[fingerprint]float64
	final         bool // whether only those that have won take part
}

// An outcome is what one task found.
type outcome struct {
	wins  map[fingerprint]float64
	draws int
}

func (s *simulation) add(task outcome) {
	for key, won := range task.wins {
		s.wins[key] += won
	}
	s.worlds += worldsPerTask
	s.draws += task.draws
}

// winners returns, by row, those that have won and their twins. A search that meets a winner
// meets its twins too, because they reach as far.
func (s *simulation) winners() (all []*contender) {
	for key := range s.wins {
		all = append(all, s.field.byFingerprint[key]...)
	}
	slices.SortFunc(all, byRow)
	return all
}

// review returns how many more worlds to simulate.
func (s *simulation) review() int {
	worlds, variance, once := float64(s.worlds), 0.0, 0.0
	for key, won := range s.wins {
		p, twins := won/worlds, float64(len(s.field.byFingerprint[key]))
		variance = max(variance, p*(1-p)/(twins*twins))
		if won <= 1 {
			once++
		}
	}
	missing := int(variance/(standardError*standardError)) - s.worlds
	switch {
	case s.final:
	case once <= outsiders*worlds: // by Good and Turing, those that won once show the chance of those yet to win
		s.final = true
		for layer := range s.locals {
			s.locals[layer].keep(s.winners(), layer)
		}
	case s.worlds < mostWorlds && s.draws < mostDraws:
		return max(worldsPerRound, s.worlds/8)
	}
	return missing
}

// run simulates one task's worlds.
func (s *simulation) run(ctx context.Context, seed int) outcome {
	w := s.newWorld(ctx, uint64(seed))
	won := map[*contender]float64{}
	for i := 0; i < worldsPerTask && ctx.Err() == nil; i++ {
		w.simulate()
		for _, c := range w.winners {
			won[c] += 1 / float64(len(w.winners))
		}
	}
	task := outcome{wins: map[fingerprint]float64{}, draws: w.draws}
	for _, c := range slices.SortedFunc(maps.Keys(won), byRow) { // so that sums round alike each time
		task.wins[c.fingerprint] += won[c]
	}
	return task
}

func byRow(a, b *contender) int { return cmp.Compare(a.row, b.row) }
