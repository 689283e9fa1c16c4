// Package law computes the distribution of the distance between two independent objects.
//
// A law is one way to do that, for the pairs that it suits. A Distribution picks the
// law, holds its answers to the guaranteed bounds, and derives quantiles and means.
package law

import (
	"errors"

	"example.com/nearish/core/internal/bound"
)

// A law gives the distribution of the squared distance between the objects of a
// Distribution. It owns whatever scratch space it needs, and reuses it from pair to pair.
type law interface {
	// prepare is called once for each pair, before any other method.
	prepare(d *Distribution)
	// tails returns the probability that the squared distance is at most a limit, and
	// that it is more. Only the side that is wanted must keep its digits when tiny.
	tails(d *Distribution, at Limit, want Side) (below, above float64)
	density(d *Distribution, s float64) float64
	// precision is the relative error to which tails is worth solving or integrating.
	precision() float64
}

// A meanLaw can find the mean plain distance sooner than by integrating, for some pairs.
type meanLaw interface {
	expected(d *Distribution) (mean float64, ok bool)
}

// A screenedLaw is dear, and has a cheap way to tighten the bounds to which it is held.
type screenedLaw interface {
	narrow(d *Distribution, b bound.Tails, at Limit) bound.Tails
}

// laws lists those of the default method, best first. The last suits every pair.
var laws = [...]struct {
	suits func(d *Distribution) bool
	exact bool
	new   func() law
}{
	{(*Distribution).bothSamples, true, func() law { return new(sampleLaw) }},
	{(*Distribution).hasFormula, true, func() law { return new(shapeLaw) }},
	{(*Distribution).neitherIsSummary, false, func() law { return new(boxLaw) }},
	{(*Distribution).needsDetail, false, func() law { return new(detailLaw) }},
	{func(*Distribution) bool { return true }, false, func() law { return new(partsLaw) }},
}

// best returns the position in laws of the one for the pair.
func (d *Distribution) best() int {
	i := 0
	for !laws[i].suits(d) {
		i++
	}
	return i
}

// The reasons for which two objects have no exact law.
var (
	ErrNotExact  = errors.New("an exact answer needs every sample, and an object is a summary")
	ErrNoFormula = errors.New(
		"a box has an exact answer only against points in up to three dimensions, and against boxes in one")
)

// CheckExact returns an error unless the law for the pair is exact.
func (d *Distribution) CheckExact() error {
	switch {
	case laws[d.best()].exact:
		return nil
	case !d.neitherIsSummary():
		return ErrNotExact
	}
	return ErrNoFormula
}
