// Package box gives the distribution of the squared distance between a uniform box and a point,
// a Gaussian or another box.
//
// Against a point in up to three dimensions it is exact: the share of the box that is in a ball. Otherwise
// it is right to 0.001, by the first of these that suits:
//
//   - a convolution, if the shapes' axes are parallel, so that the coordinates are independent;
//   - an integral over what is turned, in a plane;
//   - an expansion in four cumulants, if many axes share the variance;
//   - an average over a lattice of positions.
package box

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"example.com/nearish/core/internal/shape"
)

// A size is negligible if it is lost in the rounding of a distance this many times its own.
const negligible = 0x1p-50

// A Difference is the squared distance between two shapes, of which at least one is a box. It keeps
// scratch space, so it is cheap to Set again and not safe for concurrent use.
type Difference struct {
	route          route
	frame, reverse frame
	fixed          float64 // the squared distance along the axes that folds or terms leave out

	folds       []fold
	terms       []term
	convolution convolution
	plane       plane
	lattice     lattice
}

type route uint8

const (
	byBall route = iota
	byTrapezoid
	byConvolution
	byPlane
	byLattice
)

// Set makes d the difference of two shapes. If they are one pair of many in a mixture, share is their part
// of its weight, and index is their own. A light pair may then err more, as the errors average out.
func (d *Difference) Set(x, y shape.Shape, share float64, index int) {
	// For a pair lighter than these, a lattice is quicker than tables, and than integrals in a plane.
	const leastForTables, leastForPlane = 1.0 / 200, 1.0 / 1000
	if x.Profile() != shape.Uniform || y.Profile() == shape.Uniform && y.Trace() > x.Trace() {
		x, y = y, x
	}
	d.frame.set(x, y)
	if len(d.frame.lines) == 0 {
		d.folds, d.fixed = appendFolds(d.folds[:0], d.frame.center, d.frame.sizes)
		if len(d.folds) <= MostExactAxes {
			d.route = byBall
			return
		}
	}
	parallel := d.frame.isParallel()
	switch {
	case parallel:
	case x.Dims == 2 && share >= leastForPlane:
		d.setPlane()
		return
	default:
		d.reverse.set(y, x)
		parallel = d.reverse.isParallel()
		if parallel || d.reverse.mostSway() > d.frame.mostSway() {
			d.frame, d.reverse = d.reverse, d.frame
		}
	}
	d.terms, d.fixed = d.frame.appendTerms(d.terms[:0])
	switch {
	case len(d.terms) == 0:
		d.route, d.folds = byBall, d.folds[:0]
	case x.Dims == 1 && d.terms[0].sigma == 0:
		d.route = byTrapezoid
	case parallel && (len(d.terms) <= 2 || share >= leastForTables):
		d.route = byConvolution
		d.convolution.set(d.terms)
	default:
		d.route = byLattice
		d.lattice.set(&d.frame, share, index)
	}
}

// appendFolds appends the axes of a box that have a size. fixed is the squared length of the others.
func appendFolds(folds []fold, center, half []float64) (all []fold, fixed float64) {
	for k, x := range center {
		if half[k] > negligible*math.Abs(x) {
			folds = append(folds, foldOf(x, half[k]))
		} else {
			fixed += x * x
		}
	}
	return folds, fixed
}

func (d *Difference) setPlane() {
	vector := func(v []float64) r2.Vec { return r2.Vec{X: v[0], Y: v[1]} }
	f, p := &d.frame, &d.plane
	d.route, p.center, p.half = byPlane, vector(f.center), vector(f.sizes)
	p.lines = [2]r2.Vec{1: vector(f.lines)}
	if len(f.lines) > 2 {
		p.lines[0] = vector(f.lines[2:])
	}
	if f.other == shape.Gaussian {
		p.setGaussian(p.lines[0], p.lines[1])
	}
}

// At returns the answer at the squared distance s. It has a density only where it is exact: for a box
// of up to MostExactAxes against a point, and for two intervals on a line. A tiny Below then keeps its digits,
// and so does a tiny Above if wantAbove is set.
func (d *Difference) At(s float64, wantAbove bool) Answer {
	var below float64
	switch {
	case d.route == byBall:
		return inBall(d.folds, s-d.fixed, wantAbove)
	case d.route == byTrapezoid:
		return d.terms[0].answer(math.Sqrt(s))
	case d.route == byConvolution:
		below = d.convolution.below(s - d.fixed)
	case d.route == byLattice:
		below = d.lattice.below(s)
	case d.frame.other == shape.Gaussian:
		below = d.plane.belowWithGaussian(s)
	default:
		below = d.plane.belowWithBox(s)
	}
	return Answer{Below: below, Above: 1 - below}
}
