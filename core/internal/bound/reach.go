package bound

import (
	"math"

	"example.com/nearish/core/internal/gauss"
	"example.com/nearish/core/internal/record"
)

// An Extent says how far an object, or any in a set of objects, strays from its centre.
type Extent struct {
	variance float64 // the most along any direction
	kurt     float64 // at least the object's share of Var|Ua − Ub|², by either variance
	radius   float64 // of a ball that holds its box
	blur     float64 // the variance of Gaussian noise beyond that
	slack    float64 // the rounding error in its centre
}

// ExtentOf returns the extent of an object.
func ExtentOf(r record.Record) Extent {
	m := r.Moments()
	low, high := r.Box()
	radius, squares := 0.0, m.SquaredNorm()
	for k, center := range m.Mean() {
		side := max(center-low[k], high[k]-center)
		radius += side * side
	}
	// No eigenvalue of Σ lies more than √(d − 1) deviations above their mean.
	axes, trace := float64(m.Dims), m.Trace()
	spread := math.Sqrt((max(0, squares/axes-trace*trace/(axes*axes)) + varianceError*squares) * (axes - 1))
	return Extent{
		variance: trace/axes + spread + 10*varianceError*trace,
		kurt:     max(m.Kurt(), 2*squares) + 2*squares,
		radius:   math.Sqrt(radius),
		blur:     r.Blur(),
		slack:    4 * positionError * magnitude(low, high),
	}
}

// Size is one length by which to tell large objects from small.
func (e *Extent) Size() float64 { return math.Sqrt(e.variance) }

// Slack is the rounding error in the centre.
func (e *Extent) Slack() float64 { return e.slack }

// Cover widens e to hold other too.
func (e *Extent) Cover(other *Extent) {
	e.variance, e.kurt = max(e.variance, other.variance), max(e.kurt, other.kurt)
	e.radius, e.blur, e.slack = max(e.radius, other.radius), max(e.blur, other.blur), max(e.slack, other.slack)
}

// A Reach says how far apart the centres of two objects can be, if they are within
// some radius with at least some probability.
type Reach struct {
	radius     float64
	fitted     bool
	deviations float64
	blurs      float64 // as deviations, for Gaussian noise
	shortfall  float64
}

// mostAboveMedian is by how many deviations the mean of a fit can exceed its median. For a gamma that peaks
// at 0.4145, near the shape 0.28.
const mostAboveMedian = 0.42

// NewReach returns the reach of P(distance ≤ radius) ≥ prob. fitted says that the
// probability is not the true one, but that of a fit to the mean and the variance.
func NewReach(radius, prob float64, fitted bool) Reach {
	least := prob * (1 - 1e-9)
	reach := Reach{
		radius:     radius,
		fitted:     fitted,
		deviations: math.Sqrt(1-least) / math.Sqrt(least), // Cantelli's inequality, solved
		blurs:      math.Sqrt(max(0, -2*math.Log(2*least))),
	}
	if fitted {
		// The lower tail of either fit is no heavier than a Gaussian's.
		reach.deviations = min(reach.deviations, math.Sqrt(-2*math.Log(least)))
		if prob >= 0.5 {
			reach.deviations = min(reach.deviations, mostAboveMedian)
		}
	} else if least > 0.5 {
		const margin = 0.999
		reach.shortfall = margin * gauss.Quantile(least)
	}
	return reach
}

// Deviations is by how many a mean may exceed the limit and still reach the probability.
func (c *Reach) Deviations() float64 { return c.deviations }

// Between is the distance between centres beyond which no objects of these extents qualify.
func (c *Reach) Between(a, b *Extent) float64 {
	stray := c.deviations * math.Sqrt(a.variance+b.variance)
	var reach float64
	if c.fitted {
		// At distance δ the mean is at least δ², and the deviation at most 2δσ + √κ.
		reach = stray + math.Sqrt(stray*stray+c.radius*c.radius+c.deviations*math.Sqrt(a.kurt+b.kurt))
	} else {
		boxes := a.radius + b.radius
		if blur := a.blur + b.blur; blur > 0 {
			boxes += c.blurs * math.Sqrt(blur)
		}
		if boxes < stray {
			stray = boxes
		}
		reach = c.radius + stray
	}
	return reach*(1+1e-9) + a.slack + b.slack
}
