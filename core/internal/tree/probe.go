package tree

import (
	"cmp"
	"slices"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/internal/bound"
	"example.com/nearish/core/internal/kd"
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/object"
)

// ReachOf returns the reach of a criterion.
func ReachOf(c *distance.Criterion) bound.Reach {
	radius, prob := c.Threshold()
	return bound.NewReach(radius, prob, c.Method().IsFit())
}

// Check returns the error, if any, that pairing others with every object would give.
func (f *Forest) Check(method distance.Method, others ...object.Object) error {
	var pair distance.Pair
	for _, other := range others {
		if other.IsZero() {
			return object.ErrZero
		}
		for _, o := range f.Sorts {
			if err := pair.Set(other, o, method); err != nil {
				return err
			}
		}
	}
	return nil
}

// A Probe is one object in search of those within some reach.
type Probe struct {
	Center []float64
	Extent *bound.Extent
	Reach  *bound.Reach
}

// NewProbe returns the probe of an object.
func NewProbe(q object.Object, reach *bound.Reach) Probe {
	r := record.Record(q)
	return Probe{r.Moments().Mean(), new(bound.ExtentOf(r)), reach}
}

// squaredReach is the squared distance between centres beyond which nothing qualifies.
func (q *Probe) squaredReach(other *bound.Extent) float64 {
	reach := q.Reach.Between(q.Extent, other)
	return reach * reach
}

// InLeaf appends the positions within reach in a leaf, starting at from.
func (q *Probe) InLeaf(f *Forest, leaf *Node, from int, positions []int32) []int32 {
	reach := q.squaredReach(&leaf.Extent)
	if from >= leaf.To || leaf.SquaredGap(q.Center, q.Center) > reach {
		return positions
	}
	// Every position is written and some are kept, as a branch here cannot be predicted.
	n := len(positions)
	positions = slices.Grow(positions, leaf.To-from)[:n+leaf.To-from]
	for i := from; i < leaf.To; i++ {
		positions[n] = int32(i)
		keep := 0
		if kd.Squared(q.Center, f.points.Coords[i*f.points.Dims:]) <= reach {
			keep = 1
		}
		n += keep
	}
	return positions[:n]
}

// Candidates appends, in order, every row that may be within reach of q, which has passed Check.
func (f *Forest) Candidates(q object.Object, reach *bound.Reach, rows []int32) []int32 {
	probe, start := NewProbe(q, reach), len(rows)
	tooFar := func(n *Node) bool { return n.SquaredGap(probe.Center, probe.Center) > probe.squaredReach(&n.Extent) }
	for _, g := range f.Groups {
		g.Root.Leaves(tooFar, func(leaf *Node) bool {
			rows = probe.InLeaf(f, leaf, leaf.From, rows)
			return true
		})
	}
	for i := start; i < len(rows); i++ {
		rows[i] = f.Row(int(rows[i]))
	}
	slices.Sort(rows[start:])
	return rows
}

// A Tester tries candidates against one object.
type Tester struct {
	Pair      distance.Pair // must have a Context
	Criterion *distance.Criterion
	WantProb  bool
}

// Test calls found for those of the rows that meet the criterion with q.
func (t *Tester) Test(f *Forest, q object.Object, rows []int32, found func(row int32, prob float64)) error {
	for _, row := range rows {
		if err := cmp.Or(t.Pair.Set(q, f.Objects[row], t.Criterion.Method()), t.Pair.Context.Err()); err != nil {
			return err
		}
		if prob, ok := t.Criterion.Test(&t.Pair, t.WantProb); ok {
			found(row, prob)
		}
	}
	return t.Pair.Context.Err()
}
