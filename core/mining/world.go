package mining

import (
	"cmp"
	"context"
	"hash/maphash"
	"math"
	"slices"
	"sync"

	"example.com/nearish/core/internal/bound"
	"example.com/nearish/core/internal/kd"
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/parallel"
)

// A contender is an object that may be the nearest.
type contender struct {
	row         int32
	layer       int
	sampler     *record.Sampler
	fingerprint fingerprint
	approach    float64 // the least distance from q's centre at which it may be
}

// A fingerprint is the same for equal objects, whose chances are equal by symmetry.
type fingerprint [2]uint64

var fingerprintSeeds = [...]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}

// A field is the contenders that any core has met.
type field struct {
	byRow         sync.Map
	mutex         sync.Mutex
	byFingerprint map[fingerprint][]*contender
}

func (s *simulation) object(layer int, row int32) record.Record {
	return record.Record(s.queries[layer].Objects[row])
}

func (s *simulation) contender(layer int, row int32) *contender {
	if known, ok := s.field.byRow.Load(row); ok {
		return known.(*contender)
	}
	o, center := s.object(layer, row), s.locals[layer].center
	c := &contender{row: row, layer: layer, sampler: record.NewSampler(o)}
	c.approach = max(approach(o, center), c.sampler.Approach(center))
	for i, seed := range fingerprintSeeds {
		c.fingerprint[i] = maphash.Bytes(seed, o.Contents()) ^ maphash.Comparable(seed, *o.Header())
	}
	if known, ok := s.field.byRow.LoadOrStore(row, c); ok {
		return known.(*contender)
	}
	s.field.mutex.Lock()
	defer s.field.mutex.Unlock()
	s.field.byFingerprint[c.fingerprint] = append(s.field.byFingerprint[c.fingerprint], c)
	return c
}

// approach is the least distance from a point at which an object may be, by its box.
func approach(o record.Record, point []float64) float64 {
	const reachInSigmas = 5 // beyond which a Gaussian has 3e-7 in any one direction
	low, high := o.Box()
	nearest, _ := bound.BoxDistances(point, point, low, high)
	return math.Sqrt(nearest)*(1-1e-9) - reachInSigmas*math.Sqrt(o.Blur())
}

// A locality lists the contenders of a layer whose boxes come within some horizon of q's centre. That settles
// most worlds without the tree.
type locality struct {
	center     []float64
	horizon    float64
	contenders []*contender // by their approach
}

func (l *locality) sort() {
	slices.SortFunc(
		l.contenders,
		func(a, b *contender) int { return cmp.Or(cmp.Compare(a.approach, b.approach), byRow(a, b)) },
	)
}

// keep makes some contenders the only ones.
func (l *locality) keep(only []*contender, layer int) {
	l.horizon, l.contenders = math.Inf(1), slices.DeleteFunc(only, func(c *contender) bool { return c.layer != layer })
	l.sort()
}

// findLocals takes the horizon from a few worlds, of which it would have served nearly all.
func (s *simulation) findLocals(ctx context.Context) error {
	const trials, mostBeyond, contendersPerTask = 24, 1, 16
	s.field.byFingerprint = map[fingerprint][]*contender{}
	for _, query := range s.queries {
		s.locals = append(s.locals, locality{center: record.Record(query.Q).Moments().Mean(), horizon: math.Inf(-1)})
	}
	w, horizons := s.newWorld(ctx, math.MaxUint64), make([]float64, trials)
	w.byCenters = true
	for i := range horizons {
		w.simulate()
		horizons[i] = w.horizon(math.Sqrt(kd.Squared(w.from[0], s.locals[0].center)))
	}
	slices.Sort(horizons)
	horizon := 1.2 * horizons[trials-1-mostBeyond]
	for layer := range s.locals {
		l := &s.locals[layer]
		var rows []int32
		s.queries[layer].Closest(l.center, horizon*horizon, &s.reach, func(row int32) float64 {
			if approach(s.object(layer, row), l.center) <= horizon {
				rows = append(rows, row)
			}
			return horizon * horizon
		})
		l.horizon, l.contenders = horizon, make([]*contender, len(rows))
		err := parallel.Each(ctx, len(rows), contendersPerTask, func() func(int) error {
			return func(i int) error {
				l.contenders[i] = s.contender(layer, rows[i])
				return nil
			}
		})
		if err != nil {
			return err
		}
		l.sort()
	}
	return nil
}

// A world is one position for q and for each object that matters. It is the scratch space of one task.
type world struct {
	*simulation
	ctx       context.Context
	dice      *record.Dice
	byCenters bool // whether objects are taken to be at their centres, and none wins

	from    [][]float64 // q, in each layer
	to      []float64
	least   float64 // a squared distance
	winners []*contender
	draws   int
}

func (s *simulation) newWorld(ctx context.Context, seed uint64) *world {
	w := &world{simulation: s, ctx: ctx, dice: record.NewDice(seed), to: make([]float64, s.axes)}
	w.from = [][]float64{make([]float64, s.axes), make([]float64, s.axes)}
	return w
}

// horizon is how far from q's centre an object may be, and yet win.
func (w *world) horizon(offCenter float64) float64 {
	return (offCenter + math.Sqrt(w.least)) * (1 + 1e-9)
}

// simulate finds the winners.
func (w *world) simulate() {
	last := len(w.queries) - 1
	w.q.Roll(w.from[last], w.dice)
	if last > 0 {
		w.queries[last].Space.MapTo(w.queries[0].Space).Position(w.from[0], w.from[last])
	}
	w.least, w.winners = math.Inf(1), w.winners[:0]
	for layer := range w.locals {
		l := &w.locals[layer]
		offCenter := math.Sqrt(kd.Squared(w.from[layer], l.center))
		horizon := w.horizon(offCenter)
		for _, c := range l.contenders {
			if c.approach > horizon {
				break
			}
			if w.place(c) {
				horizon = w.horizon(offCenter)
			}
		}
		if horizon > l.horizon {
			w.searchBeyond(layer)
		}
	}
}

// place reports whether a contender is nearer than any before.
func (w *world) place(c *contender) bool {
	w.draws++
	gap := c.sampler.RollFrom(w.from[c.layer], w.dice, w.to)
	if gap > w.least {
		return false
	}
	if gap < w.least {
		w.least, w.winners = gap, w.winners[:0]
	}
	w.winners = append(w.winners, c)
	return true
}

// searchBeyond places the objects that the locality lacks.
func (w *world) searchBeyond(layer int) {
	l, from, reach := &w.locals[layer], w.from[layer], &w.reach
	if w.byCenters {
		reach = new(bound.NewReach(0, 1, false))
	}
	w.queries[layer].Closest(from, w.least, reach, func(row int32) float64 {
		switch o := w.object(layer, row); {
		case w.ctx.Err() != nil:
			return 0
		case w.byCenters:
			w.least = min(w.least, kd.Squared(from, o.Moments().Mean()))
		case approach(o, from) <= math.Sqrt(w.least) && approach(o, l.center) > l.horizon:
			w.place(w.contender(layer, row))
		}
		return w.least
	})
}
