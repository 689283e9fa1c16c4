package region

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"sort"
)

// A flaw keeps rings from bounding an area.
type flaw int

const (
	noFlaw flaw = iota
	edgesCross
	edgesCoincide
	wrongCover // some place is covered twice, or is in more holes than outer rings
)

// A sweptEdge has its ends in the order in which the sweep meets them.
type sweptEdge struct {
	from, to Point
	ring     *Point // the first vertex of its ring
	step     int32  // what crossing it upwards adds to the number of polygons that cover a place
	cover    int32  // that number, just above it
}

// findFlaw returns a flaw of the polygons taken together, and its place.
//
// It sweeps a line across them in order of x and then y, and tests only edges that become neighbours on
// that line (Shamos and Hoey, "Geometric intersection problems", 1976). The libraries compare rings in
// pairs, which is too slow for a coastline with its lakes, and do not say where a ring crosses itself.
func findFlaw(polygons ...[][]Point) (flaw, Point) {
	waiting := sweptEdges(polygons)
	var cut, leaving []*sweptEdge // those that the line cuts, from below; those that go on from a vertex
	var ends []Point
	for _, e := range waiting {
		ends = append(ends, e.from, e.to)
	}
	slices.SortFunc(ends, sweepOrder)
	var miscovered []Point // where the cover goes wrong, which matters only if no edges cross
	oneRing := len(polygons) == 1 && len(polygons[0]) == 1
	for _, p := range slices.Compact(ends) {
		low := sort.Search(len(cut), func(i int) bool { return sideOf(cut[i].from, cut[i].to, p) <= 0 })
		high := low
		leaving = leaving[:0]
		for ; high < len(cut) && sideOf(cut[high].from, cut[high].to, p) == 0; high++ {
			if cut[high].to != p {
				leaving = append(leaving, cut[high])
			}
		}
		for len(waiting) > 0 && waiting[0].from == p {
			leaving = append(leaving, &waiting[0])
			waiting = waiting[1:]
		}
		slices.SortFunc(leaving, func(a, b *sweptEdge) int { return sideOf(p, b.to, a.to) })
		cut = slices.Replace(cut, low, high, leaving...)

		for i := max(low, 1); i <= low+len(leaving) && i < len(cut); i++ {
			if at, crosses := cut[i-1].crossing(cut[i]); crosses {
				return edgesCross, at
			}
		}
		cover := int32(0)
		if low > 0 {
			cover = cut[low-1].cover
		}
		switch countCover(p, leaving, cover) {
		case edgesCoincide:
			return edgesCoincide, p
		case wrongCover:
			miscovered = append(miscovered, p)
		}
		if oneRing && len(miscovered) > 0 && high-low+len(leaving) > 2 {
			return edgesCross, p // at a vertex
		}
	}
	if len(miscovered) > 0 {
		return wrongCover, miscovered[0]
	}
	return noFlaw, Point{}
}

// countCover sets the cover above each edge that leaves p, given the cover below the first.
func countCover(p Point, leaving []*sweptEdge, cover int32) flaw {
	found := noFlaw
	for i, e := range leaving {
		cover += e.step
		e.cover = cover
		coincides := i+1 < len(leaving) && sideOf(p, e.to, leaving[i+1].to) == 0
		switch {
		case coincides && (e.ring != leaving[i+1].ring || !e.onRimOfMap()):
			return edgesCoincide
		case !coincides && cover != 0 && cover != 1:
			found = wrongCover
		}
	}
	return found
}

// onRimOfMap reports whether e lies along ±180° or a pole, where rings of world maps run out and back.
func (e *sweptEdge) onRimOfMap() bool {
	return e.from[0] == e.to[0] && math.Abs(e.to[0]) == 180 || e.from[1] == e.to[1] && math.Abs(e.to[1]) == 90
}

func sweptEdges(polygons [][][]Point) []sweptEdge {
	var edges []sweptEdge
	for _, rings := range polygons {
		for _, ring := range woundLeft(rings) {
			edges = slices.Grow(edges, len(ring))
			for i := 1; i < len(ring); i++ {
				switch a, b := ring[i-1], ring[i]; sweepOrder(a, b) {
				case -1:
					edges = append(edges, sweptEdge{from: a, to: b, ring: &ring[0], step: 1})
				case 1:
					edges = append(edges, sweptEdge{from: b, to: a, ring: &ring[0], step: -1})
				}
			}
		}
	}
	slices.SortFunc(edges, func(a, b sweptEdge) int { return sweepOrder(a.from, b.from) })
	return edges
}

func sweepOrder(a, b Point) int {
	if a[0] != b[0] {
		return cmp.Compare(a[0], b[0])
	}
	return cmp.Compare(a[1], b[1])
}

// crossing reports whether each edge has an end on either side of the other, and where they meet.
func (e *sweptEdge) crossing(f *sweptEdge) (Point, bool) {
	if sideOf(e.from, e.to, f.from)*sideOf(e.from, e.to, f.to) >= 0 ||
		sideOf(f.from, f.to, e.from)*sideOf(f.from, f.to, e.to) >= 0 {
		return Point{}, false
	}
	before, after := exactTurn(f.from, f.to, e.from), exactTurn(f.from, f.to, e.to)
	t, _ := before.Quo(before, after.Sub(before, after)).Float64()
	return Point{e.from[0] + t*(e.to[0]-e.from[0]), e.from[1] + t*(e.to[1]-e.from[1])}, true
}

// sideOf is exactly 1, 0 or -1 as p is left of, on or right of the line from a to b. The bound on rounding
// is from Shewchuk, "Adaptive precision floating-point arithmetic", 1997, with room for underflow.
func sideOf(a, b, p Point) int {
	left, right := (b[0]-a[0])*(p[1]-a[1]), (b[1]-a[1])*(p[0]-a[0])
	rounding := 4e-16*(math.Abs(left)+math.Abs(right)) + 1e-300
	switch {
	case left-right > rounding:
		return 1
	case right-left > rounding:
		return -1
	case p == a || p == b || a[0] == b[0] && a[0] == p[0] || a[1] == b[1] && a[1] == p[1]:
		return 0
	}
	return exactTurn(a, b, p).Sign()
}

// exactTurn is (b − a) × (p − a).
func exactTurn(a, b, p Point) *big.Rat {
	fromA := func(q Point, axis int) *big.Rat {
		x := new(big.Rat).SetFloat64(q[axis])
		return x.Sub(x, new(big.Rat).SetFloat64(a[axis]))
	}
	left, right := fromA(b, 0), fromA(b, 1)
	return left.Sub(left.Mul(left, fromA(p, 1)), right.Mul(right, fromA(p, 0)))
}
