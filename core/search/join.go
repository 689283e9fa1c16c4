package search

import (
	"cmp"
	"context"
	"iter"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/internal/block"
	"example.com/nearish/core/internal/bound"
	"example.com/nearish/core/internal/kernel"
	"example.com/nearish/core/internal/tree"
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
	j := newJoin(c, wantProb)
	return j.run(ctx, left, right)
}

// Pairs is Join within one index: each pair once, and no object with itself.
func Pairs(ctx context.Context, ix *Index, c distance.Criterion, wantProb bool) Matches {
	j := newJoin(c, wantProb)
	j.self = true
	return j.run(ctx, ix, ix)
}

// Links is Pairs without probabilities, for a caller that joins the pairs into sets. setOf names a row's set
// once the row has no need of further pairs within it, and is −1 until then. Sets may only merge.
// In a crowd, Links then leaves out many pairs of one set. setOf is called on the caller's goroutine.
func Links(ctx context.Context, ix *Index, c distance.Criterion, setOf func(row int32) int32) Matches {
	j := newJoin(c, false)
	j.self, j.sets = true, &sets{of: setOf, settled: map[*tree.Node]bool{}}
	return j.run(ctx, ix, ix)
}

// sets remembers the nodes whose rows are all of one set.
type sets struct {
	of      func(row int32) int32
	settled map[*tree.Node]bool
}

// ofNode is −1 unless all the node's rows have one set.
func (s *sets) ofNode(f *tree.Forest, n *tree.Node) int32 {
	set := s.of(f.Row(n.From))
	if set < 0 || s.settled[n] {
		return set
	}
	if n.IsLeaf() {
		for i := n.From + 1; i < n.To; i++ {
			if s.of(f.Row(i)) != set {
				return -1
			}
		}
	} else if s.ofNode(f, n.Left) != set || s.ofNode(f, n.Right) != set {
		return -1
	}
	s.settled[n] = true
	return set
}

type join struct {
	sets           *sets // or nil
	self, wantProb bool
	criterion      distance.Criterion
	reach          bound.Reach

	partners     func(group string) []string // the groups on the right that one on the left may match
	admits       func(a, b int32) bool       // whether two rows may match; nil if all may
	acrossLabels bool                        // admits refuses rows that have the same label
}

func newJoin(c distance.Criterion, wantProb bool) join {
	sameName := func(group string) []string { return []string{group} }
	return join{criterion: c, wantProb: wantProb, reach: tree.ReachOf(&c), partners: sameName}
}

type leafPair struct {
	meeting     *tree.Meeting
	screening   *screening // or nil
	left, right *tree.Node
}

const leafPairsPerTask = 64

func (j *join) run(ctx context.Context, left, right *Index) Matches {
	meetings, err := tree.Meetings(ctx, left.inner(), right.inner(), j.criterion.Method())
	if err != nil {
		return parallel.Failed[[]Match](err)
	}
	return parallel.Ordered(ctx, j.tasks(ctx, meetings), func() parallel.Worker[[]leafPair, []Match] {
		var c comparer
		return func(ctx context.Context, task []leafPair) ([]Match, error) { return c.compare(ctx, j, task) }
	})
}

// A comparer is the scratch space of one core.
type comparer struct {
	pair     distance.Pair
	found    []Match
	gaps     kernel.Gaps
	verdicts [block.Size]kernel.Verdict
}

func (c *comparer) compare(ctx context.Context, j *join, task []leafPair) (matches []Match, err error) {
	c.pair.Context = ctx
	c.found = c.found[:0]
	for i := range task {
		if verdicts, ok := c.judge(&task[i]); ok {
			err = c.compareScreened(j, &task[i], verdicts)
		} else {
			err = c.compareLeaves(j, &task[i])
		}
		if err != nil {
			return nil, err
		}
	}
	return append(matches, c.found...), nil
}

// tasks yields the pairs of leaves that may hold a match.
func (j *join) tasks(ctx context.Context, meetings []tree.Meeting) iter.Seq[[]leafPair] {
	return func(yield func([]leafPair) bool) {
		for i := range meetings {
			if !j.meet(ctx, &meetings[i], yield) {
				return
			}
		}
	}
}

func (j *join) meet(ctx context.Context, meeting *tree.Meeting, yield func([]leafPair) bool) bool {
	var task []leafPair
	screening := j.screening(ctx, meeting)
	add := func(left, right *tree.Node) bool {
		if task == nil {
			task = make([]leafPair, 0, leafPairsPerTask)
		}
		task = append(task, leafPair{meeting, screening, left, right})
		if len(task) < leafPairsPerTask {
			return true
		}
		full := task
		task = nil
		return yield(full)
	}
	rightRoots := map[string]*tree.Node{}
	for _, g := range meeting.Right.Groups {
		rightRoots[g.Name] = g.Root
	}
	for _, g := range meeting.Left.Groups {
		for _, name := range j.partners(g.Name) {
			if right := rightRoots[name]; right != nil && !j.leafPairs(ctx, meeting, g.Root, right, add) {
				return false
			}
		}
	}
	return task == nil || yield(task)
}

func (j *join) leafPairs(
	ctx context.Context, m *tree.Meeting, leftRoot, rightRoot *tree.Node, yield func(a, b *tree.Node) bool,
) bool {
	return leftRoot.Leaves(func(*tree.Node) bool { return false }, func(left *tree.Node) bool {
		skip := func(right *tree.Node) bool {
			if j.self && right.To <= left.From || j.acrossLabels && left.SharesLabel(right) {
				return true
			}
			reach := j.reach.Between(&left.Extent, &right.Extent)
			if right.SquaredGap(left.Low, left.High) > reach*reach {
				return true
			}
			if j.sets == nil || right.IsLeaf() && right.Diameter() > reach/4 {
				return false
			}
			set := j.sets.ofNode(m.Left.Forest, left)
			return set >= 0 && set == j.sets.ofNode(m.Right.Forest, right)
		}
		return ctx.Err() == nil && rightRoot.Leaves(skip, func(right *tree.Node) bool { return yield(left, right) })
	})
}

func (c *comparer) compareLeaves(j *join, leaves *leafPair) (err error) {
	left, right := &leaves.meeting.Left, &leaves.meeting.Right
	for i := leaves.left.From; i < leaves.left.To && err == nil; i++ {
		from := leaves.right.From
		if j.self {
			from = max(from, i+1)
		}
		q := tree.Probe{Center: left.Center(i), Extent: left.Extent(i), Reach: &j.reach}
		var room [tree.LeafSize]int32
		for _, position := range q.InLeaf(right.Forest, leaves.right, from, room[:0]) {
			if a, b := left.Row(i), right.Row(int(position)); err == nil && j.wants(leaves.meeting, a, b) {
				err = c.test(j, leaves.meeting, a, b)
			}
		}
		err = cmp.Or(err, c.pair.Context.Err())
	}
	return err
}

// wants reports whether two rows are a pair of a meeting that may match.
func (j *join) wants(m *tree.Meeting, a, b int32) bool {
	return (m.Left.Has(a) || m.Right.Has(b)) && (j.admits == nil || j.admits(a, b))
}

func (c *comparer) test(j *join, m *tree.Meeting, a, b int32) error {
	if err := c.pair.Set(m.Left.Objects[a], m.Right.Objects[b], j.criterion.Method()); err != nil {
		return err
	}
	if prob, ok := j.criterion.Test(&c.pair, j.wantProb); ok {
		c.found = append(c.found, Match{a, b, prob})
	}
	return nil
}
