package distance

import (
	"math"
	"slices"

	"example.com/nearish/core/internal/gauss"
	"example.com/nearish/core/internal/geo"
	"example.com/nearish/core/internal/shape"
	"example.com/nearish/core/object"
)

// hasFormula reports whether every pair of the objects' shapes and samples has a
// known distance: Gaussians and points anywhere, or intervals and points on a line.
func hasFormula(a, b object.Object) bool {
	if a.Kind() == object.Parts || b.Kind() == object.Parts {
		return false
	}
	return !a.HasBoxes() && !b.HasBoxes() || a.Space().Axes == 1 && a.Blur()+b.Blur() == 0
}

// closeGaussians reports whether the pair is two Gaussians within a few σ of each
// other and of the limit. The bounds are then loose, and cost as much as the answer.
func (p *Pair) closeGaussians(s float64) bool {
	return p.a.Len()*p.b.Len() == 1 && !p.a.HasBoxes() && !p.b.HasBoxes() && max(s, p.gap.Centers) < 30*p.gap.Trace
}

// shapePairs is the scratch space for the distance between two shapes.
type shapePairs struct {
	form           gauss.Form
	point          shape.Shape // stands in for each sample in turn
	factor, offset []float64
	formed         bool // whether form is that of the shapes in hand
	centers        exactSum
}

// sumShapes returns the weighted sum over all pairs of shapes of the tails or,
// in below, of the density.
func (p *Pair) sumShapes(at limit, want wanted) (below, above float64) {
	a, b := p.a, p.b
	if a.Kind() == object.Samples {
		a, b = b, a
	}
	stretch := 1.0
	if a.Space().Geographic {
		// Shapes on Earth are compared with the surface laid flat.
		if want == wantDensity {
			stretch = p.stretch(at.s)
		}
		r := p.plain(at.s)
		at = limit{s: r * r}
	}
	w := &p.shapes
	if a.Len()*b.Len() == 1 {
		below, above = w.evaluate(w.member(a, 0), w.member(b, 0), a.Space().Geographic, at, want)
		return below * stretch, above
	}
	total := 0.0
	for j := range b.Len() {
		y, shareY := w.member(b, j), share(b, j)
		for i := range a.Len() {
			w.formed = false
			low, high := w.evaluate(w.member(a, i), y, a.Space().Geographic, at, want)
			both := share(a, i) * shareY
			below, above, total = below+both*low, above+both*high, total+both
			if p.cancelled() {
				return 0, 1
			}
		}
	}
	return below * stretch / total, above / total
}

// share is the part of an object's weight that one of its shapes or samples has.
func share(o object.Object, i int) float64 {
	if o.Kind() == object.Shapes {
		return o.Shapes().At(i).Weight() / o.Moments().Weight()
	}
	return o.SampleWeight(i) / o.Moments().Weight()
}

// member returns a shape or a sample of an object.
func (w *shapePairs) member(o object.Object, i int) shape.Shape {
	if o.Kind() == object.Shapes {
		return o.Shapes().At(i)
	}
	if axes := o.Space().Axes; w.point.Dims != axes {
		w.point = shape.New(shape.Gaussian, make([]float64, axes))
	}
	o.Sample(i, w.point.Center())
	return w.point
}

func (w *shapePairs) evaluate(x, y shape.Shape, geographic bool, at limit, want wanted) (below, above float64) {
	if x.Profile() == shape.Uniform || y.Profile() == shape.Uniform {
		between := trapezoid{max(x.Sizes()[0], y.Sizes()[0]), min(x.Sizes()[0], y.Sizes()[0])}
		return between.evaluate(math.Abs(x.Center()[0]-y.Center()[0]), math.Sqrt(at.s), want)
	}
	if !w.formed {
		w.setForm(x, y, geographic)
		w.formed = true
	}
	limit := gauss.Limit{S: at.s, Gap: at.s - w.centers.high + (at.rest - w.centers.low)}
	if want == wantDensity {
		return w.form.PDF(limit), 0
	}
	return w.form.Tails(limit, want == wantAbove)
}

// setForm finds the principal axes of the difference of two Gaussians.
func (w *shapePairs) setForm(x, y shape.Shape, geographic bool) {
	w.centers, w.offset = exactSum{}, w.offset[:0]
	if geographic {
		w.setFormOnEarth(x, y)
		return
	}
	if !isRound(y) && isRound(x) {
		x, y = y, x
	}
	for k, center := range x.Center() {
		w.offset = append(w.offset, center-y.Center()[k])
		w.centers.addSquaredDifference(center, y.Center()[k])
	}
	if isRound(y) || slices.Equal(x.Axes(), y.Axes()) {
		w.form.Reset()
		for k, size := range x.Sizes() {
			along := dot(x.Axis(k), w.offset)
			w.form.Add(size*size+y.Sizes()[k]*y.Sizes()[k], along*along)
		}
		return
	}
	w.factor = w.factor[:0]
	for i := range x.Dims {
		for _, s := range [...]shape.Shape{x, y} {
			for k, size := range s.Sizes() {
				w.factor = append(w.factor, size*s.Axis(k)[i])
			}
		}
	}
	w.form.SetFactor(w.factor, w.offset)
}

func (w *shapePairs) setFormOnEarth(x, y shape.Shape) {
	offset, atX, atY := geo.Unroll(geo.Point(x.Center()), geo.Point(y.Center()))
	w.factor = w.factor[:0]
	for i, delta := range offset {
		w.offset = append(w.offset, delta)
		w.centers.addSquaredDifference(delta, 0)
		for k := range offset { // a shape's fourth axis has no size
			w.factor = append(w.factor, x.Sizes()[k]*dot(x.Axis(k), atX[i][:]), y.Sizes()[k]*dot(y.Axis(k), atY[i][:]))
		}
	}
	w.form.SetFactor(w.factor, w.offset)
}

// isRound reports whether any axes are principal axes of the shape.
func isRound(s shape.Shape) bool {
	sizes := s.Sizes()
	return !slices.ContainsFunc(sizes[1:], func(size float64) bool { return size != sizes[0] })
}

func dot(a, b []float64) float64 {
	sum := 0.0
	for i, x := range a {
		sum += x * b[i]
	}
	return sum
}

// An exactSum keeps twice the digits of a float64. Centres 1e8 σ apart need them:
// the answer turns on the last digits of r² − |δ|².
type exactSum struct{ high, low float64 }

func (s *exactSum) addSquaredDifference(a, b float64) {
	delta, lost := twoSum(a, -b)
	square := float64(delta * delta)
	sum, carry := twoSum(s.high, square)
	s.high, s.low = sum, s.low+carry+math.FMA(delta, delta, -square)+2*delta*lost
}

// twoSum is Knuth's: a + b, and what rounding took from it.
func twoSum(a, b float64) (sum, lost float64) {
	sum = a + b
	partB := sum - a
	return sum, a - (sum - partB) + (b - partB)
}

// A trapezoid is the difference of two intervals around 0, by their half-widths.
type trapezoid struct{ wide, narrow float64 }

func (t trapezoid) evaluate(apart, r float64, want wanted) (below, above float64) {
	nearCDF, nearDensity := t.at(r - apart)
	farCDF, farDensity := t.at(-r - apart)
	if want == wantDensity {
		if nearDensity+farDensity == 0 {
			return 0, 0
		}
		return (nearDensity + farDensity) / (2 * r), 0
	}
	beyond, _ := t.at(apart - r)
	return nearCDF - farCDF, beyond + farCDF
}

func (t trapezoid) at(x float64) (cdf, density float64) {
	inside := t.wide + t.narrow - math.Abs(x)
	switch {
	case inside <= 0:
	case inside < 2*t.narrow:
		density = inside / (2 * t.narrow) / (2 * t.wide)
		cdf = density * inside / 2
	default:
		density = 1 / (2 * t.wide)
		cdf = density * (inside - t.narrow)
	}
	if x > 0 {
		cdf = 1 - cdf
	}
	return cdf, density
}
