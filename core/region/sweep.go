package region

import (
	"cmp"
	"iter"
	"math"
	"math/big"
	"slices"
	"sort"
)

// A sweptEdge has its ends in the order in which a sweep meets them.
type sweptEdge struct {
	from, to Point
	ring     *Point // the first vertex of its ring
	step     int32  // what crossing it upwards adds to the number of polygons that cover a place
	cover    int32  // that number, just above it
}

// sweptEdgeOf returns the edge from a to b that has step polygons on its left.
func sweptEdgeOf(a, b Point, step int32) sweptEdge {
	if sweepOrder(a, b) > 0 {
		return sweptEdge{from: b, to: a, step: -step}
	}
	return sweptEdge{from: a, to: b, step: step}
}

func sweptEdges(polygons [][][]Point) []sweptEdge {
	var edges []sweptEdge
	for _, rings := range polygons {
		for _, ring := range woundLeft(rings) {
			edges = slices.Grow(edges, len(ring))
			for i := 1; i < len(ring); i++ {
				if e := sweptEdgeOf(ring[i-1], ring[i], 1); e.from != e.to {
					e.ring = &ring[0]
					edges = append(edges, e)
				}
			}
		}
	}
	return edges
}

// A sweepStop is what the sweeping line finds at a vertex. Edges are in order from below.
type sweepStop struct {
	at           Point
	arriving     int
	leaving      []*sweptEdge // with any that pass through
	below, above *sweptEdge   // the nearest others, or nil
}

// sweep moves a line across the edges, in order of x and then y, and sets their cover. It stops at each
// vertex, and is right until it passes a place where two edges cross.
func sweep(edges []sweptEdge) iter.Seq[sweepStop] {
	slices.SortFunc(edges, func(a, b sweptEdge) int { return sweepOrder(a.from, b.from) })
	return func(yield func(sweepStop) bool) {
		line := sweepLine{waiting: edges}
		for _, p := range verticesOf(edges) {
			if !yield(line.moveTo(p)) {
				return
			}
		}
	}
}

// verticesOf returns each once, in the order of a sweep.
func verticesOf(edges []sweptEdge) []Point {
	vertices := make([]Point, 0, 2*len(edges))
	for _, e := range edges {
		vertices = append(vertices, e.from, e.to)
	}
	slices.SortFunc(vertices, sweepOrder)
	return slices.Compact(vertices)
}

type sweepLine struct {
	waiting      []sweptEdge
	cut, leaving []*sweptEdge
}

func (l *sweepLine) moveTo(p Point) sweepStop {
	side := func(i int) int { return sideOf(l.cut[i].from, l.cut[i].to, p) }
	low := sort.Search(len(l.cut), func(i int) bool { return side(i) <= 0 })
	high := low
	l.leaving = l.leaving[:0]
	for ; high < len(l.cut) && side(high) == 0; high++ {
		if l.cut[high].to != p {
			l.leaving = append(l.leaving, l.cut[high])
		}
	}
	for len(l.waiting) > 0 && l.waiting[0].from == p {
		l.leaving = append(l.leaving, &l.waiting[0])
		l.waiting = l.waiting[1:]
	}
	slices.SortFunc(l.leaving, func(a, b *sweptEdge) int { return sideOf(p, b.to, a.to) })

	stop := sweepStop{at: p, arriving: high - low, leaving: l.leaving}
	var cover int32
	if low > 0 {
		stop.below = l.cut[low-1]
		cover = stop.below.cover
	}
	if high < len(l.cut) {
		stop.above = l.cut[high]
	}
	for _, e := range l.leaving {
		cover += e.step
		e.cover = cover
	}
	l.cut = slices.Replace(l.cut, low, high, l.leaving...)
	return stop
}

func sweepOrder(a, b Point) int {
	if a[0] != b[0] {
		return cmp.Compare(a[0], b[0])
	}
	return cmp.Compare(a[1], b[1])
}

// crossing reports whether each edge has an end on either side of the other, and where they meet.
func (e *sweptEdge) crossing(f *sweptEdge) (Point, bool) {
	if e == nil || f == nil || sideOf(e.from, e.to, f.from)*sideOf(e.from, e.to, f.to) >= 0 ||
		sideOf(f.from, f.to, e.from)*sideOf(f.from, f.to, e.to) >= 0 {
		return Point{}, false
	}
	before, after := exactTurn(f.from, f.to, e.from), exactTurn(f.from, f.to, e.to)
	share := before.Quo(before, after.Sub(before, after))
	var at Point
	for axis := range at {
		x := exactDifference(e.to[axis], e.from[axis])
		at[axis], _ = x.Add(x.Mul(x, share), new(big.Rat).SetFloat64(e.from[axis])).Float64()
	}
	return at, true
}

// sideOf is exactly 1, 0 or -1 as p is left of, on or right of the line from a to b.
func sideOf(a, b, p Point) int {
	switch turn, rounding := roundedTurn(a, b, p); {
	case turn > rounding:
		return 1
	case turn < -rounding:
		return -1
	case p == a || p == b || p[0] == a[0] && b[0] == a[0] || p[1] == a[1] && b[1] == a[1]:
		return 0
	}
	return exactTurn(a, b, p).Sign()
}

// roundedTurn is (b − a) × (p − a) and a bound on its error, which is from Shewchuk, "Adaptive precision
// floating-point arithmetic", 1997, with room for underflow.
func roundedTurn(a, b, p Point) (turn, rounding float64) {
	left, right := (b[0]-a[0])*(p[1]-a[1]), (b[1]-a[1])*(p[0]-a[0])
	return left - right, 4e-16*(math.Abs(left)+math.Abs(right)) + 1e-300
}

// exactTurn is (b − a) × (p − a).
func exactTurn(a, b, p Point) *big.Rat {
	left, right := exactDifference(b[0], a[0]), exactDifference(b[1], a[1])
	left.Mul(left, exactDifference(p[1], a[1]))
	right.Mul(right, exactDifference(p[0], a[0]))
	return left.Sub(left, right)
}

func exactDifference(x, y float64) *big.Rat {
	difference := new(big.Rat).SetFloat64(x)
	return difference.Sub(difference, new(big.Rat).SetFloat64(y))
}
