package outline

import (
	"cmp"
	"math"
	"slices"
)

// A vertex is one of an outline's.
type vertex struct {
	coords, point Point   // on the sheet, and as it is written
	leeway        float64 // how far the outline may pass from it
	dropped       bool
}

// A link is a step along an outline, which has the inside on its left.
type link struct {
	from, to     Point
	slack, width float64 // how far rounding may move from; the width of the cell
}

// trace returns the rings on which the density is at a level. Every cell joins the crossings of its
// sides by chords that do not meet, so no ring crosses itself or another.
func trace(on sheet, kernels []kernel, probes []probe, level float64) (rings [][]vertex) {
	const leeway = 0.006 // in widths
	m := newMesh(on, kernels, probes, level)
	links := make([]link, 0, len(m.leaves)/2)
	clearance := clearanceOf(probes, level)
	var rim []corner
	for i := range m.leaves {
		rim = m.appendRim(rim[:0], &m.leaves[i])
		links = m.appendLinks(links, &m.leaves[i], rim)
	}
	startingAt := make(map[key]*link, len(links))
	for i := range links {
		startingAt[keyOf(links[i].from)] = &links[i]
	}
	for _, first := range links {
		var ring []vertex
		for step := startingAt[keyOf(first.from)]; step != nil; step = startingAt[keyOf(step.to)] {
			delete(startingAt, keyOf(step.from))
			v := vertex{coords: step.from, point: on.point(step.from, min(step.slack, clearance*step.width))}
			if !m.onBorder(step.from) {
				v.leeway = leeway * step.width
			}
			ring = append(ring, v)
		}
		if len(ring) >= 3 {
			rings = append(rings, ring)
		}
	}
	return rings
}

// clearanceOf is how many widths an outline may move and pass no probe that is very heavy. Over one
// width, the height seldom changes by more than a few times itself.
func clearanceOf(probes []probe, level float64) float64 {
	const veryHeavy, steepest = 5 * heavy, 4
	least := 1.0
	for i := range probes {
		if probes[i].weight > veryHeavy {
			least = min(least, math.Abs(probes[i].height/level-1)/steepest)
		}
	}
	return least
}

type corner struct {
	at     Point
	height float64
}

// appendRim appends the corners around a cell, anticlockwise and back to the first. Those of smaller
// neighbours are among them, so that both sides of an edge agree on where it is crossed.
func (m *mesh) appendRim(rim []corner, c *cell) []corner {
	rim = append(rim, corner{c.low, c.corners[0][0]})
	rim = m.appendSide(rim, corner{Point{c.high[0], c.low[1]}, c.corners[1][0]})
	rim = m.appendSide(rim, corner{c.high, c.corners[1][1]})
	rim = m.appendSide(rim, corner{Point{c.low[0], c.high[1]}, c.corners[0][1]})
	return m.appendSide(rim, rim[0])
}

func (m *mesh) appendSide(rim []corner, to corner) []corner {
	from := rim[len(rim)-1].at
	middle := midpoint(from, to.at)
	height, known := m.heights[keyOf(middle)]
	if !known || middle == from || middle == to.at {
		return append(rim, to)
	}
	return m.appendSide(m.appendSide(rim, corner{middle, height}), to)
}

// appendLinks joins each place where a cell's rim leaves the region to the next where it comes back.
// On the border of the mesh, the rim itself closes the region.
func (m *mesh) appendLinks(links []link, c *cell, rim []corner) []link {
	const nearestToCorner, rounding = 0.05, 0.02 // in edges
	var room [8]link
	crossings, unit := room[:0], m.on.lengths(c.low[1], c.high[1])
	for i := 1; i < len(rim); i++ {
		a, b := rim[i-1], rim[i]
		startsInside, endsInside := a.height > m.level, b.height > m.level
		if !startsInside && !endsInside {
			continue
		}
		length := unit[0]*math.Abs(b.at[0]-a.at[0]) + unit[1]*math.Abs(b.at[1]-a.at[1])
		inside := link{from: a.at, to: b.at, slack: rounding * length, width: c.width}
		if startsInside != endsInside {
			if endsInside {
				a, b = b, a
			}
			share := min(max((a.height-m.level)/(a.height-b.height), nearestToCorner), 1-nearestToCorner)
			at := Point{a.at[0] + share*(b.at[0]-a.at[0]), a.at[1] + share*(b.at[1]-a.at[1])}
			crossings = append(crossings, link{from: at, slack: inside.slack, width: c.width})
			if endsInside {
				inside.from = at
			} else {
				inside.to = at
			}
		}
		if m.onBorder(midpoint(a.at, b.at)) {
			inside.slack = 0
			links = append(links, inside)
		}
	}
	firstExit := 1
	if rim[0].height > m.level {
		firstExit = 0
	}
	for i := firstExit; i < len(crossings); i += 2 {
		crossings[i].to = crossings[(i+1)%len(crossings)].from
		links = append(links, crossings[i])
	}
	return links
}

// nest returns polygons, the largest first, each with the holes that are directly in it.
func nest(rings [][]vertex) (polygons [][][]Point) {
	var holes [][]Point
	for _, vertices := range rings {
		var ring []Point
		for _, v := range vertices {
			if !v.dropped {
				ring = append(ring, v.point)
			}
		}
		ring = append(ring, ring[0])
		if Area(ring) > 0 {
			polygons = append(polygons, [][]Point{ring})
		} else {
			holes = append(holes, ring)
		}
	}
	slices.SortStableFunc(polygons, func(a, b [][]Point) int { return cmp.Compare(Area(b[0]), Area(a[0])) })
	for _, hole := range holes {
		for i, polygon := range slices.Backward(polygons) {
			if encloses(polygon[0], hole[0]) {
				polygons[i] = append(polygon, hole)
				break
			}
		}
	}
	return polygons
}

// turn is twice the area of a triangle, and negative if it is clockwise.
func turn(a, b, c Point) float64 { return (b[0]-a[0])*(c[1]-a[1]) - (b[1]-a[1])*(c[0]-a[0]) }

// Area is that of a ring, and negative if it is clockwise.
func Area(ring []Point) (sum float64) {
	for i := 2; i < len(ring); i++ {
		sum += turn(ring[0], ring[i-1], ring[i]) / 2
	}
	return sum
}

// encloses counts the edges of a ring that pass to the right of a point.
func encloses(ring []Point, at Point) (inside bool) {
	for i := 1; i < len(ring); i++ {
		a, b := ring[i-1], ring[i]
		if (a[1] > at[1]) != (b[1] > at[1]) && (turn(a, b, at) > 0) == (b[1] > a[1]) {
			inside = !inside
		}
	}
	return inside
}
