package planar

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"
)

// A Sweep finds the share of a spread that is inside some edges or within a margin of them. It cuts
// the spread into parallel lines. On each, the region is a union of intervals, whose share is exact.
// It reuses its memory.
type Sweep struct {
	margin  float64
	along   r2.Vec // the lines' direction
	length  float64
	strokes []stroke
	steps   []step
}

// A stroke is an edge in axes along and across the lines, from its lower end to its upper.
type stroke struct {
	low, high r2.Vec
	slope     float64 // of x by y
	side      r2.Vec  // the normal to the right, as long as the margin
	winding   int     // gained by crossing it to the right
	solid     bool
}

// A step is where a line enters or leaves something.
type step struct {
	at    float64
	depth int
}

// aim makes the lines run along a vector, whose length is their unit.
func (s *Sweep) aim(edges []Edge, margin float64, along r2.Vec) {
	s.margin, s.length = margin, r2.Norm(along)
	s.along = r2.Scale(1/s.length, along)
	s.strokes = s.strokes[:0]
	for i := range edges {
		e := &edges[i]
		k := stroke{low: s.turned(e.A), high: s.turned(e.B), solid: e.Solid, side: r2.Vec{Y: -margin}}
		if e.Encloses {
			k.winding = -1
		}
		if k.low.Y > k.high.Y {
			k.low, k.high, k.winding = k.high, k.low, -k.winding
		}
		if d := r2.Sub(k.high, k.low); d.Y > 0 {
			k.slope = d.X / d.Y
			k.side = r2.Scale(margin/math.Sqrt(r2.Norm2(d)), r2.Vec{X: d.Y, Y: -d.X})
		}
		s.strokes = append(s.strokes, k)
	}
}

// turned returns a position in the lines' axes. One that is on the middle line but for rounding is put on it.
func (s *Sweep) turned(v r2.Vec) r2.Vec {
	v = r2.Vec{X: r2.Dot(s.along, v), Y: r2.Cross(s.along, v)}
	if math.Abs(v.Y) < 1e-14*math.Abs(v.X) {
		v.Y = 0
	}
	return v
}

// end is where the line at y leaves the stroke's margin: on the right if sign is 1, and on the left if it is -1.
func (k *stroke) end(y, margin, sign float64) float64 {
	corner := k.low
	switch level := y - sign*k.side.Y; {
	case k.low.Y == k.high.Y:
		if sign*k.high.X > sign*k.low.X {
			corner = k.high
		}
	case level >= k.high.Y:
		corner = k.high
	case level > k.low.Y:
		return k.low.X + (level-k.low.Y)*k.slope + sign*k.side.X
	}
	rise := y - corner.Y
	return corner.X + sign*math.Sqrt(math.Abs((margin-rise)*(margin+rise)))
}

// cut finds the steps of the line at y, in order.
func (s *Sweep) cut(y float64) {
	s.steps = s.steps[:0]
	// Neighbouring edges mostly overlap, so they are joined as they come.
	from, to := math.Inf(1), math.Inf(-1)
	for i := range s.strokes {
		k := &s.strokes[i]
		if y+s.margin < k.low.Y || y-s.margin > k.high.Y {
			continue
		}
		if k.winding != 0 && k.low.Y <= y && y < k.high.Y {
			s.steps = append(s.steps, step{k.low.X + (y-k.low.Y)*k.slope, k.winding})
		}
		if !k.solid {
			continue
		}
		left, right := k.end(y, s.margin, -1), k.end(y, s.margin, 1)
		if left > to || right < from {
			s.addInterval(from, to)
			from, to = left, right
		}
		if left < from {
			from = left
		}
		if right > to {
			to = right
		}
	}
	s.addInterval(from, to)
	slices.SortFunc(s.steps, func(a, b step) int { return cmp.Compare(a.at, b.at) })
}

func (s *Sweep) addInterval(from, to float64) {
	if from < to {
		s.steps = append(s.steps, step{from, 1}, step{to, -1})
	}
}

// share is that of the line through a position, whose distribution has some cdf in the lines' unit.
func (s *Sweep) share(through r2.Vec, cdf func(float64) float64) (sum float64) {
	through = s.turned(through)
	s.cut(through.Y)
	depth := 0
	for _, step := range s.steps {
		was := depth > 0
		depth += step.depth
		switch {
		case was && depth <= 0:
			sum += cdf((step.at - through.X) / s.length)
		case !was && depth > 0:
			sum -= cdf((step.at - through.X) / s.length)
		}
	}
	return sum
}
