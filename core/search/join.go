package search

import (
	"context"
	"iter"

	"example.com/nearish/core/distance"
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
		return parallel.Failed[[]Match](err)
	}
	tasks := func(yield func([]leafPair) bool) { j.tasks(ctx, yield) }
	return parallel.Ordered(ctx, tasks, func() parallel.Worker[[]leafPair, []Match] {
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
func (j *join) tasks(ctx context.Context, yield func([]leafPair) bool) {
	var task []leafPair
	add := func(left, right *node) bool {
		if task == nil {
			task = make([]leafPair, 0, leafPairsPerTask)
		}
		if task = append(task, leafPair{left, right}); len(task) < leafPairsPerTask {
			return true
		}
		full := task
		task = nil
		return yield(full)
	}
	rightRoots := map[string]*node{}
	for _, g := range j.right.groups {
		rightRoots[g.name] = g.root
	}
	for _, g := range j.left.groups {
		if right := rightRoots[g.name]; right != nil && !j.leafPairs(ctx, g.root, right, add) {
			return
		}
	}
	if task != nil {
		yield(task)
	}
}

func (j *join) leafPairs(ctx context.Context, leftRoot, rightRoot *node, yield func(left, right *node) bool) bool {
	return leftRoot.leaves(func(*node) bool { return false }, func(left *node) bool {
		skip := func(right *node) bool {
			if j.self && right.to <= left.from {
				return true
			}
			reach := j.criterion.Reach(&left.extent, &right.extent)
			return right.gap(left.low, left.high) > reach*reach
		}
		return ctx.Err() == nil && rightRoot.leaves(skip, func(right *node) bool { return yield(left, right) })
	})
}

func (j *join) compare(pair *distance.Pair, leaves leafPair, found []Match) (_ []Match, err error) {
	for i := leaves.left.from; i < leaves.left.to && err == nil; i++ {
		from := leaves.right.from
		if j.self {
			from = max(from, i+1)
		}
		q := probe{j.left.center(i), &j.left.extents[i], &j.criterion}
		var room [leafSize]int32
		for _, position := range q.candidates(j.right, leaves.right, from, room[:0]) {
			if err := pair.Set(j.left.object(i), j.right.object(int(position)), j.criterion.Method()); err != nil {
				return nil, err
			}
			if prob, ok := j.criterion.Test(pair, j.wantProb); ok {
				found = append(found, Match{j.left.points.Rows[i], j.right.points.Rows[position], prob})
			}
		}
		err = pair.Context.Err()
	}
	return found, err
}
