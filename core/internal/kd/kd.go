// Package kd cuts sets of points in two, as the step that builds a k-d tree.
package kd

import (
	"math"
	"unsafe"

	"example.com/nearish/core/internal/kernel"
)

// Points is a set of points that can be reordered: the coordinates of the point
// at position i start at Coords[i*Dims], and Rows[i] says which point it is.
type Points struct {
	Dims   int
	Coords []float64
	Rows   []int32
}

// NewPoints takes over coords and numbers the points in their present order.
func NewPoints(dims int, coords []float64) Points {
	rows := make([]int32, len(coords)/dims)
	for i := range rows {
		rows[i] = int32(i)
	}
	return Points{dims, coords, rows}
}

// At returns the coordinates at position i.
func (p Points) At(i int) []float64 { return p.Coords[i*p.Dims:][:p.Dims] }

// Slice returns the points at positions from up to to.
func (p Points) Slice(from, to int) Points {
	return Points{p.Dims, p.Coords[from*p.Dims : to*p.Dims], p.Rows[from:to]}
}

// Range returns the least and the greatest coordinate on an axis.
func (p Points) Range(axis int) (low, high float64) {
	return kernel.RangeOfEvery(p.Dims, p.Coords[min(axis, len(p.Coords)):])
}

// Widest returns the axis, among the first axes, with the longest Range, and that length.
func (p Points) Widest(axes int) (axis int, width float64) {
	for k := range axes {
		if low, high := p.Range(k); high-low > width {
			axis, width = k, high-low
		}
	}
	return axis, width
}

// swap takes a pointer because copying the Points would cost more than the swap.
func (p *Points) swap(i, j int) {
	p.Rows[i], p.Rows[j] = p.Rows[j], p.Rows[i]
	a, b := p.Coords[i*p.Dims:][:p.Dims], p.Coords[j*p.Dims:][:p.Dims]
	for k := range a {
		a[k], b[k] = b[k], a[k]
	}
}

// Below moves the points whose coordinate on axis is under limit to the front,
// and returns how many they are.
func (p Points) Below(axis int, limit float64) int {
	switch p.Dims {
	case 2:
		return belowOfFew[struct{ x, y float64 }](p, axis, limit)
	case 3:
		return belowOfFew[struct{ x, y, z float64 }](p, axis, limit)
	case 4:
		return belowOfFew[struct{ x, y, z, w float64 }](p, axis, limit)
	}
	below := 0
	for i := range p.Rows {
		if p.Coords[i*p.Dims+axis] < limit {
			p.swap(below, i)
			below++
		}
	}
	return below
}

// belowOfFew is Below for points that are so small that swapping regardless costs less than a branch.
// A Point is a struct, as the compiler moves that through registers.
func belowOfFew[Point any](p Points, axis int, limit float64) (below int) {
	rows := p.Rows
	points := unsafe.Slice((*Point)(unsafe.Pointer(unsafe.SliceData(p.Coords))), len(rows))
	for i := range points {
		step := 0
		if p.Coords[i*p.Dims+axis] < limit {
			step = 1
		}
		points[i], points[below] = points[below], points[i]
		rows[i], rows[below] = rows[below], rows[i]
		below += step
	}
	return below
}

// Select reorders the points so that none of the first n exceeds any of the
// others on axis.
func (p Points) Select(axis, n int) {
	// A fixed generator picks the pivots, so the order is repeatable.
	state := uint64(len(p.Rows))
	probe := func() float64 {
		state = state*6364136223846793005 + 1442695040888963407
		return p.Coords[int(state>>32*uint64(len(p.Rows))>>32)*p.Dims+axis]
	}
	for 0 < n && n < len(p.Rows) {
		a, b, c := probe(), probe(), probe()
		pivot := max(min(a, b), min(max(a, b), c))
		below := p.Below(axis, pivot)
		if below == 0 {
			// The pivot is the least value: set aside all that equal it.
			below = p.Below(axis, math.Nextafter(pivot, math.Inf(1)))
			if below == 0 || below >= n {
				return
			}
		}
		if n < below {
			p = p.Slice(0, below)
		} else {
			p, n = p.Slice(below, len(p.Rows)), n-below
		}
	}
}

// SetApartLargest is for points whose coordinate on one axis is a size. It moves the largest to the back,
// if they are larger than the points are wide. It returns how many are left in front, or 0 if it made no cut.
func (p Points) SetApartLargest(sizeAxis int, width float64) int {
	smallest, largest := p.Range(sizeAxis)
	if largest <= width || largest <= 8*smallest {
		return 0
	}
	return p.Below(sizeAxis, largest/4)
}

// Half is where to cut n points so that the first side fills whole leaves.
func Half(n, leaf int) int { return ((n+leaf-1)/leaf + 1) / 2 * leaf }

// Squared is the squared distance between a and the start of b.
func Squared(a, b []float64) float64 {
	sum := 0.0
	for k, x := range a {
		sum += (x - b[k]) * (x - b[k])
	}
	return sum
}

// SquaredGap is the least squared distance between two boxes, on the axes that the first has.
func SquaredGap(low, high, otherLow, otherHigh []float64) float64 {
	sum := 0.0
	for k := range low {
		left, right := otherLow[k]-high[k], low[k]-otherHigh[k]
		// At most one is positive; x + |x| is twice that, without a branch.
		gap := left + math.Abs(left) + (right + math.Abs(right))
		sum += gap * gap
	}
	return sum / 4
}
