package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"

	"example.com/nearish/core/internal/estimate"
	"example.com/nearish/core/internal/space"
	"example.com/nearish/core/parallel"
)

// A Counterpart is a row of each of two catalogues, which may be the same thing.
type Counterpart struct {
	A, B   int32
	Sigmas float64 // as distance.Mahalanobis gives it
	// LogLikelihood is the logarithm of the density of N(0, S) at δ, in real units. If S is singular, that
	// is within the subspace that it spans. It is infinite if both are certain.
	LogLikelihood float64
}

// Keep says which counterparts are wanted.
type Keep uint8

// The choices.
const (
	KeepAll    Keep = iota
	KeepBest        // the likeliest for each A
	KeepUnique      // one to one, taking the likeliest pair that is left each time
)

// ParseKeep reads "all", "best" or "unique", in any case.
func ParseKeep(name string) (Keep, error) {
	i := slices.Index([]string{KeepAll: "all", KeepBest: "best", KeepUnique: "unique"}, strings.ToLower(name))
	if i < 0 {
		return 0, errors.New("want 'all', 'best' or 'unique'")
	}
	return Keep(i), nil
}

// Counterparts is a stream of them in batches.
type Counterparts = iter.Seq2[[]Counterpart, error]

// CrossMatch yields the pairs, one row from each catalogue, that are at most so many σ apart. Those of one A
// come together, the likeliest first. With KeepUnique they come only once all are known, the likeliest first.
func CrossMatch(ctx context.Context, left, right *Catalogue, sigmas float64, keep Keep) Counterparts {
	return func(yield func([]Counterpart, error) bool) {
		m := &matching{left: left, right: right, sigmas: sigmas}
		for batch, err := range m.run(ctx, keep) {
			if !yield(batch, err) {
				return
			}
		}
	}
}

type matching struct {
	left, right *Catalogue
	sigmas      float64
	tree        *estimate.Tree
}

func (m *matching) run(ctx context.Context, keep Keep) Counterparts {
	if !(m.sigmas >= 0) {
		return parallel.Failed[[]Counterpart](fmt.Errorf("sigmas is %v; want 0 or more", m.sigmas))
	}
	if len(m.left.estimates) == 0 || len(m.right.estimates) == 0 {
		return func(func([]Counterpart, error) bool) {}
	}
	_, err := space.Meet(m.left.space, m.right.space)
	if err == nil {
		m.tree, err = m.right.indexFor(ctx, m.left)
	}
	if err != nil {
		return parallel.Failed[[]Counterpart](err)
	}
	rows, err := m.tree.Tour(ctx, m.left.estimates)
	if err != nil {
		return parallel.Failed[[]Counterpart](err)
	}
	switch keep {
	case KeepBest:
		return m.shortlists(ctx, rows, 1, nil)
	case KeepUnique:
		return func(yield func([]Counterpart, error) bool) { yield(m.oneToOne(ctx, rows)) }
	}
	return m.shortlists(ctx, rows, math.MaxInt32, nil)
}

// compare puts the likelier pair first.
func (m *matching) compare(x, y Counterpart) int {
	switch {
	case x.LogLikelihood != y.LogLikelihood:
		return cmp.Compare(y.LogLikelihood, x.LogLikelihood)
	case x.A != y.A:
		return m.left.compareRows(x.A, y.A)
	}
	return m.right.compareRows(x.B, y.B)
}

// shortlists yields, for each of some rows on the left, its likeliest few counterparts among those that are
// wanted. wanted may be nil.
func (m *matching) shortlists(ctx context.Context, rows []int32, few int, wanted func(Counterpart) bool) Counterparts {
	const rowsPerTask = 1024
	newWorker := func() parallel.Worker[[]int32, shortlisted] {
		s := &shortlister{matching: m, probe: m.tree.Probe(m.sigmas), few: few, wanted: wanted}
		return s.list
	}
	return func(yield func([]Counterpart, error) bool) {
		// A task that finds very many pairs stops short, so that memory stays bounded. Its other rows come next.
		var run func(rows []int32, size int) bool
		run = func(rows []int32, size int) bool {
			for task, err := range parallel.Ordered(ctx, slices.Chunk(rows, size), newWorker) {
				if !yield(task.found, err) || err != nil {
					return false
				}
				if len(task.rest) > 0 && !run(task.rest, 1+task.done/2) {
					return false
				}
			}
			return true
		}
		run(rows, min(rowsPerTask, 1+len(rows)/64))
	}
}

// shortlisted is what a task has found, for all its rows but the rest.
type shortlisted struct {
	found []Counterpart
	done  int
	rest  []int32
}

// A shortlister is the scratch space of one core.
type shortlister struct {
	*matching
	probe  *estimate.Probe
	few    int
	wanted func(Counterpart) bool

	batch estimate.Batch
	a     int32
	found []Counterpart
	first int // of a's, in found
}

func (s *shortlister) list(ctx context.Context, rows []int32) (shortlisted, error) {
	const mostPairs = 1 << 17
	s.found = s.found[:0]
	s.batch.Gather(s.left.estimates, rows)
	add, done := s.add, 0
	for ; done < len(rows) && len(s.found) < mostPairs && ctx.Err() == nil; done++ {
		s.a, s.first = rows[done], len(s.found)
		s.probe.Find(s.batch.Estimates[done], add)
		s.trim()
	}
	return shortlisted{slices.Clone(s.found), done, rows[done:]}, nil
}

func (s *shortlister) add(b int32, sigmas, logLikelihood float64) {
	pair := Counterpart{s.a, b, sigmas, logLikelihood}
	if s.wanted != nil && !s.wanted(pair) {
		return
	}
	s.found = append(s.found, pair)
	if (len(s.found)-s.first)/2 >= s.few {
		s.trim()
		s.probe.Demand(s.found[len(s.found)-1].LogLikelihood)
	}
}

// trim keeps the likeliest few of a's, in order.
func (s *shortlister) trim() {
	own := s.found[s.first:]
	if len(own) > 1 {
		slices.SortFunc(own, s.compare)
		s.found = s.found[:s.first+min(len(own), s.few)]
	}
}
