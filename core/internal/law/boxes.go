package law

import (
	"math"

	"example.com/nearish/core/internal/shape"
)

// boxLaw is shapeLaw for the pairs in which a box has no exact answer.
type boxLaw struct{ shapeLaw }

func (l *boxLaw) precision() float64 { return 1e-7 }

func (l *boxLaw) density(d *Distribution, s float64) float64 { return d.slope(s) }

// answerWithBox is answer, where one of the shapes is a box.
func (l *shapeLaw) answerWithBox(x, y shape.Shape, q *question) (below, above float64) {
	if !l.formed {
		if l.space.Level() {
			x, y = l.unroll(x, y)
		}
		l.boxes.Set(x, y, l.share, l.index)
		l.formed = true
	}
	answer := l.boxes.At(q.s, q.side == Above)
	if q.density {
		return answer.Density, 0
	}
	return answer.Below, answer.Above
}

// unroll returns two shapes on a level surface as they lie in the plane, once the way between them is flat.
func (l *shapeLaw) unroll(x, y shape.Shape) (flatX, flatY shape.Shape) {
	if l.unrolled[0].Dims == 0 {
		for i := range l.unrolled {
			l.unrolled[i] = shape.New(shape.Gaussian, []float64{0, 0})
		}
	}
	flatX, flatY = l.unrolled[0], l.unrolled[1]
	flat := l.space.Unroll(x.Center(), y.Center())
	flatX.Center()[0] = flat.Length
	layFlat(flatX, x, &flat.AtA)
	layFlat(flatY, y, &flat.AtB)
	return flatX, flatY
}

// layFlat gives a shape in the plane the profile, sizes and axes that a level one has along two directions.
func layFlat(flat, level shape.Shape, directions *[2][3]float64) {
	longest, cos, sin := 0.0, 1.0, 0.0
	var lines [3][2]float64
	for k, size := range level.Sizes() {
		x, y := size*dot(level.Axis(k), directions[0][:]), size*dot(level.Axis(k), directions[1][:])
		lines[k] = [2]float64{x, y}
		if length := math.Sqrt(x*x + y*y); length > longest {
			longest, cos, sin = length, x/length, y/length
		}
	}
	across := 0.0
	for _, line := range lines {
		across = max(across, math.Abs(cos*line[1]-sin*line[0]))
	}
	flat.SetProfile(level.Profile())
	copy(flat.Sizes(), []float64{longest, across})
	copy(flat.Axes(), []float64{cos, sin, -sin, cos})
}
