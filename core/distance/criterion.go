package distance

import (
	"fmt"
	"math"

	"example.com/nearish/core/object"
)

// A Criterion is the question that searches ask: is a pair within a radius with
// at least some probability? It always agrees with Pair.Within, but usually
// answers sooner.
type Criterion struct {
	radius, prob float64
	method       Method
	deviations   float64 // by which a mean may exceed the limit and still reach prob
	blurs        float64 // the same for Gaussian noise
	zLow, zHigh  float64 // normal quantiles to either side of prob, for screenGamma
}

// NewCriterion returns the criterion P(distance ≤ radius) ≥ prob.
func NewCriterion(radius, prob float64, method Method) (Criterion, error) {
	if !(radius >= 0) {
		return Criterion{}, fmt.Errorf("radius is %v; want 0 or more", radius)
	}
	if !(0 < prob && prob <= 1) {
		return Criterion{}, fmt.Errorf("probability is %v; want 0 < p ≤ 1", prob)
	}
	c := Criterion{radius: radius, prob: prob, method: method}
	least := prob * (1 - 1e-9)
	c.deviations = math.Sqrt(1-least) / math.Sqrt(least) // Cantelli
	c.blurs = math.Sqrt(max(0, -2*math.Log(2*least)))
	if method.fitted() {
		// The lower tail of either fit is no heavier than a Gaussian's.
		c.deviations = min(c.deviations, math.Sqrt(-2*math.Log(least)))
		c.zLow, c.zHigh = normalQuantile(prob-screenMargin), normalQuantile(prob+screenMargin)
	}
	return c, nil
}

func normalQuantile(p float64) float64 { return math.Sqrt2 * math.Erfinv(2*min(max(p, 0), 1)-1) }

// Method is the method by which the criterion judges.
func (c *Criterion) Method() Method { return c.method }

// Test reports whether a pair meets the criterion. It returns the probability
// too if wantProb is set.
func (c *Criterion) Test(p *Pair, wantProb bool) (prob float64, ok bool) {
	at := p.squared(c.radius)
	s := at.s
	switch {
	case p.law == lawGamma:
		if met, sure := c.screenGamma(p, s); sure && (!met || !wantProb) {
			return 0, met
		}
		prob = p.CDF(s)
	case c.method.fitted():
		prob = p.CDF(s)
	default:
		b := p.bounds(s)
		if b.mostBelow < c.prob {
			return 0, false
		}
		if !wantProb && 1-b.mostAbove >= c.prob {
			return 0, true
		}
		prob, _ = p.tailsWithin(b, at, wantBelow)
	}
	return prob, prob >= c.prob
}

// screenMargin exceeds the error of the Wilson–Hilferty form for shapes of at
// least screenShape.
const screenMargin, screenShape = 0.004, 2

// screenGamma decides most pairs without evaluating the gamma.
func (c *Criterion) screenGamma(p *Pair, s float64) (met, sure bool) {
	mean := p.gap.Mean()
	deviation := math.Sqrt(p.variance)
	if mean-s > c.deviations*deviation {
		return false, true
	}
	root := deviation / (3 * mean)
	if root*root > 1.0/(9*screenShape) || root < 1e-10 {
		return false, false
	}
	quantile := func(z float64) float64 {
		base := 1 + root*(z-root)
		return mean * base * base * base
	}
	if s < quantile(c.zLow) {
		return false, true
	}
	met = s > quantile(c.zHigh)
	return met, met
}

// An Extent says how far an object, or any in a set of objects, strays from its centre.
type Extent struct {
	variance float64 // the most along any direction
	kurt     float64 // at least the object's share of Var|Ua − Ub|², by either variance
	radius   float64 // of a ball that holds its box
	blur     float64 // the variance of Gaussian noise beyond that
	slack    float64 // the rounding error in its centre
}

// ExtentOf returns the extent of an object.
func ExtentOf(o object.Object) Extent {
	m := o.Moments()
	low, high := o.Box()
	var radius, squares float64
	for k, center := range m.Mean() {
		side := max(center-low[k], high[k]-center)
		radius += side * side
		squares -= m.AxisVariance(k) * m.AxisVariance(k)
	}
	for _, entry := range m.Cov() {
		squares += 2 * entry * entry
	}
	// No eigenvalue of Σ lies more than √(d − 1) deviations above their mean.
	axes, trace := float64(m.Dims), m.Trace()
	spread := math.Sqrt((max(0, squares/axes-trace*trace/(axes*axes)) + varianceError*squares) * (axes - 1))
	return Extent{
		variance: trace/axes + spread + 10*varianceError*trace,
		kurt:     max(m.Kurt(), 2*squares) + 2*squares,
		radius:   math.Sqrt(radius),
		blur:     o.Blur(),
		slack:    4 * positionError * magnitude(low, high),
	}
}

// Size is one length by which to tell large objects from small.
func (e *Extent) Size() float64 { return math.Sqrt(e.variance) }

// Cover widens e to hold other too.
func (e *Extent) Cover(other *Extent) {
	e.variance, e.kurt = max(e.variance, other.variance), max(e.kurt, other.kurt)
	e.radius, e.blur, e.slack = max(e.radius, other.radius), max(e.blur, other.blur), max(e.slack, other.slack)
}

// Reach is the distance between centres beyond which no objects of these extents
// meet the criterion.
func (c *Criterion) Reach(a, b *Extent) float64 {
	stray := c.deviations * math.Sqrt(a.variance+b.variance)
	var reach float64
	if c.method.fitted() {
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
