package distance

import (
	"fmt"
	"math"

	"example.com/nearish/core/internal/bound"
	"example.com/nearish/core/internal/fit"
	"example.com/nearish/core/internal/law"
)

// A Criterion is the question that searches ask: is a pair within a radius with
// at least some probability? It always agrees with Pair.Within, but usually
// answers sooner.
type Criterion struct {
	radius, prob float64
	method       Method

	// For screenGamma.
	deviations  float64 // by which a mean may exceed the limit and still reach prob
	zLow, zHigh float64 // normal quantiles to either side of prob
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
	if method.IsFit() {
		reach := bound.NewReach(radius, prob, true)
		c.deviations = reach.Deviations()
		c.zLow, c.zHigh = fit.ScreenQuantiles(prob)
	}
	return c, nil
}

// Threshold returns the radius and the probability that the criterion was made with.
func (c *Criterion) Threshold() (radius, prob float64) { return c.radius, c.prob }

// Method is the method by which the criterion judges.
func (c *Criterion) Method() Method { return c.method }

// Test reports whether a pair meets the criterion. It returns the probability
// too if wantProb is set.
func (c *Criterion) Test(p *Pair, wantProb bool) (prob float64, ok bool) {
	d := p.distribution()
	at := d.Limit(c.radius)
	if c.method.IsFit() {
		if gamma, isGamma := d.Gamma(); isGamma {
			met, sure := c.screenGamma(gamma, at.S)
			if sure && (!met || !wantProb) {
				return 0, met
			}
		}
		prob = d.Tail(at, law.Below)
		return prob, prob >= c.prob
	}
	return d.Reaches(at, c.prob, wantProb)
}

// screenGamma decides most pairs without evaluating the gamma. In the Wilson–Hilferty
// form, the quantile at z is mean·(1 + √h(z − √h))³, with h = variance/9mean².
func (c *Criterion) screenGamma(gamma fit.Gamma, s float64) (met, sure bool) {
	deviation := math.Sqrt(gamma.Variance)
	if gamma.Mean-s > c.deviations*deviation {
		return false, true
	}
	root := deviation / (3 * gamma.Mean)
	if root*root > 1.0/(9*fit.ScreenShape) || root < 1e-10 {
		return false, false
	}
	quantile := func(z float64) float64 {
		base := 1 + root*(z-root)
		return gamma.Mean * base * base * base
	}
	if s < quantile(c.zLow) {
		return false, true
	}
	met = s > quantile(c.zHigh)
	return met, met
}
