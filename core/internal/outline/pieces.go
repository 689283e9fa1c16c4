package outline

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/internal/shape"
	"example.com/nearish/core/internal/space"
)

// A piece is a sample, a grain or a shape, as it is seen in the first two axes. Its vectors are in
// real units: Earth-centred on Earth, and otherwise with Z = 0.
type piece struct {
	weight  float64 // its share of the object
	center  r3.Vec
	axes    []r3.Vec // each as long as its σ or its half-width; a sample has none
	uniform bool
	grain   bool
}

func piecesOf(r record.Record) []piece {
	in := r.Space()
	seen := func(v []float64) r3.Vec {
		if in.Curved() {
			return r3.Vec{X: v[0], Y: v[1], Z: v[2]}
		}
		if scales := in.Scales(); len(scales) > 0 {
			return r3.Vec{X: v[0] / scales[0], Y: v[1] / scales[1]}
		}
		return r3.Vec{X: v[0], Y: v[1]}
	}
	members, total := r.Members(), 0.0
	pieces := make([]piece, 0, max(members.Len(), r.Len()))
	for i := range members.Len() {
		s := members.At(i)
		one := piece{weight: s.Weight(), center: seen(s.Center()), grain: r.HasDetail()}
		one.uniform = s.Profile() == shape.Uniform
		for k, size := range s.Sizes() {
			if axis := r3.Scale(size, seen(s.Axis(k))); axis != (r3.Vec{}) {
				one.axes = append(one.axes, axis)
			}
		}
		if one.weight > 0 {
			pieces = append(pieces, one)
		}
	}
	if members.Len() == 0 {
		position := make([]float64, r.Axes())
		for i := range r.Len() {
			r.Sample(i, position)
			pieces = append(pieces, piece{weight: r.SampleWeight(i), center: seen(position)})
		}
	}
	for _, one := range pieces {
		total += one.weight
	}
	for i := range pieces {
		pieces[i].weight /= total
	}
	return pieces
}

// pointOf returns a piece's position as it is written in an outline.
func pointOf(in space.Space, at r3.Vec) Point {
	if !in.Curved() {
		return Point{at.X, at.Y}
	}
	place := in.Coordinates([]float64{at.X, at.Y, at.Z})
	return Point{place[1], place[0]}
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

// cholesky returns L = [a 0; b d], for which L·Lᵀ is the scatter.
func (s scatter) cholesky() (a, b, d float64) {
	a = math.Sqrt(s.xx)
	if a > 0 {
		b = s.xy / a
	}
	return a, b, math.Sqrt(max(s.yy-b*b, 0))
}

// scatter is the sum of the squares of the piece's axes, which is a Gaussian's covariance.
func (one *piece) scatter(f frame) (s scatter) {
	for _, axis := range one.axes {
		x, y := f.components(axis)
		s.add(1, x, y)
	}
	return s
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
