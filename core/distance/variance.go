package distance

import (
	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/object"
)

// MeanVariance returns the exact mean and variance of the squared distance.
func MeanVariance(a, b object.Object) (mean, variance float64, err error) {
	if a.Space() != b.Space() {
		return 0, 0, a.Space().Check(b.Space())
	}
	gap := moments.Between(a.Moments(), b.Moments())
	return gap.Mean(), gap.Variance, nil
}

// Variance returns the variance of the squared distance between the pair's
// objects. The pair's own method plays no part.
func (p *Pair) Variance(method VarianceMethod) (float64, error) {
	switch {
	case method == VAO:
		return moments.VarianceFromAxes(p.a.Moments(), p.b.Moments()), nil
	case method == VAS:
		return p.gap.Variance, nil
	case p.a.Kind() == object.Parts || p.b.Kind() == object.Parts:
		return 0, ErrNotExact
	case p.a.Kind() == object.Shapes || p.b.Kind() == object.Shapes:
		return p.gap.Variance, nil // what ever more samples would tend to
	}
	// Subtracting what is left of the mean undoes its rounding at large offsets.
	mean := p.gap.Mean()
	residue := p.average(func(s float64) float64 { return s - mean })
	return p.average(func(s float64) float64 { return (s - mean - residue) * (s - mean - residue) }), nil
}
