// Package search finds the objects that are probably near each other without
// trying every pair. It returns exactly what trying every pair would.
package search

import (
	"context"
	"fmt"
	"math"
	"slices"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/internal/kd"
	"example.com/nearish/core/object"
	"example.com/nearish/core/parallel"
)

const leafSize = 16

// An Index is a k-d tree over the centres of some objects. Each node knows how
// far its objects stray from their centres, and objects that are large for their
// node get a subtree of their own, so they do not widen their neighbours' searches.
//
// An Index is immutable and safe to share. It names an object by its row: its
// position in the slice that the Index was made from.
type Index struct {
	objects []object.Object
	space   object.Space
	// One object of each sort, to find the pairs that a method refuses even if they are pruned.
	sorts []object.Object

	// In the order of the tree. A point is a centre and then the object's size.
	points  kd.Points
	extents []distance.Extent
	groups  []group // a tree for each
}

type group struct {
	name string
	root *node
}

type node struct {
	from, to    int
	left, right *node
	low, high   []float64 // around the centres
	extent      distance.Extent
}

// NewIndex indexes objects, which must share a space. It keeps the slice.
func NewIndex(ctx context.Context, objects []object.Object) (*Index, error) {
	return NewGroupedIndex(ctx, objects, nil)
}

// NewGroupedIndex is NewIndex with the name of a group for each object. Joins
// pair only objects whose groups have the same name.
func NewGroupedIndex(ctx context.Context, objects []object.Object, names []string) (*Index, error) {
	ix := &Index{objects: objects}
	if len(objects) == 0 {
		return ix, nil
	}
	if len(objects) > math.MaxInt32 {
		return nil, fmt.Errorf("%d objects; an index holds at most %d", len(objects), math.MaxInt32)
	}
	ix.space = objects[0].Space()
	axes := ix.space.Axes
	ix.points = kd.NewPoints(axes+1, make([]float64, len(objects)*(axes+1)))
	starts := ix.sortByGroup(names)
	byRow := make([]distance.Extent, len(objects))
	err := parallel.Each(ctx, len(objects), 4096, func() func(int) error {
		return func(position int) error {
			row, point := ix.points.Rows[position], ix.points.At(position)
			if err := ix.space.Check(objects[row].Space()); err != nil {
				return err
			}
			byRow[row] = distance.ExtentOf(objects[row])
			copy(point, objects[row].Moments().Mean())
			point[axes] = byRow[row].Size()
			return nil
		}
	})
	if err != nil {
		return nil, err
	}
	for _, o := range objects {
		if !slices.ContainsFunc(ix.sorts, func(seen object.Object) bool { return sameSort(o, seen) }) {
			ix.sorts = append(ix.sorts, o)
		}
	}
	ix.extents = make([]distance.Extent, len(objects))
	return ix, parallel.Each(ctx, len(ix.groups), 1+len(ix.groups)/256, func() func(int) error {
		return func(i int) error {
			ix.groups[i].root = ix.build(ctx, starts[i], starts[i+1], byRow)
			return nil
		}
	})
}

// sortByGroup puts each group's rows together, and returns where each starts and the last ends.
func (ix *Index) sortByGroup(names []string) (starts []int) {
	if names == nil {
		ix.groups = []group{{}}
		return []int{0, len(ix.objects)}
	}
	numbers, groupOf := map[string]int{}, make([]int32, len(names))
	starts = []int{0}
	for row, name := range names {
		number, ok := numbers[name]
		if !ok {
			number, numbers[name] = len(ix.groups), len(ix.groups)
			ix.groups, starts = append(ix.groups, group{name: name}), append(starts, 0)
		}
		groupOf[row] = int32(number)
		starts[number+1]++
	}
	for i := range ix.groups {
		starts[i+1] += starts[i]
	}
	next := slices.Clone(starts)
	for row, number := range groupOf {
		ix.points.Rows[next[number]] = int32(row)
		next[number]++
	}
	return starts
}

func sameSort(a, b object.Object) bool {
	return a.Kind() == b.Kind() && a.HasBoxes() == b.HasBoxes() && a.Blur() > 0 == (b.Blur() > 0)
}

// check returns the error, if any, that pairing others with every object would give.
func (ix *Index) check(method distance.Method, others ...object.Object) error {
	var pair distance.Pair
	for _, other := range others {
		for _, o := range ix.sorts {
			if err := pair.Set(other, o, method); err != nil {
				return err
			}
		}
	}
	return nil
}

// Objects returns the indexed objects, by row.
func (ix *Index) Objects() []object.Object { return ix.objects }

// Bytes is about how much memory the index takes, beside its objects' own.
func (ix *Index) Bytes() int64 {
	const perObject, perAxis = 90, 10
	return int64(len(ix.objects)) * int64(perObject+perAxis*ix.space.Axes)
}

// forkSize is the number of objects that is worth a goroutine.
const forkSize = 8192

func (ix *Index) build(ctx context.Context, from, to int, byRow []distance.Extent) *node {
	axes := ix.space.Axes
	box := make([]float64, 2*axes)
	n := &node{from: from, to: to, low: box[:axes], high: box[axes:]}
	points := ix.points.Slice(from, to)
	widest := 0
	for k := range axes {
		n.low[k], n.high[k] = points.Range(k)
		if n.high[k]-n.low[k] > n.high[widest]-n.low[widest] {
			widest = k
		}
	}
	cut := cutBySize(points, n.high[widest]-n.low[widest])
	if cut == 0 && to-from > leafSize {
		cut = kd.Half(to-from, leafSize)
		points.Select(widest, cut)
	}
	switch {
	case cut == 0 || to-from >= forkSize && ctx.Err() != nil:
		for i := from; i < to; i++ {
			ix.extents[i] = byRow[ix.points.Rows[i]]
			n.extent.Cover(&ix.extents[i])
		}
		return n
	case to-from >= forkSize:
		left := make(chan *node)
		go func() { left <- ix.build(ctx, from, from+cut, byRow) }()
		n.right = ix.build(ctx, from+cut, to, byRow)
		n.left = <-left
	default:
		n.left, n.right = ix.build(ctx, from, from+cut, byRow), ix.build(ctx, from+cut, to, byRow)
	}
	n.extent = n.left.extent
	n.extent.Cover(&n.right.extent)
	return n
}

// cutBySize sets apart the largest objects if they are larger than the node is
// wide. It returns how many are left in front of them, or 0 if it made no cut.
func cutBySize(points kd.Points, width float64) int {
	size := points.Dims - 1
	smallest, largest := points.Range(size)
	if largest <= width || largest <= 8*smallest || len(points.Rows) <= leafSize/2 {
		return 0
	}
	return points.Below(size, largest/4)
}

func (n *node) isLeaf() bool { return n.left == nil }

func (ix *Index) center(position int) []float64 { return ix.points.At(position)[:ix.space.Axes] }

func (ix *Index) object(position int) object.Object { return ix.objects[ix.points.Rows[position]] }

// gap is the least squared distance from a box to a centre in the node.
func (n *node) gap(low, high []float64) float64 {
	sum := 0.0
	for k := range low {
		left, right := n.low[k]-high[k], low[k]-n.high[k]
		// At most one is positive; x + |x| is twice that, without a branch.
		gap := left + math.Abs(left) + (right + math.Abs(right))
		sum += gap * gap
	}
	return sum / 4
}

// leaves yields the leaves under n, in order, except under nodes that skip rejects.
func (n *node) leaves(skip func(*node) bool, yield func(*node) bool) bool {
	switch {
	case skip(n):
		return true
	case n.isLeaf():
		return yield(n)
	}
	return n.left.leaves(skip, yield) && n.right.leaves(skip, yield)
}
