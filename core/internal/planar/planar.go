// Package planar gives the share of a Gaussian or a box, centred on the origin of a plane,
// that lies within some edges or near them.
package planar

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"
)

// An Edge is a segment.
type Edge struct {
	A, B     r2.Vec
	Encloses bool // whether it is one of those that together wind round the inside
	Solid    bool // whether it belongs to the region, and does not merely close a ring that was cut short
}

// A Basis is the spread z₁U + z₂V, where each z is standard normal, or uniform from -1 to 1.
// V is anticlockwise from U.
type Basis struct{ U, V r2.Vec }

// Widen adds an independent Gaussian step to a Gaussian basis that only Widen has made. Givens
// rotations keep V upright, and keep the digits of a thin spread that its covariance would lose.
func (b *Basis) Widen(step r2.Vec) {
	if step.X != 0 {
		length := math.Hypot(b.U.X, step.X)
		cos, sin := b.U.X/length, step.X/length
		b.U, step.Y = r2.Vec{X: length, Y: cos*b.U.Y + sin*step.Y}, cos*step.Y-sin*b.U.Y
	}
	b.V.Y = math.Hypot(b.V.Y, step.Y)
}

// Cholesky returns the basis of a covariance.
func Cholesky(xx, xy, yy float64) (b Basis) {
	if xx > 0 {
		b.U.X = math.Sqrt(xx)
		most := math.Sqrt(max(yy, 0))
		b.U.Y = min(max(xy/b.U.X, -most), most)
	}
	b.V.Y = math.Sqrt(max(yy-b.U.Y*b.U.Y, 0))
	return b
}

// Sizes returns the greatest and the least length of a unit step in z.
func (b *Basis) Sizes() (major, minor float64) {
	u, v := r2.Norm2(b.U), r2.Norm2(b.V)
	major = math.Sqrt((u+v)/2 + math.Hypot((u-v)/2, r2.Dot(b.U, b.V)))
	if major == 0 {
		return 0, 0
	}
	return major, math.Abs(r2.Cross(b.U, b.V)) / major
}

// At is the position of some z.
func (b *Basis) At(z r2.Vec) r2.Vec { return r2.Add(r2.Scale(z.X, b.U), r2.Scale(z.Y, b.V)) }

// Inverse returns the basis whose At gives the z of a position.
func (b *Basis) Inverse() Basis {
	area := r2.Cross(b.U, b.V)
	return Basis{r2.Vec{X: b.V.Y / area, Y: -b.U.Y / area}, r2.Vec{X: -b.V.X / area, Y: b.U.X / area}}
}

// Box is the exact share of a box that some edges enclose. By Green's theorem it is ∮ x dy / 4
// in the box's own axes, with x and y held between -1 and 1.
func Box(edges []Edge, b *Basis) float64 {
	toBox, sum := b.Inverse(), 0.0
	for i := range edges {
		if !edges[i].Encloses {
			continue
		}
		from, to := toBox.At(edges[i].A), toBox.At(edges[i].B)
		low, high := unit(from.Y), unit(to.Y)
		if low != high {
			slope := (to.X - from.X) / (to.Y - from.Y)
			sum += (high - low) * meanUnit(from.X+slope*(low-from.Y), from.X+slope*(high-from.Y))
		}
	}
	return sum / 4
}

func unit(x float64) float64 { return min(max(x, -1), 1) }

// meanUnit is the mean of unit(x) from a to b.
func meanUnit(a, b float64) float64 {
	from, to := unit(a), unit(b)
	if from == to {
		return from
	}
	return ((from-a)*from + (to-from)*(from+to)/2 + (b-to)*to) / (b - a)
}
