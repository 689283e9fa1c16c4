package tree

import (
	"cmp"
	"math"
	"slices"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/internal/bound"
	"example.com/nearish/core/internal/fit"
	"example.com/nearish/core/internal/kd"
	"example.com/nearish/core/internal/kernel"
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/object"
)

// ReachOf returns the reach of a criterion.
func ReachOf(c *distance.Criterion) bound.Reach {
	radius, prob := c.Threshold()
	return bound.NewReach(radius, prob, c.Method().IsFit())
}

// ScreenOf returns the screen of a criterion, if its method has one.
func ScreenOf(c *distance.Criterion) (screen kernel.Screen, ok bool) {
	_, prob := c.Threshold()
	if c.Method() == distance.DAGmS && 1e-6 < prob && prob < 1-1e-6 {
		return kernel.ScreenByGamma(prob, fit.QuantileCurveAt(prob)), true
	}
	return kernel.ScreenByBounds(prob), !c.Method().IsFit()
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

// SquaredReach is the squared distance between centres beyond which nothing qualifies.
func (q *Probe) SquaredReach(other *bound.Extent) float64 {
	reach := q.Reach.Between(q.Extent, other)
	return reach * reach
}

// LeastRadius is the least radius of anything with some extent whose centre is so far away.
// The Reach must have a radius of 0.
func (q *Probe) LeastRadius(squaredGap float64, other *bound.Extent) float64 {
	return math.Sqrt(squaredGap)*(1-1e-9) - q.Reach.Between(q.Extent, other)
}

// InLeaf appends the positions within reach in a leaf, starting at from.
func (q *Probe) InLeaf(f *Forest, leaf *Node, from int, positions []int32) []int32 {
	reach := q.SquaredReach(&leaf.Extent)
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

func (q *Query) candidates(reach *bound.Reach, rows []int32) []int32 {
	probe, start := NewProbe(q.Q, reach), len(rows)
	tooFar := func(n *Node) bool { return n.SquaredGap(probe.Center, probe.Center) > probe.SquaredReach(&n.Extent) }
	for _, g := range q.Groups {
		g.Root.Leaves(tooFar, func(leaf *Node) bool {
			rows = probe.InLeaf(q.Forest, leaf, leaf.From, rows)
			return true
		})
	}
	positions := rows[start:]
	rows = rows[:start]
	for _, position := range positions {
		// A leaf reaches as far as its widest object, and a look at this one's own reach costs less than fetching it.
		near := kd.Squared(probe.Center, q.Center(int(position))) <= probe.SquaredReach(q.Extent(int(position)))
		if row := q.Row(int(position)); near && q.Has(row) {
			rows = append(rows, row)
		}
	}
	return rows
}

// Candidates appends, in order, every row that may be within reach of the queries' object.
func Candidates(queries []Query, reach *bound.Reach, rows []int32) []int32 {
	start := len(rows)
	for i := range queries {
		rows = queries[i].candidates(reach, rows)
	}
	slices.Sort(rows[start:])
	return rows
}

// Operands returns the query and the object of a row, in the space where they meet.
func Operands(queries []Query, row int32) (q, o object.Object) {
	in := &queries[0]
	if !in.Has(row) {
		in = &queries[1]
	}
	return in.Q, in.Objects[row]
}

// A Tester tries candidates against one object.
type Tester struct {
	Pair      distance.Pair // must have a Context
	Criterion *distance.Criterion
	WantProb  bool
}

// Test calls found for those of the rows that meet the criterion with the queries' object.
func (t *Tester) Test(queries []Query, rows []int32, found func(row int32, prob float64)) error {
	for _, row := range rows {
		q, o := Operands(queries, row)
		if err := cmp.Or(t.Pair.Set(q, o, t.Criterion.Method()), t.Pair.Context.Err()); err != nil {
			return err
		}
		if prob, ok := t.Criterion.Test(&t.Pair, t.WantProb); ok {
			found(row, prob)
		}
	}
	return t.Pair.Context.Err()
}
