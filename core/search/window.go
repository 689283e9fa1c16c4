package search

import (
	"context"
	"iter"

	"example.com/nearish/core/clock"
	"example.com/nearish/core/distance"
	"example.com/nearish/core/internal/tree"
	"example.com/nearish/core/parallel"
)

// Join is like the function of that name, for the pairs that are at most a window apart in time.
// Its memory grows with the number of fixes in a window.
func (t *Timeline) Join(
	ctx context.Context, right *Timeline, c distance.Criterion, window clock.Span, wantProb bool,
) Matches {
	w := &windowed{left: t, right: right, window: window, join: newJoin(c, wantProb)}
	return w.matches(ctx)
}

// Pairs is Join within one timeline: each pair once, and only fixes of two different tracks.
func (t *Timeline) Pairs(ctx context.Context, c distance.Criterion, window clock.Span, wantProb bool) Matches {
	return t.betweenTracks(c, window, wantProb).matches(ctx)
}

func (t *Timeline) betweenTracks(c distance.Criterion, window clock.Span, wantProb bool) *windowed {
	w := &windowed{left: t, right: t, window: window, join: newJoin(c, wantProb)}
	w.join.self = true
	w.join.acrossLabels = true
	return w
}

// A windowed search joins each stage with itself and with the one before.
type windowed struct {
	left, right *Timeline
	window      clock.Span
	join        join // the model for those of the stretches
}

// A step is a task of a windowed search, and then its result.
type step struct {
	join        *join
	leaves      []leafPair
	left, right []Fix
	matches     []Match // of positions in left and right

	// The last step of a stage has nothing but these.
	passed  int // how many fixes the stage had
	settled clock.Time

	err error // why there are no more steps
}

func (w *windowed) matches(ctx context.Context) Matches {
	return func(yield func([]Match, error) bool) {
		for s, err := range w.run(ctx) {
			for i := range s.matches {
				m := &s.matches[i]
				m.A, m.B = s.left[m.A].Row, s.right[m.B].Row
			}
			if !yield(s.matches, err) {
				return
			}
		}
	}
}

// run yields the steps in order of their stages, with their matches.
func (w *windowed) run(ctx context.Context) iter.Seq2[step, error] {
	if _, err := tree.Meetings(ctx, &w.left.sorts, &w.right.sorts, w.join.criterion.Method()); err != nil {
		return parallel.Failed[step](err)
	}
	return parallel.Ordered(ctx, w.steps(ctx), func() parallel.Worker[step, step] {
		var c comparer
		return func(ctx context.Context, s step) (_ step, err error) {
			if s.err != nil {
				return s, s.err
			}
			s.matches, err = c.compare(ctx, s.join, s.leaves)
			return s, err
		}
	})
}

func (w *windowed) steps(ctx context.Context) iter.Seq[step] {
	return func(yield func(step) bool) {
		before := new(stage)
		for now, err := range indexedStages(ctx, w.left, w.right, w.window) {
			if err != nil {
				yield(step{err: err})
				return
			}
			more := w.between(ctx, &before.left, w.rightOf(now), yield) &&
				(w.join.self || w.between(ctx, &now.left, w.rightOf(before), yield)) &&
				w.between(ctx, &now.left, w.rightOf(now), yield) &&
				yield(step{passed: len(now.left.fixes), settled: now.settled})
			if !more {
				return
			}
			before = now
		}
	}
}

// rightOf returns the right side of a stage. A timeline that is on both sides is indexed once.
func (w *windowed) rightOf(s *stage) *stretch {
	if w.left == w.right {
		return &s.left
	}
	return &s.right
}

// between yields the steps that join two stretches, and reports whether to go on.
func (w *windowed) between(ctx context.Context, left, right *stretch, yield func(step) bool) bool {
	meetings, err := tree.Meetings(ctx, &left.index, &right.index, w.join.criterion.Method())
	if err != nil {
		yield(step{err: err})
		return false
	}
	j := w.join
	j.self = j.self && left == right
	j.partners = slabsAround
	j.admits = func(a, b int32) bool { return w.admits(&left.fixes[a], &right.fixes[b]) }
	for leaves := range j.tasks(ctx, meetings) {
		if !yield(step{join: &j, leaves: leaves, left: left.fixes, right: right.fixes}) {
			return false
		}
	}
	return true
}

func (w *windowed) admits(a, b *Fix) bool {
	if w.join.acrossLabels && (a.Track == b.Track || a.Track == 0 || b.Track == 0) {
		return false
	}
	return w.window.Reaches(a.Time, b.Time) && w.window.Reaches(b.Time, a.Time)
}
