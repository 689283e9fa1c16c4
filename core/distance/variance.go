package distance

import (
	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/object"
)

// MeanVariance returns the exact mean and variance of the squared distance.
func MeanVariance(a, b object.Object) (mean, variance float64, err error) {
	if a.IsZero() || b.IsZero() {
		return 0, 0, object.ErrZero
	}
	first, second, err := record.Meet(record.Record(a), record.Record(b))
	if err != nil {
		return 0, 0, err
	}
	gap := moments.Between(first.Moments(), second.Moments())
	return gap.Mean(), gap.Variance, nil
}

// Variance returns the variance of the squared distance between the pair's
// objects. The pair's own method plays no part.
func (p *Pair) Variance(method VarianceMethod) (float64, error) {
	d := p.distribution()
	switch method {
	case VAS:
		return d.Variance(), nil
	case VAO:
		return d.VarianceFromAxes(), nil
	}
	return d.VarianceOverPairs()
}
