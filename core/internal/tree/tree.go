// Package tree is a k-d tree over the centres of some objects. It finds those that may
// be near something, by guaranteed bounds alone, and leaves the rest to its callers.
//
// Each node knows how far its objects stray from their centres. Objects that are large
// for their node get a subtree of their own, so they do not widen their neighbours' searches.
package tree

import (
	"context"
	"slices"

	"example.com/nearish/core/internal/block"
	"example.com/nearish/core/internal/bound"
	"example.com/nearish/core/internal/kd"
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/internal/space"
	"example.com/nearish/core/object"
	"example.com/nearish/core/parallel"
)

// LeafSize is the most objects in a leaf.
const LeafSize = block.Size

// A Forest has a tree for each group of objects. It is immutable once built. An object
// has a row, which is its place in Objects, and a position in the order of the trees.
type Forest struct {
	Objects []object.Object // by row; the forest may hold only some of them
	Space   space.Space
	Groups  []Group

	axes    int
	points  kd.Points // by position: a centre and then the object's size
	extents []bound.Extent
	leaves  []*Node
}

// A Group is the objects that have one name.
type Group struct {
	Name string
	Root *Node
}

// A Node is the objects at positions From up to To.
type Node struct {
	From, To    int
	Left, Right *Node
	Low, High   []float64 // around the centres
	Extent      bound.Extent
	number      int32 // of a leaf
	label       int32 // that all its objects have, or 0
}

// build plants the trees of some rows, and keeps that slice.
func (f *Forest) build(ctx context.Context, rows []int32, names []string) error {
	f.axes = int(f.Space.Axes)
	f.points = kd.Points{Dims: f.axes + 1, Coords: make([]float64, len(rows)*(f.axes+1)), Rows: rows}
	starts := f.sortByGroup(names)
	byRow, err := f.measure(ctx)
	if err != nil {
		return err
	}
	f.extents = make([]bound.Extent, len(rows))
	err = parallel.Each(ctx, len(f.Groups), 1+len(f.Groups)/256, func() func(int) error {
		return func(i int) error {
			f.Groups[i].Root = f.grow(ctx, starts[i], starts[i+1], byRow)
			return nil
		}
	})
	for i := 0; i < len(f.Groups) && err == nil; i++ {
		f.Groups[i].Root.Leaves(func(*Node) bool { return false }, func(leaf *Node) bool {
			leaf.number, f.leaves = int32(len(f.leaves)), append(f.leaves, leaf)
			return true
		})
	}
	return err
}

// measure fills in the points, and returns the extent of each row.
func (f *Forest) measure(ctx context.Context) ([]bound.Extent, error) {
	const objectsPerTask = 4096
	byRow := make([]bound.Extent, len(f.Objects))
	return byRow, parallel.Each(ctx, len(f.points.Rows), objectsPerTask, func() func(int) error {
		return func(position int) error {
			prefetch(f.Objects[f.Row(min(position+lookAhead, f.Len()-1))], f.axes)
			row, point := f.Row(position), f.points.At(position)
			r := record.Record(f.Objects[row])
			byRow[row] = bound.ExtentOf(r)
			copy(point, r.Moments().Mean())
			point[f.axes] = byRow[row].Size()
			return nil
		}
	})
}

// lookAhead is how many objects a pass asks for before it needs them. Each is a miss of the cache.
const lookAhead = 12

func prefetch(o object.Object, axes int) { record.Record(o).PrefetchStatistics(axes) }

// sortByGroup puts each group's rows together, and returns where each starts and the last ends.
func (f *Forest) sortByGroup(names []string) (starts []int) {
	if names == nil {
		f.Groups = []Group{{}}
		return []int{0, len(f.points.Rows)}
	}
	rows := slices.Clone(f.points.Rows)
	numbers, groupOf := map[string]int{}, make([]int32, len(rows))
	starts = []int{0}
	for i, row := range rows {
		name := names[row]
		number, ok := numbers[name]
		if !ok {
			number = len(f.Groups)
			numbers[name] = number
			f.Groups = append(f.Groups, Group{Name: name})
			starts = append(starts, 0)
		}
		groupOf[i] = int32(number)
		starts[number+1]++
	}
	for i := range f.Groups {
		starts[i+1] += starts[i]
	}
	next := slices.Clone(starts)
	for i, number := range groupOf {
		f.points.Rows[next[number]] = rows[i]
		next[number]++
	}
	return starts
}

// forkSize is the number of objects that is worth a goroutine.
const forkSize = 8192

func (f *Forest) grow(ctx context.Context, from, to int, byRow []bound.Extent) *Node {
	box := make([]float64, 2*f.axes)
	n := &Node{From: from, To: to, Low: box[:f.axes], High: box[f.axes:]}
	points := f.points.Slice(from, to)
	widest := 0
	for k := range f.axes {
		n.Low[k], n.High[k] = points.Range(k)
		if n.High[k]-n.Low[k] > n.High[widest]-n.Low[widest] {
			widest = k
		}
	}
	cut := 0
	if to-from > LeafSize/2 {
		cut = points.SetApartLargest(f.axes, n.High[widest]-n.Low[widest])
	}
	if cut == 0 && to-from > LeafSize {
		cut = kd.Half(to-from, LeafSize)
		points.Select(widest, cut)
	}
	switch {
	case cut == 0 || to-from >= forkSize && ctx.Err() != nil:
		for i := from; i < to; i++ {
			f.extents[i] = byRow[f.Row(i)]
			n.Extent.Cover(&f.extents[i])
		}
		return n
	case to-from >= forkSize:
		left := make(chan *Node)
		go func() { left <- f.grow(ctx, from, from+cut, byRow) }()
		n.Right = f.grow(ctx, from+cut, to, byRow)
		n.Left = <-left
	default:
		n.Left = f.grow(ctx, from, from+cut, byRow)
		n.Right = f.grow(ctx, from+cut, to, byRow)
	}
	n.Extent = n.Left.Extent
	n.Extent.Cover(&n.Right.Extent)
	return n
}

// Row is that of the object at a position.
func (f *Forest) Row(position int) int32 { return f.points.Rows[position] }

// Center is that of the object at a position.
func (f *Forest) Center(position int) []float64 { return f.points.At(position)[:f.axes] }

// Extent is that of the object at a position.
func (f *Forest) Extent(position int) *bound.Extent { return &f.extents[position] }

// IsLeaf reports whether the node has no children.
func (n *Node) IsLeaf() bool { return n.Left == nil }

// SquaredGap is the least squared distance from a box to a centre in the node.
func (n *Node) SquaredGap(low, high []float64) float64 {
	return kd.SquaredGap(low, high, n.Low, n.High)
}

// Leaves yields the leaves under n, in order, except under nodes that skip rejects.
func (n *Node) Leaves(skip func(*Node) bool, yield func(*Node) bool) bool {
	switch {
	case skip(n):
		return true
	case n.IsLeaf():
		return yield(n)
	}
	return n.Left.Leaves(skip, yield) && n.Right.Leaves(skip, yield)
}
