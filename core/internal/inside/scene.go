package inside

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"example.com/nearish/core/internal/border"
	"example.com/nearish/core/internal/planar"
	"example.com/nearish/core/internal/space"
)

// An outlook is what a piece needs of the edges around it.
type outlook struct {
	margin    float64
	reach     float64 // the piece lies within this of its centre
	core      float64 // and nearly all of it within this
	fineness  float64 // by how much an edge may be moved
	deviation float64 // the greatest, if it is a Gaussian

	runs runs
	toZ  planar.Basis // for runs
}

// runs says which share of a run of edges may be found without them.
type runs uint8

const (
	ofNothing runs = iota
	ofGaussian
	ofBox
)

// A scene is the region in a plane around a piece, in the units of a distance. Within the piece's
// reach, its edges wind as the region's do.
type scene struct {
	edges   []planar.Edge
	skipped float64 // the piece's share between runs and the chords that stand for them
	covered bool    // whether all of the piece is in one edge's margin; if so the rest is unfinished

	outlook
	window    border.Window
	low, high r2.Vec // of the window, from its centre
	scales    r2.Vec // on a surface, at least the length of a degree
	curved    bool
	chart     space.Azimuthal
	// The last vertex that was put on the chart, as the next edge usually starts there.
	lastOffset, lastPlace r2.Vec
}

func (s *scene) gather(q *question, center []float64, look outlook) {
	s.edges, s.skipped, s.covered = s.edges[:0], 0, false
	s.outlook, s.scales, s.curved = look, q.scales, q.tag.Curved()
	var p patch
	q.cover(&p, center, center, 0)
	s.window = q.window(&p, (look.reach+look.margin)*(1+1e-9))
	s.high = s.window.Reach()
	s.low = r2.Scale(-1, s.high)
	if s.curved {
		p.center = s.placeChart(q.tag, &p)
	}
	for turn, last := q.turns(&s.window); turn <= last; turn += 360 {
		s.window.Center.X = p.center.X + turn
		s.walk(q.root)
	}
}

func (s *scene) walk(n *border.Node) {
	switch {
	case s.covered:
	case s.window.Misses(n):
		if n.Encloses {
			s.addChord(n)
		}
	case n.Run != nil && s.chordWillDo(n):
		s.addChord(n)
	case n.Left != nil:
		s.walk(n.Left)
		s.walk(n.Right)
	default:
		a := r2.Sub(n.Run[0], s.window.Center)
		for _, vertex := range n.Run[1:] {
			b := r2.Sub(vertex, s.window.Center)
			s.clip(a, b, n.Encloses)
			a = b
		}
	}
}

func (s *scene) addChord(n *border.Node) {
	if first, last := n.Chord(); first != last || s.margin > 0 {
		s.clip(r2.Sub(first, s.window.Center), r2.Sub(last, s.window.Center), n.Encloses)
	}
}

// chordWillDo reports whether a run's chord may stand for it, and if so counts what that skips.
func (s *scene) chordWillDo(n *border.Node) bool {
	if s.runs == ofNothing {
		return s.nearlyStraight(n)
	}
	half := n.Half()
	if !n.Encloses || half.X == 0 || half.Y == 0 {
		return true // it has no area
	}
	const fewestEdges = 12 // fewer are sooner taken one by one
	if n.Edges() < fewestEdges || !(min(half.X*s.scales.X, half.Y*s.scales.Y) < s.reach) {
		return false
	}
	center, tolerance := r2.Sub(n.Center(), s.window.Center), 1e-9
	u, v := r2.Vec{X: half.X * s.scales.X}, r2.Vec{Y: half.Y * s.scales.Y}
	if s.curved {
		// The chart must be nearly straight across the run, and have no other copy of it.
		const widest = 0.25 // degrees
		if max(half.X, half.Y) > widest || math.Abs(center.X) > 180-2*widest {
			return false
		}
		u, v, tolerance = s.across(center, r2.Vec{X: half.X}), s.across(center, r2.Vec{Y: half.Y}), 1e-6
	}
	run := planar.Run{Node: n, Center: s.toZ.At(s.place(center)), Box: planar.Basis{U: s.toZ.At(u), V: s.toZ.At(v)}}
	var share float64
	var ok bool
	if s.runs == ofBox {
		share, ok = run.OfBox()
	} else {
		share, ok = run.OfGaussian(tolerance)
	}
	if ok {
		s.skipped += share
	}
	return ok
}

// nearlyStraight reports whether a run's margin is nearly that of its chord.
func (s *scene) nearlyStraight(n *border.Node) bool {
	scale := max(s.scales.X, s.scales.Y)
	stray, allowed := n.Stray*scale, min(s.fineness, s.margin/200)
	if !(stray < mostLeeway*allowed && stray < s.margin/20) {
		return false
	}
	center := math.Sqrt(r2.Norm2(s.place(r2.Sub(n.Center(), s.window.Center))))
	return stray < allowed*s.leeway(math.Abs(center-s.margin)-scale*math.Sqrt(r2.Norm2(n.Half())))
}

const mostLeeway = 100

// leeway is how many times the fineness an outline may be moved, if it is some way from the piece's
// centre. It grows more slowly than a Gaussian's density falls.
func (s *scene) leeway(distance float64) float64 {
	if s.deviation == 0 || distance <= 0 {
		return 1
	}
	z := distance / s.deviation
	return min(1+z*z*z*z/4, mostLeeway)
}

// place returns where an offset from the window's centre is in the scene.
func (s *scene) place(offset r2.Vec) r2.Vec {
	if s.curved {
		return s.chart.Project(offset)
	}
	return r2.Vec{X: offset.X * s.scales.X, Y: offset.Y * s.scales.Y}
}

func (s *scene) holds(v r2.Vec) bool {
	return s.low.X <= v.X && v.X <= s.high.X && s.low.Y <= v.Y && v.Y <= s.high.Y
}

// clip adds an edge, with whatever lies outside the window pressed on to its sides. That changes no
// winding inside it.
func (s *scene) clip(a, b r2.Vec, encloses bool) {
	if s.holds(a) && s.holds(b) {
		s.add(planar.Edge{A: a, B: b, Encloses: encloses, Solid: true})
		return
	}
	for _, x := range [...]float64{s.low.X, s.high.X} {
		if a.X < x && x < b.X || b.X < x && x < a.X {
			s.split(a, r2.Vec{X: x, Y: between(a.Y, b.Y, x-a.X, b.X-x)}, b, encloses)
			return
		}
	}
	pressed := a.X < s.low.X || a.X > s.high.X || b.X < s.low.X || b.X > s.high.X
	for _, y := range [...]float64{s.low.Y, s.high.Y} {
		if !pressed && (a.Y < y && y < b.Y || b.Y < y && y < a.Y) {
			s.split(a, r2.Vec{X: between(a.X, b.X, y-a.Y, b.Y-y), Y: y}, b, encloses)
			return
		}
	}
	a, b = s.press(a), s.press(b)
	if encloses && a != b {
		s.add(planar.Edge{A: a, B: b, Encloses: true})
	}
}

func (s *scene) split(a, cut, b r2.Vec, encloses bool) {
	s.clip(a, cut, encloses)
	s.clip(cut, b, encloses)
}

// between returns the value that cuts the way from a to b in the ratio of before to after. It
// measures from the nearer end, and so passes neither.
func between(a, b, before, after float64) float64 {
	if math.Abs(before) > math.Abs(after) {
		return b + (a-b)*(after/(before+after))
	}
	return a + (b-a)*(before/(before+after))
}

func (s *scene) press(v r2.Vec) r2.Vec {
	return r2.Vec{X: clamp(v.X, s.low.X, s.high.X), Y: clamp(v.Y, s.low.Y, s.high.Y)}
}

// clamp is quicker than min and max, which look out for NaN.
func clamp(x, low, high float64) float64 {
	switch {
	case x < low:
		return low
	case x > high:
		return high
	}
	return x
}

// add adds an edge whose ends are offsets in the window.
func (s *scene) add(e planar.Edge) {
	if s.curved {
		s.addCurve(e)
		return
	}
	e.A, e.B = s.place(e.A), s.place(e.B)
	s.keep(e)
}

// keep adds an edge whose ends are places in the scene.
func (s *scene) keep(e planar.Edge) {
	if spare := s.margin - s.reach; spare > 0 && e.Solid && border.SquaredGap(e.A, e.B) <= spare*spare {
		s.covered = true
	}
	s.edges = append(s.edges, e)
}
