package inside

import (
	"context"
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"example.com/nearish/core/internal/bound"
	"example.com/nearish/core/internal/planar"
	"example.com/nearish/core/internal/record"
)

// A Meter measures objects against regions, and reuses its memory. The zero Meter is ready to use.
type Meter struct {
	Context context.Context // may be nil

	question
	scene   scene
	sweep   planar.Sweep
	steps   []r2.Vec
	numbers []float64
}

// Test reports whether an object is in a region, or within a margin of it, with a probability of at
// least p. If so, and if it is wanted, it returns that probability too.
func (m *Meter) Test(r *Region, o record.Record, margin, p float64, wantProb bool) (prob float64, ok bool, err error) {
	if err := m.set(r, o.Space(), margin); err != nil {
		return 0, false, err
	}
	low, high := o.Box()
	if o.IsPoint() {
		prob = m.point(low, 0)
		return prob, prob >= p, nil
	}
	var whole patch
	switch m.sideOfBox(&whole, low, high, planar.Horizon*math.Sqrt(o.Blur())) {
	case outside:
		return 0, 0 >= p, nil
	case within:
		return 1, 1 >= p, nil
	}
	center, extent := o.Moments().Mean(), bound.ExtentOf(o)
	switch {
	case m.surelyBelow(center, &extent, p):
		return 0, false, nil
	case !wantProb && (p <= 0 || m.surelyAbove(center, &extent, p)):
		return 0, true, nil
	}
	prob = m.hold(center, &extent, m.sum(o))
	if m.stopped() {
		return 0, false, m.Context.Err()
	}
	return prob, prob >= p, nil
}

func (m *Meter) stopped() bool { return m.Context != nil && m.Context.Err() != nil }

// surelyBelow reports whether less than prob of an object strays as far as the margin.
func (q *question) surelyBelow(center []float64, e *bound.Extent, prob float64) bool {
	if !(prob > 0) {
		return false
	}
	var p patch
	return q.side(&p, q.cover(&p, center, center, q.strayOf(prob).Of(e))+q.margin) == outside
}

// surelyAbove reports whether less than 1 − prob of an object strays out of the polygons.
func (q *question) surelyAbove(center []float64, e *bound.Extent, prob float64) bool {
	if !(prob < 1) {
		return false
	}
	var p patch
	return q.side(&p, q.cover(&p, center, center, q.strayOf(1-prob).Of(e))) == within
}

// hold returns the probability nearest to an estimate that the bounds allow, so that they never
// disagree with an answer.
func (q *question) hold(center []float64, e *bound.Extent, prob float64) float64 {
	prob = min(max(prob, 0), 1)
	switch {
	case q.surelyBelow(center, e, prob):
		return lastAllowed(0, prob, func(p float64) bool { return !q.surelyBelow(center, e, p) })
	case q.surelyAbove(center, e, prob):
		return lastAllowed(1, prob, func(p float64) bool { return !q.surelyAbove(center, e, p) })
	}
	return prob
}

// lastAllowed bisects between a value that is allowed and one that is not.
func lastAllowed(good, bad float64, allowed func(float64) bool) float64 {
	for range 24 {
		middle := (good + bad) / 2
		if allowed(middle) {
			good = middle
		} else {
			bad = middle
		}
	}
	return good
}
