package outline

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/nearish/core/internal/grain"
	"example.com/nearish/core/internal/inside"
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/internal/shape"
	"example.com/nearish/core/internal/space"
)

// A piece is a sample, a grain or a shape, as it is seen in the first two axes. Its vectors are in
// real units: in three axes on a surface, and otherwise with Z = 0.
type piece struct {
	weight  float64 // its share of the object
	center  r3.Vec
	axes    []r3.Vec // each as long as its σ or its half-width; a sample has none
	uniform bool
	grain   bool
	// doubt is how far storing a grain may have moved it, in x and in y.
	doubt Point
}

// piecesOf returns those by which an object's probability in a region is measured, so that an
// outline holds what it is then said to.
func piecesOf(r record.Record) (pieces []piece) {
	v := viewOf(r.Space())
	switch {
	case r.Kind() == record.Samples:
		pieces = v.samples(r)
	case r.Kind() == record.Shapes:
		pieces = v.shapes(r.Shapes())
	case new(inside.Meter).UsesGrains(r):
		pieces = v.grains(r.Detail())
	default:
		pieces = v.shapes(r.PartGaussians())
	}
	pieces = slices.DeleteFunc(pieces, func(one piece) bool { return !(one.weight > 0) })
	total := 0.0
	for i := range pieces {
		total += pieces[i].weight
	}
	for i := range pieces {
		pieces[i].weight /= total
	}
	return pieces
}

// A view turns the vectors of a space into those of pieces.
type view struct {
	in     space.Space
	scales Point
}

func viewOf(in space.Space) view {
	v := view{in, Point{1, 1}}
	copy(v.scales[:], in.Scales())
	return v
}

func (v view) vector(stored []float64) r3.Vec {
	if v.in.Curved() {
		return r3.Vec{X: stored[0], Y: stored[1], Z: stored[2]}
	}
	return r3.Vec{X: stored[0] / v.scales[0], Y: stored[1] / v.scales[1]}
}

func (v view) samples(r record.Record) []piece {
	pieces, position := make([]piece, r.Len()), make([]float64, r.Axes())
	for i := range pieces {
		r.Sample(i, position)
		pieces[i] = piece{weight: r.SampleWeight(i), center: v.vector(position)}
	}
	return pieces
}

func (v view) shapes(list shape.List) []piece {
	pieces := make([]piece, list.Len())
	for i := range pieces {
		s := list.At(i)
		pieces[i] = piece{weight: s.Weight(), center: v.vector(s.Center()), uniform: s.Profile() == shape.Uniform}
		for k, size := range s.Sizes() {
			if axis := r3.Scale(size, v.vector(s.Axis(k))); axis != (r3.Vec{}) {
				pieces[i].axes = append(pieces[i].axes, axis)
			}
		}
	}
	return pieces
}

func (v view) grains(detail grain.Detail) []piece {
	pieces := make([]piece, 0, len(detail.Data)/(2*v.in.Dims()))
	detail.Walk(make([]float64, v.in.Axes), func(weight, spread, slack float64, center []float64) {
		one := piece{weight: weight, center: v.vector(center), grain: true}
		one.doubt = Point{slack / v.scales[0], slack / v.scales[1]}
		if spread > 0 {
			sigma, local := math.Sqrt(spread/float64(v.in.Dims())), frameAt(v.in, one.center)
			one.axes = []r3.Vec{local.vector(sigma/v.scales[0], 0), local.vector(0, sigma/v.scales[1])}
		}
		pieces = append(pieces, one)
	})
	return pieces
}

// pointOf returns a piece's position as it is written in an outline.
func pointOf(in space.Space, at r3.Vec) Point {
	if !in.Curved() {
		return Point{at.X, at.Y}
	}
	return in.MapPoint(at)
}

// fewPlaces returns the weight at each place if the pieces are samples at too few to suggest a density.
func fewPlaces(in space.Space, pieces []piece) map[Point]float64 {
	const most = 4
	weights := map[Point]float64{}
	for _, one := range pieces {
		weights[pointOf(in, one.center)] += one.weight
		if len(one.axes) > 0 || len(weights) > most {
			return nil
		}
	}
	return weights
}

// A frame is the directions of x and y, or of east and north, at some position.
type frame struct{ x, y r3.Vec }

var flatFrame = frame{r3.Vec{X: 1}, r3.Vec{Y: 1}}

func frameAt(in space.Space, at r3.Vec) frame {
	if !in.Curved() {
		return flatFrame
	}
	var east, north [3]float64
	local := in.Frame([]float64{at.X, at.Y, at.Z})
	local.Axis(east[:], 0)
	local.Axis(north[:], 1)
	return frame{r3.Vec{X: east[0], Y: east[1], Z: east[2]}, r3.Vec{X: north[0], Y: north[1], Z: north[2]}}
}

func (f frame) components(v r3.Vec) (x, y float64) { return r3.Dot(v, f.x), r3.Dot(v, f.y) }

func (f frame) vector(x, y float64) r3.Vec { return r3.Add(r3.Scale(x, f.x), r3.Scale(y, f.y)) }

// A scatter is a covariance in a frame.
type scatter struct{ xx, xy, yy float64 }

func (s *scatter) add(weight, x, y float64) {
	s.xx += weight * x * x
	s.xy += weight * x * y
	s.yy += weight * y * y
}

func (s *scatter) addScatter(weight float64, other scatter) {
	s.xx += weight * other.xx
	s.xy += weight * other.xy
	s.yy += weight * other.yy
}

// principal returns the σ along each principal axis, and the direction of the major one.
func (s scatter) principal() (major, minor, cos, sin float64) {
	largest := (s.xx+s.yy)/2 + math.Hypot((s.xx-s.yy)/2, s.xy)
	if largest == 0 {
		return 0, 0, 1, 0
	}
	sin, cos = math.Sincos(math.Atan2(2*s.xy, s.xx-s.yy) / 2)
	return math.Sqrt(largest), math.Sqrt(max(s.xx/largest*s.yy-s.xy/largest*s.xy, 0)), cos, sin
}

// scatter is the sum of the squares of the piece's axes, which is a Gaussian's covariance.
func (one *piece) scatter(f frame) (s scatter) {
	for _, axis := range one.axes {
		x, y := f.components(axis)
		s.add(1, x, y)
	}
	return s
}

// doubtful is the blur that hides how far grains may have been moved. Without it, the outline of a
// cloud that is thinner than that would follow the rounding.
func doubtful(doubt Point) scatter {
	const times = 20
	return scatter{xx: times * times * doubt[0] * doubt[0], yy: times * times * doubt[1] * doubt[1]}
}

// rounded returns x without the decimal digits that are finer than a step.
func rounded(x, step float64) float64 {
	if !(step > 1e-15*math.Abs(x)) {
		return x
	}
	digits := -int(math.Floor(math.Log10(step)))
	if digits < 0 {
		return math.Round(x/math.Pow10(-digits))*math.Pow10(-digits) + 0
	}
	return math.Round(x*math.Pow10(digits))/math.Pow10(digits) + 0 // adding 0 turns −0 into 0
}
