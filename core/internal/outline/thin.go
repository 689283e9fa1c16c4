package outline

import (
	"cmp"
	"math"
	"slices"
)

// thin drops the vertices that add nothing to the look of some rings. One goes only if the triangle
// that it makes with its neighbours holds no other vertex and no heavy probe. So the rings stay
// apart, and hold what they held.
func thin(on sheet, rings [][]vertex, probes []probe) {
	var obstacles []obstacle
	for _, ring := range rings {
		for i := range ring {
			obstacles = append(obstacles, obstacle{ring[i].point, &ring[i]})
		}
	}
	for _, one := range probes {
		if one.weight > heavy {
			obstacles = append(obstacles, obstacle{at: on.point(one.coords, 0)})
		}
	}
	slices.SortFunc(obstacles, func(a, b obstacle) int { return cmp.Compare(a.at[0], b.at[0]) })
	for _, ring := range rings {
		const fewestSides = 8
		kept, longestRun := 0, len(ring)/fewestSides
		for i := 1; i < len(ring); i++ {
			from, to := &ring[kept], &ring[(i+1)%len(ring)]
			ring[i].dropped = i-kept < longestRun && passes(on, from, to, ring[kept+1:i+1]) &&
				isClear(obstacles, from, &ring[i], to)
			if !ring[i].dropped {
				kept = i
			}
		}
	}
}

type obstacle struct {
	at     Point
	vertex *vertex // if it is one
}

// passes reports whether an edge is within the leeway of some vertices.
func passes(on sheet, from, to *vertex, between []vertex) bool {
	a, b := from.coords, to.coords
	unit := on.lengths(min(a[1], b[1]), max(a[1], b[1]))
	length := math.Hypot(unit[0]*(b[0]-a[0]), unit[1]*(b[1]-a[1]))
	for i := range between {
		if math.Abs(turn(a, b, between[i].coords))*unit[0]*unit[1] > between[i].leeway*length {
			return false
		}
	}
	return true
}

// isClear reports whether a triangle has no obstacle in it or on it. They are in the order of x.
func isClear(obstacles []obstacle, first, second, third *vertex) bool {
	a, b, c := first.point, second.point, third.point
	right, bottom, top := max(a[0], b[0], c[0]), min(a[1], b[1], c[1]), max(a[1], b[1], c[1])
	start, _ := slices.BinarySearchFunc(obstacles, min(a[0], b[0], c[0]), func(o obstacle, x float64) int {
		return cmp.Compare(o.at[0], x)
	})
	for _, o := range obstacles[start:] {
		if o.at[0] > right {
			break
		}
		if o.at[1] < bottom || o.at[1] > top {
			continue
		}
		if o.vertex != nil && (o.vertex.dropped || o.vertex == first || o.vertex == second || o.vertex == third) {
			continue
		}
		// An edge that only just misses one might not in another program's arithmetic.
		ab, bc, ca := turn(a, b, o.at), turn(b, c, o.at), turn(c, a, o.at)
		grazing := 1e-3 * math.Abs(turn(a, b, c))
		if min(ab, bc, ca) >= -grazing || max(ab, bc, ca) <= grazing {
			return false
		}
	}
	return true
}
