package figure

import (
	"math"
	"slices"

	"example.com/nearish/core/region"
)

// A shape is a geometry on a map. Its outer rings run one way and its holes the other, so it can be filled.
type shape struct {
	Mark
	points       []region.Point
	lines, rings [][]region.Point
}

// shapeOf takes over a geometry's memory.
func shapeOf(g region.Geometry, mark Mark) shape {
	s := shape{Mark: mark, points: g.Points, lines: g.Lines}
	for _, polygon := range g.Polygons {
		for i, ring := range polygon {
			if (area(ring) > 0) != (i == 0) {
				slices.Reverse(ring)
			}
			s.rings = append(s.rings, ring)
		}
	}
	return s
}

// area is that of a ring, and negative if it is clockwise.
func area(ring []region.Point) (sum float64) {
	for i := 1; i < len(ring); i++ {
		sum += (ring[i-1][0] - ring[i][0]) * (ring[i-1][1] + ring[i][1] - 2*ring[0][1]) / 2
	}
	return sum
}

// each calls visit with every ring, every line, and every point as a path of its own.
func (s shape) each(visit func(path []region.Point)) {
	for _, path := range slices.Concat(s.rings, s.lines) {
		visit(path)
	}
	for i := range s.points {
		visit(s.points[i : i+1])
	}
}

// strokes returns the lines to draw. On a globe a cut along the seam, or over a pole, is no edge.
func (s shape) strokes(on *Globe) [][]region.Point {
	strokes := slices.Clone(s.lines)
	for _, ring := range s.rings {
		from := 0
		for i := 1; i < len(ring) && on != nil; i++ {
			a, b := ring[i-1], ring[i]
			if a[0] == b[0] && math.Abs(a[0]-on.middle) == 180 || a[1] == b[1] && math.Abs(a[1]) == 90 {
				strokes = append(strokes, ring[from:i])
				from = i
			}
		}
		strokes = append(strokes, ring[from:])
	}
	return slices.DeleteFunc(strokes, func(path []region.Point) bool { return len(path) < 2 })
}

func (s shape) box() box {
	b := noBox
	s.each(func(path []region.Point) { b = b.with(path...) })
	return b
}

// anchor is where the shape's label goes: at the top of its longest path, which is on it whatever its form.
func (s shape) anchor() region.Point {
	var longest []region.Point
	s.each(func(path []region.Point) {
		if len(path) > len(longest) {
			longest = path
		}
	})
	top := longest[0]
	for _, at := range longest {
		if at[1] > top[1] {
			top = at
		}
	}
	return top
}

type box struct{ low, high region.Point }

var noBox = box{region.Point{math.Inf(1), math.Inf(1)}, region.Point{math.Inf(-1), math.Inf(-1)}}

func boxOf(path []region.Point) box { return noBox.with(path...) }

func (b box) with(points ...region.Point) box {
	for _, at := range points {
		for axis, x := range at {
			b.low[axis], b.high[axis] = min(b.low[axis], x), max(b.high[axis], x)
		}
	}
	return b
}

func (b box) size(axis int) float64 { return b.high[axis] - b.low[axis] }

func (b box) middle() region.Point {
	return region.Point{(b.low[0] + b.high[0]) / 2, (b.low[1] + b.high[1]) / 2}
}
