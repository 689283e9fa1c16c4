// Package estimate treats objects as measurements: by their mean and covariance alone, in real units.
// It says how many σ apart two are, fuses them, and indexes many.
//
// On a surface an estimate is a place on it, perhaps a height, and a covariance in the directions east,
// north and up. At a height, lengths east and north are those on the ground below.
package estimate

import (
	"math"

	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/internal/space"
)

// An Estimate is a view of a position, a ceiling and a covariance.
type Estimate struct {
	tag    space.Tag
	values []float64
}

// heightAxis is where a position on a surface has its height, and up is that direction in its covariance.
const heightAxis, up = 3, 2

func newEstimate(tag space.Tag, room record.Room) Estimate {
	e := Estimate{tag: tag}
	e.values = room.Take(2*e.axes() + moments.Triangle(tag.Dims()))
	return e
}

// IsZero reports whether e is the zero Estimate.
func (e Estimate) IsZero() bool { return e.values == nil }

// Size is the estimate's memory in bytes.
func (e Estimate) Size() int { return viewBytes + len(e.values)*record.WordBytes }

const viewBytes = 32

func (e Estimate) axes() int {
	if e.tag.Heights {
		return heightAxis + 1
	}
	return int(e.tag.Axes)
}

func (e Estimate) position() []float64 { return e.values[:e.axes()] }

// ceiling has a variance for each axis of the position. Independent axes with those would spread at
// least as far as the estimate does, in every direction.
func (e Estimate) ceiling() []float64 { return e.values[e.axes() : 2*e.axes()] }

// cov is the lower triangle.
func (e Estimate) cov() []float64 { return e.values[2*e.axes():] }

func varianceOn(cov []float64, axis int) float64 { return cov[moments.Triangle(axis)+axis] }

func (e Estimate) levelTag() space.Tag { return e.tag.Geometry.Space(false).Tag }

// Of returns the estimate of an object, in memory from room.
func Of(r record.Record, room record.Room) Estimate {
	in, m := r.Space(), r.Moments()
	e := newEstimate(in.Tag, room)
	position := e.position()
	copy(position, m.Mean())
	in.Covariance(e.cov(), m)
	for k, scale := range in.Scales() {
		position[k] /= scale
	}
	switch {
	case in.Heights:
		in.Ground(position)
		position[heightAxis] = r.Site().Height
		east, north := in.Widening(position, position[heightAxis])
		stretch(e.cov(), 1/east, 1/north)
	case r.Header().Count > 1:
		in.Lift(position)
	}
	e.findCeiling()
	return e
}

// stretch multiplies the lengths east and north in a covariance that has a height.
func stretch(cov []float64, east, north float64) {
	for i, factor := range [...]float64{east * east, east * north, north * north, east, north} {
		cov[i] *= factor
	}
}

// findCeiling multiplies each variance by the sum of the sizes of its correlations. Less the
// covariance, that is diagonally dominant once scaled, and so positive semi-definite (Gershgorin).
func (e Estimate) findCeiling() {
	cov, ceiling := e.cov(), e.ceiling()
	for i := range e.tag.Dims() {
		row := cov[moments.Triangle(i):][:i+1]
		ceiling[i] = row[i]
		for j, entry := range row[:i] {
			if other := varianceOn(cov, j); entry != 0 && other > 0 && row[i] > 0 {
				ratio := math.Sqrt(row[i]) / math.Sqrt(other)
				ceiling[i] += math.Abs(entry) * ratio
				ceiling[j] += math.Abs(entry) / ratio
			}
		}
	}
	if e.tag.Heights {
		ceiling[heightAxis] = ceiling[up]
	}
	if e.tag.Curved() {
		// A way along the surface is no shorter than its chord, whichever axes that lies along.
		level := max(ceiling[0], ceiling[1])
		ceiling[0], ceiling[1], ceiling[2] = level, level, level
	}
}

// Gaussian returns the centre and the covariance in a space that the estimate's has met. The centre is in
// the axes of that space, and the covariance is as users give it.
func (e Estimate) Gaussian(in space.Space) (center record.Record, cov [][]float64) {
	position := append([]float64{}, e.position()[:in.Axes]...)
	triangle := append([]float64{}, e.cov()...)
	for k, scale := range in.Scales() {
		position[k] *= scale
	}
	if in.Heights {
		height := e.position()[heightAxis]
		east, north := in.Widening(position, height)
		stretch(triangle, east, north)
		in.Raise(position, height)
	}
	return record.Point(in, position), moments.Symmetric(triangle, in.Dims())
}
