// Package distance gives the distribution of the distance between two
// independent objects.
//
// As in the paper that it follows, Mean, Variance, CDF, PDF and Quantile are
// about the squared distance. Within, Beyond, Radius, Expected and Bounds are
// about the plain distance.
package distance

import (
	"context"
	"errors"

	"example.com/nearish/core/fit"
	"example.com/nearish/core/moments"
	"example.com/nearish/core/object"
)

// MeanVariance returns the exact mean and variance of the squared distance.
func MeanVariance(a, b object.Object) (mean, variance float64, err error) {
	if err := a.Space().Check(b.Space()); err != nil {
		return 0, 0, err
	}
	gap := moments.Between(a.Moments(), b.Moments())
	return gap.Mean(), gap.Variance, nil
}

// A Pair is the distance between two objects under one method. The order of the
// objects changes no answer. A Pair keeps scratch space, so it is cheap to Set
// again and not safe for concurrent use.
type Pair struct {
	// Context, if set, cuts long calculations short. An answer is meaningless
	// once the context is done.
	Context context.Context

	a, b object.Object
	law  law
	gap  moments.Gap

	// What the laws work out on first need.
	prepared     bool
	treeA, treeB sampleTree
	blocks       [2]blockSource
}

// A law is the way in which a Pair's distribution is computed.
type law uint8

const (
	lawSamples law = iota // a count over all pairs of samples
	lawParts              // a sum over all pairs of parts
	lawCertain            // a fit to no variance
	lawGamma
)

// ErrNotExact is returned when a method needs samples that an object has not kept.
var ErrNotExact = errors.New("an exact answer needs every sample, and an object is a summary; " +
	"keep the samples with dist_samples() or nearish load --keep-samples")

// Between returns the Pair of two objects.
func Between(a, b object.Object, method Method) (*Pair, error) {
	p := new(Pair)
	return p, p.Set(a, b, method)
}

// Set makes p the Pair of two objects.
func (p *Pair) Set(a, b object.Object, method Method) error {
	if err := a.Space().Check(b.Space()); err != nil {
		return err
	}
	p.a, p.b, p.prepared = a, b, false
	p.gap = moments.Between(a.Moments(), b.Moments())
	switch {
	case method.fitted() && (p.gap.Variance == 0 || p.gap.Mean() == 0):
		p.law = lawCertain
	case method.fitted():
		p.law = lawGamma
	case a.Kind() == object.Samples && b.Kind() == object.Samples:
		p.law = lawSamples
	case method == Auto:
		p.law = lawParts
	default:
		return ErrNotExact
	}
	return nil
}

// CDF is the probability that the squared distance is at most s.
func (p *Pair) CDF(s float64) float64 {
	below, _ := p.tails(s)
	return below
}

// Within is the probability that the distance is at most r.
func (p *Pair) Within(r float64) float64 { return p.CDF(p.squared(r)) }

func (p *Pair) squared(r float64) float64 {
	if r < 0 {
		return -1
	}
	return r * r
}

// tails returns the probability that the squared distance is at most s, and that it is more.
func (p *Pair) tails(s float64) (below, above float64) {
	switch {
	case s < 0:
		return 0, 1
	case p.law == lawGamma:
		return fit.Gamma{Mean: p.gap.Mean(), Variance: p.gap.Variance}.Tails(s)
	case p.law == lawCertain && p.gap.Mean() <= s:
		return 1, 0
	case p.law == lawCertain:
		return 0, 1
	}
	return p.tailsWithin(p.bounds(s), s)
}

// tailsWithin computes the tails and holds them to the bounds, which is what
// lets a search prune by the bounds and still agree with a scan.
func (p *Pair) tailsWithin(b bounds, s float64) (below, above float64) {
	switch {
	case b.mostBelow == 0:
		return 0, 1
	case b.mostAbove == 0:
		return 1, 0
	}
	p.prepare()
	if p.law == lawSamples {
		below, above = p.countSamples(s)
	} else {
		below = p.sumParts(s)
		above = 1 - below
	}
	return clamp(below, 1-b.mostAbove, b.mostBelow), clamp(above, 1-b.mostBelow, b.mostAbove)
}

// clamp also turns the NaN of a forged object into a number.
func clamp(x, low, high float64) float64 {
	if x > high {
		return high
	}
	if x >= low {
		return x
	}
	return low
}

func (p *Pair) prepare() {
	if p.prepared {
		return
	}
	p.prepared = true
	// One order for both ways round, so that sums round alike.
	if object.Compare(p.a, p.b) > 0 {
		p.a, p.b = p.b, p.a
	}
	if p.law == lawSamples {
		p.treeA.set(p.a)
		p.treeB.set(p.b)
	} else {
		p.blocks[0].set(p.a)
		p.blocks[1].set(p.b)
	}
}

func (p *Pair) cancelled() bool { return p.Context != nil && p.Context.Err() != nil }
