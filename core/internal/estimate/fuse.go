package estimate

import (
	"errors"
	"math"
	"sync"

	"gonum.org/v1/gonum/spatial/r2"

	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/record"
)

var errDisagree = errors.New("two measurements differ in a direction in which both are certain; " +
	"give each an error there")

var spareGaps = sync.Pool{New: func() any { return new(Gap) }}

// Fuse returns the estimate from two whose spaces meet, weighted by inverse covariance. It has the form of a
// Kalman update, in which neither need have an inverse:
//
//	covariance  A S⁺ B
//	centre      a − A S⁺ δ,  which is also  b + B S⁺ δ
func Fuse(a, b Estimate) (Estimate, error) {
	g := spareGaps.Get().(*Gap)
	defer spareGaps.Put(g)
	g.Set(a, b)
	if math.IsInf(g.squared, 1) {
		return Estimate{}, errDisagree
	}
	tag := g.a.tag
	tag.Heights = tag.Heights && g.b.tag.Heights
	fused := newEstimate(tag, record.Fresh)
	ofA, ofB := g.solveRows(g.covA), g.solveRows(g.covB)
	g.narrow(fused.cov(), ofA, ofB)
	fromA, fromB := make([]float64, g.dims), make([]float64, g.dims)
	for k := range g.dims {
		fromA[k], fromB[k] = -g.factor.product(ofA[k], g.steps), g.factor.product(ofB[k], g.steps)
	}
	// Starting from the surer of the two keeps a certain value exactly.
	along := func(axis, direction int) float64 {
		if varianceOn(g.covA, direction) <= varianceOn(g.covB, direction) {
			return g.a.position()[axis] + fromA[direction]
		}
		return g.b.position()[axis] + fromB[direction]
	}
	switch {
	case !tag.Curved():
		for k := range g.dims {
			fused.position()[k] = along(k, k)
		}
	case g.covA[0]+g.covA[2] <= g.covB[0]+g.covB[2]:
		fused.walk(g.a.position(), g.way.AtA, fromA)
	default:
		fused.walk(g.b.position(), g.way.AtB, fromB)
	}
	if tag.Heights {
		fused.position()[heightAxis] = along(heightAxis, up)
	}
	fused.findCeiling()
	return fused, nil
}

// solveRows returns the steps of each row of a covariance.
func (g *Gap) solveRows(cov []float64) [][]float64 {
	rows := moments.Symmetric(cov, g.dims)
	for _, row := range rows {
		copy(g.rest, row)
		g.factor.solve(row, g.rest)
	}
	return rows
}

// narrow sets cov to A S⁺ B, given the steps of their rows. What rounding leaves of a direction that has become
// certain must not count as a variance later, so the result is factored and multiplied out again.
func (g *Gap) narrow(cov []float64, ofA, ofB [][]float64) {
	for i := range g.dims {
		for j := range i + 1 {
			// The two products are equal, but the one whose terms are smaller has less rounding.
			first, second := i, j
			if varianceOn(g.covA, i)*varianceOn(g.covB, j) > varianceOn(g.covA, j)*varianceOn(g.covB, i) {
				first, second = j, i
			}
			g.sum[moments.Triangle(i)+j] = g.factor.product(ofA[first], ofB[second])
		}
		g.setNoise(i, min(varianceOn(g.covA, i), varianceOn(g.covB, i)), 0)
	}
	var kept factor
	kept.set(g.sum, g.noise)
	for j, variance := range kept.variances {
		column := kept.columns[j*g.dims:][:g.dims]
		for i, share := range column {
			subtract(cov[moments.Triangle(i):][:i+1], -share*variance, column)
		}
	}
}

// walk puts an estimate on a surface at a step from some place. The step and its covariance are given along
// and across a heading there.
func (e Estimate) walk(from []float64, heading r2.Vec, step []float64) {
	level, place := e.levelTag(), e.position()[:heightAxis]
	back := func(heading r2.Vec) r2.Vec { return r2.Vec{X: heading.X, Y: -heading.Y} }
	copy(place, from)
	turn(e.cov(), e.cov(), back(heading))
	if step[0] == 0 && step[1] == 0 {
		return
	}
	level.Walk(place, r2.Vec{X: step[0]*heading.X - step[1]*heading.Y, Y: step[0]*heading.Y + step[1]*heading.X})
	// North turns on the way, above all near a pole.
	way := level.Way(place, from)
	turn(e.cov(), e.cov(), way.AtB)
	turn(e.cov(), e.cov(), back(way.AtA))
}
