package search

import (
	"context"
	"iter"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/object"
	"example.com/nearish/core/parallel"
)

// A Match is a pair of rows that meets a criterion.
type Match struct {
	A, B int32
	Prob float64 // may be 0 if it was not asked for
}

// Matches is a stream of matches in batches. Its order depends on the objects
// alone, and its memory on neither their number nor that of the matches.
type Matches = iter.Seq2[[]Match, error]

// Join yields the pairs, one object from each index, that meet the criterion.
// Without wantProb it skips the probabilities that the bounds make needless.
func Join(ctx context.Context, left, right *Index, c distance.Criterion, wantProb bool) Matches {
	return (&join{left: left, right: right, criterion: c, wantProb: wantProb}).run(ctx)
}

// Pairs is Join within one index: each pair once, and no object with itself.
func Pairs(ctx context.Context, ix *Index, c distance.Criterion, wantProb bool) Matches {
	return (&join{left: ix, right: ix, self: true, criterion: c, wantProb: wantProb}).run(ctx)
}

type join struct {
	left, right    *Index
	self, wantProb bool
	criterion      distance.Criterion
}

type leafPair struct{ left, right *node }

const leafPairsPerTask = 32

func (j *join) run(ctx context.Context) Matches {
	if err := j.right.check(j.criterion.Method(), j.left.sorts...); err != nil {
		return func(yield func([]Match, error) bool) { yield(nil, err) }
	}
	return parallel.Ordered(ctx, j.tasks, func() parallel.Worker[[]leafPair, []Match] {
		var pair distance.Pair
		var found []Match
		return func(ctx context.Context, task []leafPair) (matches []Match, err error) {
			pair.Context, found = ctx, found[:0]
			for _, leaves := range task {
				if found, err = j.compare(&pair, leaves, found); err != nil {
					return nil, err
				}
			}
			return append(matches, found...), nil
		}
	})
}

// tasks yields the pairs of leaves that may hold a match.
func (j *join) tasks(yield func([]leafPair) bool) {
	var task []leafPair
	finished := j.left.root.leaves(func(*node) bool { return false }, func(left *node) bool {
		skip := func(right *node) bool {
			if j.self && right.to <= left.from {
				return true
			}
			reach := j.criterion.Reach(&left.extent, &right.extent)
			return right.gap(left.low, left.high) > reach*reach
		}
		return j.right.root.leaves(skip, func(right *node) bool {
			if task == nil {
				task = make([]leafPair, 0, leafPairsPerTask)
			}
			if task = append(task, leafPair{left, right}); len(task) < leafPairsPerTask {
				return true
			}
			full := task
			task = nil
			return yield(full)
		})
	})
	if finished && task != nil {
		yield(task)
	}
}

func (j *join) compare(pair *distance.Pair, leaves leafPair, found []Match) (_ []Match, err error) {
	for i := leaves.left.from; i < leaves.left.to && err == nil; i++ {
		from := leaves.right.from
		if j.self {
			from = max(from, i+1)
		}
		q := probe{j.left.object(i), j.left.points.Rows[i], j.left.center(i), &j.left.extents[i], &j.criterion, j.wantProb}
		found, err = q.scan(pair, j.right, leaves.right, from, found)
	}
	return found, err
}

// A probe is one object in search of its matches.
type probe struct {
	object    object.Object
	row       int32
	center    []float64
	extent    *distance.Extent
	criterion *distance.Criterion
	wantProb  bool
}

// reach is the squared distance between centres beyond which nothing matches.
func (q *probe) reach(other *distance.Extent) float64 {
	reach := q.criterion.Reach(q.extent, other)
	return reach * reach
}

// scan appends the matches in a leaf, starting at a position.
func (q *probe) scan(pair *distance.Pair, ix *Index, leaf *node, from int, found []Match) ([]Match, error) {
	reach := q.reach(&leaf.extent)
	if leaf.gap(q.center, q.center) > reach {
		return found, nil
	}
	for i := from; i < leaf.to; i++ {
		if gap := squaredDistance(q.center, ix.center(i)); gap > reach || gap > q.reach(&ix.extents[i]) {
			continue
		}
		if err := pair.Set(q.object, ix.object(i), q.criterion.Method()); err != nil {
			return nil, err
		}
		if prob, ok := q.criterion.Test(pair, q.wantProb); ok {
			found = append(found, Match{q.row, ix.points.Rows[i], prob})
		}
	}
	return found, pair.Context.Err()
}
