package outline

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/nearish/core/internal/space"
)

// drape lays a path of straight lines on a surface. It adds vertices until edges that are straight in
// longitude and latitude stray by less than a tolerance. Its longitudes run on past the seam.
func drape(in space.Space, path []r3.Vec, tolerance float64) []Point {
	const mostHalvings, widestEdge = 24, 10
	draped := []Point{pointOf(in, path[0])}
	var follow func(from, to r3.Vec, halvings int)
	follow = func(from, to r3.Vec, halvings int) {
		half := r3.Scale(0.5, r3.Add(from, to))
		start := draped[len(draped)-1]
		middle, end := beside(start, pointOf(in, half)), beside(start, pointOf(in, to))
		east := ((start[0]+end[0])/2 - middle[0]) * math.Cos(middle[1]*space.Degree)
		north := (start[1]+end[1])/2 - middle[1]
		isClose := math.Hypot(east, north)*in.PerDegree() <= tolerance && math.Abs(end[0]-start[0]) <= widestEdge
		if isClose || halvings == mostHalvings {
			draped = append(draped, end)
			return
		}
		follow(from, half, halvings+1)
		follow(half, to, halvings+1)
	}
	for i := 1; i < len(path); i++ {
		follow(path[i-1], path[i], 0)
	}
	return draped
}

// beside returns a place with the longitude that is nearest to another's.
func beside(other, place Point) Point {
	return Point{place[0] + 360*math.Round((other[0]-place[0])/360), place[1]}
}

// clip returns what lies within 180 of a middle longitude, of a path that is moved some turns to the east.
// A ring stays in one piece, so it must meet each meridian in one stretch.
func clip(path []Point, middle float64, turns int) (kept []Point) {
	shift := 360 * float64(turns)
	for i, to := range path {
		to[0] += shift
		from := path[max(i-1, 0)]
		from[0] += shift
		heading := math.Copysign(180, to[0]-from[0])
		for _, edge := range [...]float64{middle - heading, middle + heading} {
			if (from[0]-edge)*(to[0]-edge) < 0 {
				kept = append(kept, Point{edge, from[1] + (to[1]-from[1])*(edge-from[0])/(to[0]-from[0])})
			}
		}
		if middle-180 <= to[0] && to[0] <= middle+180 {
			kept = append(kept, to)
		}
	}
	return slices.Compact(kept)
}

// cutRing cuts a draped convex ring at the seam opposite a middle longitude, and rounds it to a step in degrees.
func cutRing(ring []Point, middle, step float64) (polygons [][][]Point) {
	roundAll := func(points []Point, step float64) []Point {
		for i, at := range points {
			points[i] = Point{rounded(at[0], step), rounded(at[1], step)}
		}
		return slices.Compact(points)
	}
	step = min(step, 0.01)
	ring = roundAll(ring, step)
	last := len(ring) - 1
	var parts [][]Point
	// An anticlockwise ring that gains a turn is around the north pole, and one that loses a turn the south.
	if gain := math.Round((ring[last][0] - ring[0][0]) / 360); gain != 0 {
		var thrice []Point
		for turns := -1.0; turns <= 1; turns++ {
			for _, at := range ring[:last] {
				thrice = append(thrice, Point{at[0] + 360*gain*turns, at[1]})
			}
		}
		overPole := []Point{{middle + 180*gain, 90 * gain}, {middle - 180*gain, 90 * gain}}
		parts = append(parts, append(clip(thrice, middle, 0), overPole...))
	} else {
		for turns := -1; turns <= 1; turns++ {
			parts = append(parts, clip(ring, middle, turns))
		}
	}
	for _, part := range parts {
		if len(part) == 0 {
			continue
		}
		part = roundAll(append(part, part[0]), step/100)
		if Area(part) > 0 {
			polygons = append(polygons, [][]Point{part})
		}
	}
	return polygons
}
