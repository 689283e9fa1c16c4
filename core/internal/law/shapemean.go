package law

import (
	"math"

	"example.com/nearish/core/internal/gauss"
	"example.com/nearish/core/internal/shape"
)

// expected has a formula unless a box is turned against its partner.
func (l *shapeLaw) expected(d *Distribution) (mean float64, ok bool) {
	const slight = 1e-4 // of the Earth's radius; a pair of shapes that small has all its distances bent alike
	if l.space.Heights && d.ruler.Bends(d.gap.Trace, slight) {
		return 0, false
	}
	l.formed = false
	for j := range l.b.Len() {
		y := l.member(l.b, j)
		for i := range l.a.Len() {
			length, ok := l.meanLength(l.member(l.a, i), y)
			if !ok || d.cancelled() {
				return 0, ok
			}
			if l.space.Heights {
				length = d.Plain(length * length)
			}
			mean += share(l.a, i) * share(l.b, j) * length
		}
	}
	return mean, true
}

func (l *shapeLaw) meanLength(x, y shape.Shape) (length float64, ok bool) {
	if x.Profile() == shape.Gaussian && y.Profile() == shape.Gaussian {
		l.setForm(x, y)
		return l.form.MeanLength(), true
	}
	if l.space.Level() {
		x, y = l.unroll(x, y)
	}
	if x.Profile() == shape.Gaussian {
		x, y = y, x
	}
	l.offset, l.terms = l.offset[:0], l.terms[:0]
	for k, center := range x.Center() {
		l.offset = append(l.offset, center-y.Center()[k])
	}
	for k, size := range x.Sizes() {
		other, ok := l.sizeAlong(y, x.Axis(k))
		if !ok {
			return 0, false
		}
		term := gauss.Term{Offset: dot(x.Axis(k), l.offset), Wide: size, Variance: other * other}
		if y.Profile() == shape.Uniform {
			term.Wide, term.Narrow, term.Variance = max(size, other), min(size, other), 0
		}
		l.terms = append(l.terms, term)
	}
	return gauss.MeanLength(l.terms), true
}

// sizeAlong returns a shape's size in a direction, if it is independent there of the directions across.
func (l *shapeLaw) sizeAlong(s shape.Shape, direction []float64) (size float64, ok bool) {
	if isRound(s) && (s.Profile() == shape.Gaussian || s.Sizes()[0] == 0) {
		return s.Sizes()[0], true
	}
	parallel := 1e-15 // the most that a cosine may fall short of 1
	if l.space.Curved() {
		parallel = 1e-9 // north differs by this much, 200 m apart
	}
	for k, size := range s.Sizes() {
		if 1-math.Abs(dot(s.Axis(k), direction)) <= parallel {
			return size, true
		}
	}
	return 0, false
}
