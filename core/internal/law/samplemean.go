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
	runs := (d.a.Len() + record.RunLen - 1) / record.RunLen
	var all weightedSum
	if d.hasManyPairs() {
		for _, own := range onAllCores(runs, func(run int) weightedSum { return d.sumOfRun(run, sumOf) }) {
			all.add(own)
		}
	} else {
		for run := range runs {
			all.add(d.sumOfRun(run, sumOf))
		}
	}
	return all.values / all.weights
}

type weightedSum struct{ values, weights float64 }

func (s *weightedSum) add(other weightedSum) {
	s.values += other.values
	s.weights += other.weights
}

// sumOfRun sets one run of a against all of b.
func (d *Distribution) sumOfRun(run int, sumOf func(a, b *kernel.Samples) float64) (sum weightedSum) {
	var runs struct{ a, b kernel.Samples } // one allocation
	runs.a = d.a.Run(run*record.RunLen, record.RunLen)
	weightA := floats.Sum(runs.a.Weights)
	for from := 0; from < d.b.Len() && !d.cancelled(); from += record.RunLen {
		runs.b = d.b.Run(from, record.RunLen)
		sum.add(weightedSum{sumOf(&runs.a, &runs.b), weightA * floats.Sum(runs.b.Weights)})
	}
	return sum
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
