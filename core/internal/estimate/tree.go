package estimate

import (
	"context"
	"math"
	"slices"
	"sync"

	"example.com/nearish/core/internal/kd"
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/parallel"
)

// A Tree is a k-d tree over some estimates. Each node has the highest ceiling under it, for each axis. So a few
// wide errors open only the paths to themselves, and the units of the axes do not matter. It is safe to share.
type Tree struct {
	estimates []Estimate // by row
	leaves    []Batch    // the same, as the leaves have them
	points    kd.Points
	boxes     []interval // by node, each before its children, and then by axis
	cuts      []cut      // by the first leaf on their right
	partners  []float64  // their usual variance on each axis

	// girths has the least of any estimate under each node.
	girths func() []float64
}

// An interval is one axis of a node.
type interval struct{ low, high, ceiling float64 }

// A cut is where a node's children part: the gap between them on one axis, with the node's ceiling.
type cut struct {
	axis int
	gap  interval
}

const leafSize = 16

// TreeBytes is about what a tree takes for each estimate with so many axes.
func TreeBytes(axes int) int { return 12*(axes+1) + 1 + viewBytes + mostGathered*record.WordBytes }

// NewTree indexes at least one estimate, for partners like those given. It keeps the slice.
func NewTree(ctx context.Context, estimates, partners []Estimate) (*Tree, error) {
	axes := 0
	for _, e := range estimates {
		axes = max(axes, e.axes())
	}
	t := &Tree{estimates: estimates, partners: usualCeiling(partners, axes)}
	t.points = kd.NewPoints(axes, make([]float64, axes*len(estimates)))
	t.boxes = make([]interval, nodesFor(len(estimates))*axes)
	t.cuts = make([]cut, len(estimates)/leafSize+1)
	t.leaves = make([]Batch, len(t.cuts))
	t.girths = sync.OnceValue(func() []float64 {
		girths := make([]float64, nodesFor(len(estimates)))
		t.findGirths(t.root(), girths, new(Gap))
		return girths
	})
	for row, e := range estimates {
		copy(t.points.At(row), e.position())
	}
	t.grow(ctx, t.root())
	return t, ctx.Err()
}

func nodesFor(estimates int) int { return 2*((estimates+leafSize-1)/leafSize) - 1 }

// ceilingOn is infinite for the height of an estimate that has none.
func (e Estimate) ceilingOn(axis int) float64 {
	if axis >= e.axes() {
		return math.Inf(1)
	}
	return e.ceiling()[axis]
}

// usualCeiling is the median on each axis, of a few estimates.
func usualCeiling(estimates []Estimate, axes int) []float64 {
	const most = 101
	usual, some := make([]float64, axes), make([]float64, min(len(estimates), most))
	for k := range usual {
		for i := range some {
			some[i] = estimates[i*len(estimates)/len(some)].ceilingOn(k)
		}
		slices.Sort(some)
		usual[k] = some[len(some)/2]
	}
	return usual
}

// Suits reports whether the tree is cut about as it would be for other partners. It finds them all regardless.
func (t *Tree) Suits(partners []Estimate) bool {
	const mostSkew = 1000 // between the variances of two axes
	own := usualCeiling(t.estimates, t.points.Dims)
	least, most := math.Inf(1), 0.0
	for k, usual := range usualCeiling(partners, t.points.Dims) {
		change := 1.0
		if usual != t.partners[k] {
			change = (usual + own[k] + leastVariance) / (t.partners[k] + own[k] + leastVariance)
		}
		least, most = min(least, change), max(most, change)
	}
	return !(most > mostSkew*least)
}

// A node is its number, and the positions under it.
type node struct {
	number int
	parallel.Span
}

func (t *Tree) root() node { return node{0, parallel.Span{To: len(t.estimates)}} }

func (n node) isLeaf() bool { return n.To-n.From <= leafSize }

func (n node) children() (left, right node) {
	half := kd.Half(n.To-n.From, leafSize)
	left = node{n.number + 1, parallel.Span{From: n.From, To: n.From + half}}
	return left, node{left.number + nodesFor(half), parallel.Span{From: left.To, To: n.To}}
}

func (t *Tree) box(n node) []interval { return t.boxes[n.number*t.points.Dims:][:t.points.Dims] }

func (t *Tree) grow(ctx context.Context, n node) {
	const forkSize = 8192 // is worth a goroutine
	points, box := t.points.Slice(n.From, n.To), t.box(n)
	for k := range box {
		box[k].low, box[k].high = points.Range(k)
	}
	if n.isLeaf() {
		leaf := &t.leaves[n.From/leafSize]
		leaf.Gather(t.estimates, points.Rows)
		for _, e := range leaf.Estimates {
			for k := range box {
				box[k].ceiling = max(box[k].ceiling, e.ceilingOn(k))
			}
		}
		return
	}
	left, right := n.children()
	axis := t.widest(box, points.Rows)
	points.Select(axis, left.To-left.From)
	switch {
	case n.To-n.From < forkSize:
		t.grow(ctx, left)
		t.grow(ctx, right)
	case ctx.Err() == nil:
		var half sync.WaitGroup
		half.Go(func() { t.grow(ctx, left) })
		t.grow(ctx, right)
		half.Wait()
	}
	for k := range box {
		box[k].ceiling = max(t.box(left)[k].ceiling, t.box(right)[k].ceiling)
	}
	t.cuts[right.From/leafSize] = cut{axis, interval{t.box(left)[axis].high, t.box(right)[axis].low, box[axis].ceiling}}
}

// widest returns the axis along which a box is the most σ wide, for the median of three of its rows.
func (t *Tree) widest(box []interval, rows []int32) (axis int) {
	first, middle, last := t.estimates[rows[0]], t.estimates[rows[len(rows)/2]], t.estimates[rows[len(rows)-1]]
	most := 0.0
	for k, along := range box {
		a, b, c := first.ceilingOn(k), middle.ceilingOn(k), last.ceilingOn(k)
		usual := max(min(a, b), min(max(a, b), c))
		width := (along.high - along.low) / math.Sqrt(usual+t.partners[k]+leastVariance)
		if width > most {
			axis, most = k, width
		}
	}
	return axis
}
