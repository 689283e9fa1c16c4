package planar

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"example.com/nearish/core/internal/divide"
)

// A Sweep finds the share of a spread that is inside some edges or within a margin of them. It cuts
// the spread into parallel lines. On each, the region is a union of intervals, whose share is exact.
// It reuses its memory.
type Sweep struct {
	margin  float64
	along   r2.Vec // the lines' direction
	length  float64
	strokes []stroke
	// The boxes of the strokes, then of bundles of those, and so on.
	levels [][]r2.Box

	// Of one line.
	steps      []step
	covered    union
	open, next []int
}

// A bundle has 1<<bundleBits members.
const bundleBits = 2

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
	s.bundle()
}

func (s *Sweep) bundle() {
	const fewest = 24 // which are sooner tried one by one
	s.levels = divide.Resize(s.levels, 1)
	s.levels[0] = s.levels[0][:0]
	for i := range s.strokes {
		k := &s.strokes[i]
		s.levels[0] = append(s.levels[0], r2.NewBox(k.low.X, k.low.Y, k.high.X, k.high.Y))
	}
	for level := 1; len(s.levels[level-1]) > fewest; level++ {
		s.levels = slices.Grow(s.levels, 1)[:level+1]
		boxes := s.levels[level][:0]
		for members := range slices.Chunk(s.levels[level-1], 1<<bundleBits) {
			box := members[0]
			for _, b := range members[1:] {
				box.Min = r2.Vec{X: min(box.Min.X, b.Min.X), Y: min(box.Min.Y, b.Min.Y)}
				box.Max = r2.Vec{X: max(box.Max.X, b.Max.X), Y: max(box.Max.Y, b.Max.Y)}
			}
			boxes = append(boxes, box)
		}
		s.levels[level] = boxes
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

// cut finds the steps of the line at y, in order. It opens the bundles a level at a time. One stroke
// of each soon covers most of the line, and then only the bundles that may reach farther need opening.
func (s *Sweep) cut(y float64) {
	s.steps, s.covered, s.open = s.steps[:0], s.covered[:0], s.open[:0]
	top := len(s.levels) - 1
	for i := range s.levels[top] {
		s.open = append(s.open, i)
	}
	for level := top; level > 0; level-- {
		for _, i := range s.open {
			s.cover(&s.strokes[i<<(level*bundleBits)], y)
		}
		s.next = s.next[:0]
		for _, i := range s.open {
			if s.matters(&s.levels[level][i], y) {
				for j := i << bundleBits; j < min((i+1)<<bundleBits, len(s.levels[level-1])); j++ {
					s.next = append(s.next, j)
				}
			}
		}
		s.open, s.next = s.next, s.open
	}
	for _, i := range s.open {
		k := &s.strokes[i]
		s.cover(k, y)
		if k.winding != 0 && k.low.Y <= y && y < k.high.Y {
			s.steps = append(s.steps, step{k.low.X + (y-k.low.Y)*k.slope, k.winding})
		}
	}
	for _, c := range s.covered {
		s.steps = append(s.steps, step{c.from, 1}, step{c.to, -1})
	}
	slices.SortFunc(s.steps, func(a, b step) int { return cmp.Compare(a.at, b.at) })
}

// cover adds a stroke's margin to what is covered of the line at y.
func (s *Sweep) cover(k *stroke, y float64) {
	if !k.solid || y+s.margin < k.low.Y || y-s.margin > k.high.Y {
		return
	}
	s.covered = s.covered.with(interval{k.end(y, s.margin, -1), k.end(y, s.margin, 1)})
}

// matters reports whether the line at y may cross a bundle, or meet its margin where it is not yet covered.
func (s *Sweep) matters(b *r2.Box, y float64) bool {
	gap := b.Min.Y - y
	if y > b.Max.Y {
		gap = y - b.Max.Y
	}
	if gap <= 0 || gap > s.margin {
		return gap <= 0
	}
	width := math.Sqrt((s.margin - gap) * (s.margin + gap))
	return !s.covered.holds(interval{b.Min.X - width, b.Max.X + width})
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
