package outline

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"
)

// A mesh is a rectangle that is halved again and again where the density is near a level, until its
// cells are small beside the kernels there.
type mesh struct {
	on      sheet
	level   float64
	whole   cell
	heights map[key]float64 // at the corners of the cells
	leaves  []cell          // that the outline may pass through or along
	stack   []*kernel       // those that reach each cell on the way down
}

// A key is the bits of some coordinates, which hash much sooner than they do.
type key [2]uint64

func keyOf(at Point) key { return key{math.Float64bits(at[0] + 0), math.Float64bits(at[1] + 0)} }

type cell struct {
	low, high Point
	corners   [2][2]float64 // the heights, by x and then y
	// width is the minor radius of the narrowest kernel that matters in the cell.
	width  float64
	finest float64 // the side below which it is not halved
}

// The longest side of a cell, in widths, if the outline may be in it and if it seems to be.
const searchingSide, followingSide = 0.5, 0.15

func newMesh(on sheet, kernels []kernel, probes []probe, level float64) *mesh {
	m := &mesh{on: on, level: level, heights: make(map[key]float64, 1500), stack: pointersTo(kernels)}
	m.leaves = make([]cell, 0, 1000)
	m.whole.low, m.whole.high = on.bounds(kernels)
	for i, x := range [...]float64{m.whole.low[0], m.whole.high[0]} {
		for j, y := range [...]float64{m.whole.low[1], m.whole.high[1]} {
			m.whole.corners[i][j] = m.measure(Point{x, y}, m.stack)
		}
	}
	m.refine(m.whole, m.stack, probes)
	return m
}

func (m *mesh) measure(at Point, kernels []*kernel) float64 {
	height, known := m.heights[keyOf(at)]
	if !known {
		height = heightAt(kernels, m.on.position(at))
		m.heights[keyOf(at)] = height
	}
	return height
}

// sides returns the lengths of a cell's sides.
func (m *mesh) sides(c *cell) Point {
	unit := m.on.lengths(c.low[1], c.high[1])
	return Point{unit[0] * (c.high[0] - c.low[0]), unit[1] * (c.high[1] - c.low[1])}
}

func midpoint(a, b Point) Point { return Point{(a[0] + b[0]) / 2, (a[1] + b[1]) / 2} }

// refine halves a cell for as long as it needs. It is given the probes in it, and the kernels that may reach it.
func (m *mesh) refine(c cell, kernels []*kernel, probes []probe) {
	sides, middle := m.sides(&c), midpoint(c.low, c.high)
	longest, mark := max(sides[0], sides[1]), len(m.stack)
	defer func() { m.stack = m.stack[:mark] }()
	if longest > searchingSide*c.width { // a smaller cell would learn little
		center := m.on.position(middle)
		least, most := m.survey(&c, kernels, center, math.Sqrt(sides[0]*sides[0]+sides[1]*sides[1])/2)
		if least > m.level && (m.onBorder(c.low) || m.onBorder(c.high)) {
			m.leaves = append(m.leaves, c)
		}
		if most < m.level || least > m.level {
			return
		}
		kernels, c.finest = m.stack[mark:], 10*m.on.finest(center)
	}
	if longest < c.finest || !m.needsHalving(&c, longest, probes) {
		m.leaves = append(m.leaves, c)
		return
	}
	first, second, axis := c, c, 0
	if sides[1] > sides[0] {
		axis = 1
	}
	first.high[axis], second.low[axis] = middle[axis], middle[axis]
	start, end := m.measure(second.low, kernels), m.measure(first.high, kernels)
	first.corners[1][1], second.corners[0][0] = end, start
	first.corners[1-axis][axis], second.corners[axis][1-axis] = start, end
	before, after := partition(probes, func(p *probe) bool { return p.coords[axis] < middle[axis] })
	m.refine(first, kernels, before)
	m.refine(second, kernels, after)
}

// survey pushes the kernels that reach a ball around a cell, sets its width, and returns bounds on its height.
func (m *mesh) survey(c *cell, kernels []*kernel, center r3.Vec, radius float64) (least, most float64) {
	const room = 1e-6 // for rounding
	matters := 0.2 * m.level * m.level * m.level * m.level / float64(len(kernels))
	narrowest := math.Inf(1)
	for _, k := range kernels {
		nearest, farthest := k.formsAround(center, radius)
		if nearest >= 1 {
			continue
		}
		m.stack = append(m.stack, k)
		highest := k.density(nearest)
		least += k.density(farthest)
		most += highest
		if highest > matters && k.minor < narrowest {
			narrowest = k.minor
		}
	}
	if !math.IsInf(narrowest, 0) {
		c.width = narrowest
	}
	return math.Sqrt(math.Sqrt(least)) * (1 - room), math.Sqrt(math.Sqrt(most)) * (1 + room)
}

func (m *mesh) needsHalving(c *cell, side float64, probes []probe) bool {
	if side > searchingSide*c.width {
		return true
	}
	least := min(c.corners[0][0], c.corners[0][1], c.corners[1][0], c.corners[1][1])
	most := max(c.corners[0][0], c.corners[0][1], c.corners[1][0], c.corners[1][1])
	weight := 0.0
	for i := range probes {
		least, most = min(least, probes[i].height), max(most, probes[i].height)
		weight += probes[i].weight
	}
	margin := (most - least) / 8 // for a bulge between two corners
	if m.level < least-margin || m.level > most+margin {
		return false
	}
	return side > followingSide*c.width || weight > heavy && least <= m.level && m.level <= most
}

func (m *mesh) onBorder(at Point) bool {
	return at[0] == m.whole.low[0] || at[0] == m.whole.high[0] || at[1] == m.whole.low[1] || at[1] == m.whole.high[1]
}
