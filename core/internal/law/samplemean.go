package law

import (
	"gonum.org/v1/gonum/floats"

	"example.com/nearish/core/internal/kernel"
	"example.com/nearish/core/internal/record"
)

// average is the weighted mean of f(squared distance) over all pairs of samples.
func (d *Distribution) average(f func(s float64) float64) float64 {
	axes := d.a.Axes()
	return d.averageOfRuns(func(a, b *kernel.Samples) (sum float64) {
		for i, weightA := range a.Weights {
			row := 0.0
			for j, weightB := range b.Weights {
				row += weightB * f(kernel.Squared(a, i, b, j, axes))
			}
			sum += weightA * row
		}
		return sum
	})
}

// averageOfRuns divides a weighted sum over all pairs of samples, which is taken a run of each at a time.
func (d *Distribution) averageOfRuns(sumOf func(a, b *kernel.Samples) float64) float64 {
	type sums struct{ values, weights float64 }
	var all sums
	inShares(d, (d.a.Len()+record.RunLen-1)/record.RunLen, func(run int) (own sums) {
		pair := [2]kernel.Samples{d.a.Run(run*record.RunLen, record.RunLen)}
		weightA := floats.Sum(pair[0].Weights)
		for from := 0; from < d.b.Len() && !d.cancelled(); from += record.RunLen {
			pair[1] = d.b.Run(from, record.RunLen)
			own.values += sumOf(&pair[0], &pair[1])
			own.weights += weightA * floats.Sum(pair[1].Weights)
		}
		return own
	}, func(own sums) { all.values, all.weights = all.values+own.values, all.weights+own.weights })
	return all.values / all.weights
}

// VarianceOverPairs is the variance of the squared distance, by visiting all pairs of samples.
func (d *Distribution) VarianceOverPairs() (float64, error) {
	if d.a.Kind() == record.Parts || d.b.Kind() == record.Parts {
		return 0, ErrNotExact
	}
	if !d.bothSamples() {
		return d.gap.Variance, nil // what ever more samples would tend to
	}
	// Subtracting what is left of the mean undoes its rounding at large offsets.
	mean := d.gap.Mean()
	residue := d.average(func(s float64) float64 { return s - mean })
	return d.average(func(s float64) float64 { return (s - mean - residue) * (s - mean - residue) }), nil
}
