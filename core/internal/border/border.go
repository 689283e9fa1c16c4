// Package border indexes the edges of polygons, lines and points in a plane.
//
// Each ring or line is halved again and again into runs of edges. From outside its box, a
// run winds as its chord does, so a question need only open the runs that are near it.
package border

import (
	"cmp"
	"math"
	"slices"
	"sync/atomic"
	"unsafe"

	"gonum.org/v1/gonum/spatial/r2"
)

// leafEdges is the most edges in a run that is not halved.
const leafEdges = 8

// A Node is a run of edges, or a group of whole rings and lines.
type Node struct {
	Low, High r2.Vec
	// Run is the vertices of a run. Those of an outer ring go anticlockwise, and those of a hole clockwise.
	Run         []r2.Vec
	Left, Right *Node
	Encloses    bool // whether it is of a ring

	Area  float64 // between the run and its chord, with the sign of its winding
	Stray float64 // the greatest distance between them

	moments atomic.Pointer[[]float64]
}

// Ring returns the tree of a ring, which ends where it starts. It keeps the slice, and may reverse it.
func Ring(vertices []r2.Vec, hole bool) *Node {
	if area(vertices) < 0 != hole {
		slices.Reverse(vertices)
	}
	return halve(vertices, true)
}

// Line returns the tree of a line or of one point. It keeps the slice.
func Line(vertices []r2.Vec) *Node {
	if len(vertices) == 1 {
		vertices = []r2.Vec{vertices[0], vertices[0]}
	}
	return halve(vertices, false)
}

// area is the shoelace formula.
func area(vertices []r2.Vec) (sum float64) {
	for i := 2; i < len(vertices); i++ {
		sum += r2.Cross(r2.Sub(vertices[i-1], vertices[0]), r2.Sub(vertices[i], vertices[0]))
	}
	return sum / 2
}

func halve(run []r2.Vec, encloses bool) *Node {
	n := &Node{Run: run, Encloses: encloses}
	first, last := n.Chord()
	for _, v := range run {
		if squared := SquaredGap(r2.Sub(first, v), r2.Sub(last, v)); squared > n.Stray {
			n.Stray = squared
		}
	}
	n.Stray = math.Sqrt(n.Stray)
	if n.Edges() <= leafEdges {
		n.Low, n.High, n.Area = first, first, area(run)
		for _, v := range run {
			n.cover(v, v)
		}
		return n
	}
	half := len(run) / 2
	n.adopt(halve(run[:half+1], encloses), halve(run[half:], encloses))
	n.Area = n.Left.Area + n.Right.Area + area([]r2.Vec{first, run[half], last})
	return n
}

// Group returns the tree of some rings and lines, or nil if there are none. It reorders them.
func Group(members []*Node) *Node {
	switch len(members) {
	case 0:
		return nil
	case 1:
		return members[0]
	}
	n := &Node{Low: members[0].Center(), High: members[0].Center()}
	for _, member := range members {
		n.cover(member.Center(), member.Center())
	}
	widest := r2.Vec{X: 1}
	if half := n.Half(); half.Y > half.X {
		widest = r2.Vec{Y: 1}
	}
	place := func(member *Node) float64 { return r2.Dot(member.Center(), widest) }
	middle, cut := place(n), 0
	for i, member := range members {
		if place(member) < middle {
			members[i], members[cut] = members[cut], member
			cut++
		}
	}
	if min(cut, len(members)-cut) <= len(members)/8 { // the tree would grow deep
		slices.SortFunc(members, func(a, b *Node) int { return cmp.Compare(place(a), place(b)) })
		cut = len(members) / 2
	}
	n.adopt(Group(members[:cut]), Group(members[cut:]))
	return n
}

func (n *Node) adopt(left, right *Node) {
	n.Left, n.Right, n.Low, n.High = left, right, left.Low, left.High
	n.cover(right.Low, right.High)
}

func (n *Node) cover(low, high r2.Vec) {
	n.Low = r2.Vec{X: min(n.Low.X, low.X), Y: min(n.Low.Y, low.Y)}
	n.High = r2.Vec{X: max(n.High.X, high.X), Y: max(n.High.Y, high.Y)}
}

// Center is that of the node's box.
func (n *Node) Center() r2.Vec { return r2.Scale(0.5, r2.Add(n.Low, n.High)) }

// Half is half the size of the node's box.
func (n *Node) Half() r2.Vec { return r2.Scale(0.5, r2.Sub(n.High, n.Low)) }

// Edges is the number in a run.
func (n *Node) Edges() int { return len(n.Run) - 1 }

// Chord returns the ends of a run.
func (n *Node) Chord() (first, last r2.Vec) { return n.Run[0], n.Run[len(n.Run)-1] }

// Bytes is the most memory that the tree comes to take.
func (n *Node) Bytes() int64 {
	const own = int64(unsafe.Sizeof(Node{}))
	if n.Left == nil {
		return own + int64(len(n.Run))*int64(unsafe.Sizeof(r2.Vec{}))
	}
	return own + 8*int64(terms(n.Orders())) + n.Left.Bytes() + n.Right.Bytes()
}

// SquaredGap is the squared distance from the origin to the segment from a to b.
func SquaredGap(a, b r2.Vec) float64 {
	along := r2.Sub(b, a)
	switch {
	case r2.Dot(a, along) >= 0:
		return r2.Norm2(a)
	case r2.Dot(b, along) <= 0:
		return r2.Norm2(b)
	case along.X == 0:
		return a.X * a.X
	case along.Y == 0:
		return a.Y * a.Y
	}
	cross := r2.Cross(a, along)
	return cross / r2.Norm2(along) * cross
}
