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
	"errors"

	"example.com/nearish/core/internal/fit"
	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/object"
)

// A Pair is the distance between two objects under one method. The order of the
// objects changes no answer. A Pair keeps scratch space, so it is cheap to Set
// again and not safe for concurrent use.
type Pair struct {
	// Context, if set, cuts long calculations short. An answer is meaningless
	// once the context is done.
	Context context.Context
	// HybridShape, if set before Set, replaces the constant of that name.
	HybridShape float64

	a, b     object.Object
	law      law
	gap      moments.Gap
	variance float64 // as the method takes it

	// What the laws work out on first need.
	prepared     bool
	precise      bool // whether parts must be summed in double precision
	binWidth     float64
	treeA, treeB sampleTree
	blocks       [2]blockSource
	shapes       shapePairs
}

// A law is the way in which a Pair's distribution is computed.
type law uint8

const (
	lawSamples law = iota // a count over all pairs of samples
	lawShapes             // a sum of formulas over all pairs of shapes
	lawParts              // a sum over all pairs of parts
	lawCertain            // a fit to no variance
	lawGamma
	lawFolded
)

// ErrNotExact is returned when a method needs samples that an object has not kept.
var ErrNotExact = errors.New("an exact answer needs every sample, and an object is a summary; " +
	"keep the samples with dist_samples() or nearish load --keep-samples")

var errNoFormula = errors.New("a box has an exact answer only in one dimension, against intervals and samples; " +
	"use the method auto, or draw samples from it and keep them with dist_samples()")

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
	p.a, p.b, p.prepared, p.binWidth = a, b, false, 0
	p.gap = moments.Between(a.Moments(), b.Moments())
	if p.variance = p.gap.Variance; method >= DAGO {
		p.variance = moments.VarianceFromAxes(a.Moments(), b.Moments())
	}
	switch {
	case method.fitted():
		p.law = p.chooseFit(method)
	case a.Kind() == object.Samples && b.Kind() == object.Samples:
		p.law = lawSamples
	case hasFormula(a, b):
		p.law = lawShapes
	case method == Auto:
		p.law = lawParts
	case a.Kind() == object.Parts || b.Kind() == object.Parts:
		return ErrNotExact
	default:
		return errNoFormula
	}
	return nil
}

func (p *Pair) chooseFit(method Method) law {
	switch {
	case p.variance == 0 || p.gap.Mean() == 0:
		return lawCertain
	case method == DAGS || method == DAGO:
		return lawFolded
	case (method == DAHS || method == DAHO) && p.gamma().Shape() > cmp.Or(p.HybridShape, HybridShape):
		return lawFolded
	}
	return lawGamma
}

func (p *Pair) gamma() fit.Gamma { return fit.Gamma{Mean: p.gap.Mean(), Variance: p.variance} }

func (p *Pair) folded() fit.Folded { return fit.Folded{Mean: p.gap.Mean(), Variance: p.variance} }

// unbounded reports whether there is no greatest distance.
func (p *Pair) unbounded() bool {
	return p.law == lawGamma || p.law == lawFolded || p.a.Blur()+p.b.Blur() > 0
}

// CDF is the probability that the squared distance is at most s.
func (p *Pair) CDF(s float64) float64 {
	below, _ := p.tails(limit{s: s}, wantBelow)
	return below
}

// Within is the probability that the distance is at most r.
func (p *Pair) Within(r float64) float64 {
	below, _ := p.tails(p.squared(r), wantBelow)
	return below
}

// Beyond is the probability that the distance is more than r. Unlike 1 − Within,
// it keeps its digits when it is tiny.
func (p *Pair) Beyond(r float64) float64 {
	_, above := p.tails(p.squared(r), wantAbove)
	return above
}

// wanted is the quantity that must be accurate even when it is tiny.
type wanted uint8

const (
	wantBelow wanted = iota
	wantAbove
	wantDensity
)

// tails returns the probability that the squared distance is at most a limit, and that it is more.
func (p *Pair) tails(at limit, want wanted) (below, above float64) {
	switch {
	case !(at.s >= 0):
		return 0, 1
	case p.law == lawGamma:
		return p.gamma().Tails(at.s)
	case p.law == lawFolded:
		return p.folded().Tails(at.s)
	case p.law == lawCertain && p.gap.Mean() <= at.s:
		return 1, 0
	case p.law == lawCertain:
		return 0, 1
	case p.law == lawShapes && p.closeGaussians(at.s):
		return p.tailsWithin(bounds{1, 1}, at, want)
	}
	return p.tailsWithin(p.bounds(at.s), at, want)
}

// tailsWithin computes the tails and holds them to the bounds, which is what
// lets a search prune by the bounds and still agree with a scan.
func (p *Pair) tailsWithin(b bounds, at limit, want wanted) (below, above float64) {
	switch {
	case b.mostBelow == 0:
		return 0, 1
	case b.mostAbove == 0, want == wantBelow && 1-b.mostAbove == 1:
		return 1, 0
	}
	p.prepare()
	switch p.law {
	case lawSamples:
		below, above = p.countSamples(at.s)
	case lawShapes:
		below, above = p.sumShapes(at, want)
	default:
		below = p.sumParts(at.s)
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
	switch p.law {
	case lawSamples:
		p.treeA.set(p.a)
		p.treeB.set(p.b)
	case lawShapes:
		p.shapes.formed = false
	default:
		p.setBlocks()
	}
}

func (p *Pair) cancelled() bool { return p.Context != nil && p.Context.Err() != nil }
