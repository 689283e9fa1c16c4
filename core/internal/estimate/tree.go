package estimate

import (
	"context"
	"math"
	"slices"
	"sync"

	"example.com/nearish/core/internal/kd"
	"example.com/nearish/core/parallel"
)

// A Tree is a k-d tree over some estimates. Each node has the highest ceiling under it, for each axis. So a few
// wide errors open only the paths to themselves, and the units of the axes do not matter. It is safe to share.
type Tree struct {
	estimates []Estimate // by row
	points    kd.Points
	boxes     []interval // by node, each before its children, and then by axis
	partners  []float64  // their usual variance on each axis

	// logPeak is the highest of any estimate, on the level.
	logPeak func() float64
}

// An interval is one axis of a node.
type interval struct{ low, high, ceiling float64 }

const leafSize = 16

// BytesPerAxis is about what a tree takes for each axis of each estimate.
const BytesPerAxis = 8 + 4

// NewTree indexes at least one estimate, for partners like those given. It keeps the slice.
func NewTree(ctx context.Context, estimates, partners []Estimate) (*Tree, error) {
	axes := 0
	for _, e := range estimates {
		axes = max(axes, e.axes())
	}
	t := &Tree{estimates: estimates, partners: usualCeiling(partners, axes)}
	t.points = kd.NewPoints(axes, make([]float64, axes*len(estimates)))
	t.boxes = make([]interval, nodesFor(len(estimates))*axes)
	t.logPeak = sync.OnceValue(func() float64 {
		var g Gap
		highest := math.Inf(-1)
		for _, e := range estimates {
			highest = max(highest, g.logPeakOf(e))
		}
		return highest
	})
	for row, e := range estimates {
		copy(t.points.At(row), e.position())
	}
	t.grow(ctx, node{0, parallel.Span{To: len(estimates)}})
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
		for _, row := range points.Rows {
			for k := range box {
				box[k].ceiling = max(box[k].ceiling, t.estimates[row].ceilingOn(k))
			}
		}
		return
	}
	left, right := n.children()
	points.Select(t.widest(box, points.Rows), left.To-left.From)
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
