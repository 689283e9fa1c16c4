package law

import (
	"math"
	"slices"

	"example.com/nearish/core/internal/box"
	"example.com/nearish/core/internal/gauss"
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/internal/shape"
	"example.com/nearish/core/internal/space"
)

// hasFormula reports whether every pair of the objects' shapes and samples has a known distance: Gaussians
// and points anywhere, a box of few axes and a point, or two intervals on a line.
func (d *Distribution) hasFormula() bool {
	a, b := d.a, d.b
	switch {
	case !d.neitherIsSummary():
		return false
	case !a.HasBoxes() && !b.HasBoxes():
		return true
	}
	ofA, ofB := contentsOf(a), contentsOf(b)
	return ofA.hasFormulaWith(ofB, a.Axes()) && ofB.hasFormulaWith(ofA, a.Axes())
}

func (d *Distribution) neitherIsSummary() bool {
	return d.a.Kind() != record.Parts && d.b.Kind() != record.Parts
}

// shapeLaw sums a formula over all pairs of shapes. On a level surface, it compares
// them with the surface between them laid flat.
type shapeLaw struct {
	a, b  record.Record // only b may be samples
	space space.Tag
	point shape.Shape // stands in for each sample in turn

	boxes    box.Difference
	unrolled [2]shape.Shape
	share    float64 // of the shapes in hand, among all pairs
	index    int

	form           gauss.Form
	terms          []gauss.Term
	formed         bool // whether form or boxes is that of the shapes in hand
	factor, offset []float64
	centers        exactSum
}

// A question is what to work out for each pair of shapes.
type question struct {
	s, rest float64 // a squared distance in flat space, and what rounding took from it
	side    Side
	density bool // if set, the answer is that, in place of the lower tail
}

func (l *shapeLaw) prepare(d *Distribution) {
	l.a, l.b, l.space, l.formed = d.a, d.b, d.a.Tag(), false
	l.share, l.index = 1, 0
	if l.a.Kind() == record.Samples {
		l.a, l.b = l.b, l.a
	}
}

func (l *shapeLaw) precision() float64 { return 1e-12 }

func (l *shapeLaw) tails(d *Distribution, at Limit, want Side) (below, above float64) {
	q := question{s: at.S, side: want}
	if l.space.Level() {
		r := at.R
		if r == 0 {
			r = d.Plain(at.S)
		}
		q.s = r * r
	} else if at.R > 0 && !l.space.Curved() {
		q.rest = math.FMA(at.R, at.R, -at.S)
	}
	return l.sum(d, &q)
}

func (l *shapeLaw) density(d *Distribution, s float64) float64 {
	q := question{s: s, density: true}
	stretch := 1.0
	if l.space.Level() {
		r := d.Plain(s)
		q.s, stretch = r*r, d.ruler.Stretch(s)
	}
	density, _ := l.sum(d, &q)
	return clamp(density*stretch, 0, math.Inf(1))
}

// sum returns the weighted sum of the answers for all pairs of shapes.
func (l *shapeLaw) sum(d *Distribution, q *question) (below, above float64) {
	if l.a.Len()*l.b.Len() == 1 {
		return l.answer(l.member(l.a, 0), l.member(l.b, 0), q)
	}
	total := 0.0
	for j := range l.b.Len() {
		y, shareY := l.member(l.b, j), share(l.b, j)
		for i := range l.a.Len() {
			both := share(l.a, i) * shareY
			l.formed, l.share, l.index = false, both, j*l.a.Len()+i
			low, high := l.answer(l.member(l.a, i), y, q)
			below, above, total = below+both*low, above+both*high, total+both
			if d.cancelled() {
				return 0, 1
			}
		}
	}
	return below / total, above / total
}

// share is the part of an object's weight that one of its shapes or samples has.
func share(r record.Record, i int) float64 {
	if r.Kind() == record.Shapes {
		return r.Shapes().At(i).Weight() / r.Moments().Weight()
	}
	return r.SampleWeight(i) / r.Moments().Weight()
}

// member returns a shape or a sample of an object.
func (l *shapeLaw) member(r record.Record, i int) shape.Shape {
	if r.Kind() == record.Shapes {
		return r.Shapes().At(i)
	}
	if l.point.Dims != r.Axes() {
		l.point = shape.New(shape.Gaussian, make([]float64, r.Axes()))
	}
	r.Sample(i, l.point.Center())
	return l.point
}

func (l *shapeLaw) answer(x, y shape.Shape, q *question) (below, above float64) {
	if x.Profile() == shape.Uniform || y.Profile() == shape.Uniform {
		return l.answerWithBox(x, y, q)
	}
	if !l.formed {
		l.setForm(x, y)
		l.formed = true
	}
	limit := gauss.Limit{S: q.s, Gap: q.s - l.centers.high + (q.rest - l.centers.low)}
	if q.density {
		return l.form.PDF(limit), 0
	}
	return l.form.Tails(limit, q.side == Above)
}

// setForm finds the principal axes of the difference of two Gaussians.
func (l *shapeLaw) setForm(x, y shape.Shape) {
	l.centers, l.offset, l.factor = exactSum{}, l.offset[:0], l.factor[:0]
	if l.space.Level() {
		l.setUnrolledForm(x, y)
		return
	}
	if !isRound(y) && isRound(x) {
		x, y = y, x
	}
	for k, center := range x.Center() {
		l.offset = append(l.offset, center-y.Center()[k])
		l.centers.addSquaredDifference(center, y.Center()[k])
	}
	if isRound(y) || slices.Equal(x.Axes(), y.Axes()) {
		l.form.Reset()
		for k, size := range x.Sizes() {
			along := dot(x.Axis(k), l.offset)
			l.form.Add(size*size+y.Sizes()[k]*y.Sizes()[k], along*along)
		}
		return
	}
	for i := range x.Dims {
		for _, s := range [...]shape.Shape{x, y} {
			for k, size := range s.Sizes() {
				l.factor = append(l.factor, size*s.Axis(k)[i])
			}
		}
	}
	l.form.SetFactor(l.factor, l.offset)
}

func (l *shapeLaw) setUnrolledForm(x, y shape.Shape) {
	flat := l.space.Unroll(x.Center(), y.Center())
	l.offset = append(l.offset, flat.Length, 0)
	l.centers.addSquaredDifference(flat.Length, 0)
	for i := range l.offset {
		for k := range x.Dims {
			ofX := x.Sizes()[k] * dot(x.Axis(k), flat.AtA[i][:])
			ofY := y.Sizes()[k] * dot(y.Axis(k), flat.AtB[i][:])
			l.factor = append(l.factor, ofX, ofY)
		}
	}
	l.form.SetFactor(l.factor, l.offset)
}

// isRound reports whether any axes are principal axes of the shape.
func isRound(s shape.Shape) bool {
	sizes := s.Sizes()
	return !slices.ContainsFunc(sizes[1:], func(size float64) bool { return size != sizes[0] })
}

// dot is inlined, unlike floats.Dot, whose call costs more than two or three products.
func dot(a, b []float64) float64 {
	sum := 0.0
	for i, x := range a {
		sum += x * b[i]
	}
	return sum
}
