package search

import (
	"cmp"
	"context"
	"math"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/internal/heap"
	"example.com/nearish/core/object"
	"example.com/nearish/core/parallel"
)

// Candidates are the objects of a search for the nearest, in the order of the least radius that each could have.
type Candidates interface {
	// Least is at most the radius of every candidate that is left. more is false if none is.
	Least() (radius float64, more bool)
	// Next takes one step. Its object is zero if that only brought the next candidate closer.
	Next() (Candidate, error)
}

// A Candidate is the object O of a row, and the query Q.
type Candidate struct {
	Q, O object.Object
	Row  int32
}

// Nearest is Rank among any candidates.
func Nearest(
	ctx context.Context, from Candidates, k int, prob float64, tie func(a, b int32) int,
) func() ([]Hit, error) {
	r := ranking{from: from, prob: prob, k: k}
	r.best.Less = func(a, b *float64) bool { return *a > *b }
	r.pair.Context = ctx
	r.measured.Less = func(a, b *Hit) bool {
		if a.Value != b.Value {
			return a.Value < b.Value
		}
		return cmp.Or(tie(a.Row, b.Row), cmp.Compare(a.Row, b.Row)) < 0
	}
	found := 0
	return func() (hits []Hit, err error) {
		for len(hits) == 0 && found < k && !r.done() {
			// Looking further ahead as more is read keeps all cores busy, and wastes little.
			if err := r.advance(ctx, 1+r.tried/16); err != nil {
				return nil, err
			}
			for ; found < k && r.firstIsSure(); found++ {
				hits = append(hits, r.measured.Pop())
			}
		}
		return hits, nil
	}
}

// A ranking measures candidates until the nearest of them is surely nearer than all that are left.
type ranking struct {
	from     Candidates
	prob     float64
	k        int
	best     heap.Heap[float64] // the least k radii so far, the greatest first
	measured heap.Heap[Hit]
	pair     distance.Pair
	tried    int
	batch    []Candidate
	radii    []float64 // of the batch
}

func (r *ranking) done() bool {
	_, more := r.from.Least()
	return !more && len(r.measured.Items) == 0
}

// firstIsSure is false while a candidate may yet turn out to tie.
func (r *ranking) firstIsSure() bool {
	least, more := r.from.Least()
	return len(r.measured.Items) > 0 && (!more || r.measured.Items[0].Value < least)
}

// advance measures up to most of the most promising candidates.
func (r *ranking) advance(ctx context.Context, most int) error {
	r.batch, r.radii = r.batch[:0], r.radii[:0]
	for len(r.batch) < most && ctx.Err() == nil {
		if _, more := r.from.Least(); !more || len(r.batch) == 0 && r.firstIsSure() {
			break
		}
		next, err := r.from.Next()
		if err != nil {
			return err
		}
		if !next.O.IsZero() {
			r.batch = append(r.batch, next)
			r.radii = append(r.radii, 0)
		}
	}
	r.tried += len(r.batch)
	err := r.measureBatch(ctx)
	for i, c := range r.batch {
		if r.radii[i] > r.cutoff() {
			continue
		}
		r.measured.Push(Hit{c.Row, r.radii[i]})
		if r.k <= mostBest {
			r.best.Push(r.radii[i])
		}
		if len(r.best.Items) > r.k {
			r.best.Pop()
		}
	}
	return cmp.Or(err, ctx.Err())
}

// mostBest is the greatest k for which a cutoff is worth keeping.
const mostBest = 1 << 20

// cutoff is the radius beyond which a candidate cannot be among the k.
func (r *ranking) cutoff() float64 {
	if len(r.best.Items) < r.k {
		return math.Inf(1)
	}
	return r.best.Items[0]
}

func (r *ranking) measureBatch(ctx context.Context) error {
	const objectsPerTask = 32
	if len(r.batch) > objectsPerTask {
		return parallel.Each(ctx, len(r.batch), objectsPerTask, func() func(int) error {
			pair := &distance.Pair{Context: ctx}
			return func(i int) error { return r.measure(pair, i) }
		})
	}
	for i := range r.batch {
		if err := r.measure(&r.pair, i); err != nil {
			return err
		}
	}
	return nil
}

func (r *ranking) measure(pair *distance.Pair, i int) error {
	if err := pair.Set(r.batch[i].Q, r.batch[i].O, distance.Auto); err != nil {
		return err
	}
	// One probability takes a fraction of the time of a radius. The margins are for its rounding.
	r.radii[i] = math.Inf(1)
	if cutoff := r.cutoff(); math.IsInf(cutoff, 1) || pair.Within(cutoff*(1+1e-9)) >= r.prob*(1-1e-6) {
		r.radii[i] = pair.Radius(r.prob)
	}
	return nil
}
