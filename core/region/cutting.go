package region

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/peterstace/simplefeatures/rtree"
)

// snapReach is how near an edge a vertex is taken to be on it, as a share of the vertex's coordinates.
// It is some tens of rounding errors.
const snapReach = 1e-14

// cutWhereTheyMeet returns pieces of the edges that meet only at their ends. A cut is rounded, which bends
// its edge and may make it cross another, so cutting goes on until nothing changes.
func cutWhereTheyMeet(edges []sweptEdge) ([]sweptEdge, error) {
	const mostRounds = 20
	for range mostRounds {
		edges = mergeEqualEdges(mergeNearVertices(edges))
		cuts := findCuts(edges)
		if len(cuts) == 0 {
			return edges, nil
		}
		var pieces []sweptEdge
		for i, e := range edges {
			pieces = e.appendPieces(pieces, cuts[i])
		}
		edges = pieces
	}
	return nil, errors.New("too many of their edges meet within a rounding error")
}

// mergeNearVertices makes one of vertices that would otherwise cut each other's edges for ever.
func mergeNearVertices(edges []sweptEdge) []sweptEdge {
	vertices := verticesOf(edges)
	items := make([]rtree.BulkItem, len(vertices))
	for i, p := range vertices {
		items[i] = rtree.BulkItem{Box: boxAround(p, p, 0), RecordID: i}
	}
	tree := rtree.BulkLoad(items)
	moves := map[Point]Point{}
	moved := func(p Point) Point {
		if to, found := moves[p]; found {
			return to
		}
		return p
	}
	for i, p := range vertices {
		_ = tree.RangeSearch(boxAround(p, p, 4*reachOf(p)), func(j int) error { // which returns only our errors
			if j > i {
				moves[vertices[j]] = moved(p)
			}
			return nil
		})
	}
	for i, e := range edges {
		edges[i] = sweptEdgeOf(moved(e.from), moved(e.to), e.step)
	}
	return edges
}

// mergeEqualEdges adds up their steps, and drops those that cancel or have no length.
func mergeEqualEdges(edges []sweptEdge) []sweptEdge {
	slices.SortFunc(edges, func(a, b sweptEdge) int {
		return cmp.Or(sweepOrder(a.from, b.from), sweepOrder(a.to, b.to))
	})
	merged := edges[:0]
	for _, e := range edges {
		if last := len(merged) - 1; last >= 0 && merged[last].from == e.from && merged[last].to == e.to {
			merged[last].step += e.step
		} else {
			merged = append(merged, e)
		}
	}
	return slices.DeleteFunc(merged, func(e sweptEdge) bool { return e.step == 0 || e.from == e.to })
}

// findCuts returns the places at which to cut each edge, by its index.
func findCuts(edges []sweptEdge) map[int][]Point {
	items := make([]rtree.BulkItem, len(edges))
	for i := range edges {
		items[i] = rtree.BulkItem{Box: edges[i].reachBox(), RecordID: i}
	}
	tree := rtree.BulkLoad(items)
	cuts := map[int][]Point{}
	snap := func(i int, p Point) bool {
		passes := edges[i].passes(p)
		if passes {
			cuts[i] = append(cuts[i], p)
		}
		return passes
	}
	for i := range edges {
		_ = tree.RangeSearch(edges[i].reachBox(), func(j int) error { // which returns only our errors
			e, f := &edges[i], &edges[j]
			if j <= i || slices.Contains([]bool{snap(i, f.from), snap(i, f.to), snap(j, e.from), snap(j, e.to)}, true) {
				return nil
			}
			if at, crosses := e.crossing(f); crosses {
				cuts[i], cuts[j] = append(cuts[i], at), append(cuts[j], at)
			}
			return nil
		})
	}
	return cuts
}

func reachOf(p Point) float64 { return snapReach * max(math.Abs(p[0]), math.Abs(p[1])) }

func (e *sweptEdge) reachBox() rtree.Box {
	return boxAround(e.from, e.to, max(reachOf(e.from), reachOf(e.to)))
}

func boxAround(a, b Point, margin float64) rtree.Box {
	return rtree.Box{
		MinX: min(a[0], b[0]) - margin, MinY: min(a[1], b[1]) - margin,
		MaxX: max(a[0], b[0]) + margin, MaxY: max(a[1], b[1]) + margin,
	}
}

// orderAlong compares two places near e by its longer axis, in its direction.
func (e *sweptEdge) orderAlong(a, b Point) int {
	width, rise := e.to[0]-e.from[0], e.to[1]-e.from[1]
	switch {
	case width >= math.Abs(rise):
		return cmp.Compare(a[0], b[0])
	case rise > 0:
		return cmp.Compare(a[1], b[1])
	}
	return cmp.Compare(b[1], a[1])
}

// passes reports whether p is between e's ends, and within reach of it.
func (e *sweptEdge) passes(p Point) bool {
	if e.orderAlong(e.from, p) >= 0 || e.orderAlong(p, e.to) >= 0 {
		return false
	}
	reach := reachOf(p) * math.Hypot(e.to[0]-e.from[0], e.to[1]-e.from[1])
	turn, rounding := roundedTurn(e.from, e.to, p)
	if math.Abs(math.Abs(turn)-reach) <= rounding {
		turn, _ = exactTurn(e.from, e.to, p).Float64()
	}
	return math.Abs(turn) <= reach
}

func (e *sweptEdge) appendPieces(pieces []sweptEdge, cuts []Point) []sweptEdge {
	slices.SortFunc(cuts, func(a, b Point) int { return cmp.Or(e.orderAlong(a, b), sweepOrder(a, b)) })
	from := e.from
	for _, to := range append(cuts, e.to) {
		if to != from {
			pieces = append(pieces, sweptEdgeOf(from, to, e.step))
		}
		from = to
	}
	return pieces
}
