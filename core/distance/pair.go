// Package distance gives the distribution of the distance between two
// independent objects.
//
// As in the paper that it follows, MeanVariance, Variance, CDF, PDF and Quantile are
// about the squared distance. Within, Beyond, Radius, Expected and Bounds are
// about the plain distance.
package distance

import (
	"cmp"
	"context"
	"math"

	"example.com/nearish/core/internal/law"
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/object"
)

// A Pair is the distance between two objects under one method. The order of the
// objects changes no answer. A Pair keeps scratch space, so it is cheap to Set
// again and not safe for concurrent use.
type Pair struct {
	// Context, if set, cuts long calculations short. An answer is meaningless
	// once the context is done.
	Context context.Context
	// HybridShape, if set before Set, replaces the paper's k₀ of 12 in DAHS and DAHO.
	HybridShape float64

	inner law.Distribution
}

// The errors of a method that must be exact.
var (
	ErrNotExact  = law.ErrNotExact  // an object is a summary
	ErrNoFormula = law.ErrNoFormula // the objects' shapes have no exact answer
)

// Between returns the Pair of two objects.
func Between(a, b object.Object, method Method) (*Pair, error) {
	p := new(Pair)
	return p, p.Set(a, b, method)
}

// Set makes p the Pair of two objects.
func (p *Pair) Set(a, b object.Object, method Method) error {
	const hybridShape = 12
	if a.IsZero() || b.IsZero() {
		return object.ErrZero
	}
	if err := p.inner.Set(record.Record(a), record.Record(b)); err != nil {
		return err
	}
	switch method {
	case Exact, DAPRS:
		return p.inner.CheckExact()
	case DAGS, DAGO:
		p.inner.Fit(math.Inf(-1), method == DAGO)
	case DAGmS, DAGmO:
		p.inner.Fit(math.Inf(1), method == DAGmO)
	case DAHS, DAHO:
		p.inner.Fit(cmp.Or(p.HybridShape, hybridShape), method == DAHO)
	}
	return nil
}

func (p *Pair) distribution() *law.Distribution {
	p.inner.Context = p.Context
	return &p.inner
}

// Within is the probability that the distance is at most r.
func (p *Pair) Within(r float64) float64 {
	d := p.distribution()
	return d.Tail(d.Limit(r), law.Below)
}

// Beyond is the probability that the distance is more than r. Unlike 1 − Within,
// it keeps its digits when it is tiny.
func (p *Pair) Beyond(r float64) float64 {
	d := p.distribution()
	return d.Tail(d.Limit(r), law.Above)
}

// Radius is the least distance that is not exceeded with probability prob.
func (p *Pair) Radius(prob float64) float64 { return p.distribution().Radius(prob) }

// Expected is the mean of the plain distance.
func (p *Pair) Expected() float64 { return p.distribution().Expected() }

// Bounds returns limits that hold the true probability that the distance is at
// most r, whatever the method. Auto's answer lies within them too.
func (p *Pair) Bounds(r float64) (low, high float64) {
	if r < 0 {
		return 0, 0
	}
	d := p.distribution()
	tails := d.Bounds(d.Limit(r).S)
	return 1 - tails.MostAbove, tails.MostBelow
}

// CDF is the probability that the squared distance is at most s.
func (p *Pair) CDF(s float64) float64 { return p.distribution().CDF(s) }

// Quantile is the least squared distance whose CDF is at least prob. At 0 and 1
// it is an end of the distribution, which may be infinite.
func (p *Pair) Quantile(prob float64) float64 { return p.distribution().Quantile(prob) }

// PDF is the density of the squared distance at s.
//
// Between kept samples the distribution is discrete, and PDF is its histogram:
// the probability of the bin that holds s, over the bin's width. Bins start at 0,
// and 32 of them span the 10th to the 90th percentile. A certain distance has
// infinite density at its value and none elsewhere.
func (p *Pair) PDF(s float64) float64 { return p.distribution().PDF(s) }
