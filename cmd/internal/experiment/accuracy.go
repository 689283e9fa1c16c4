// Package experiment measures the methods: on the paper's data sets, as its
// section IV does, and on a user's own samples.
package experiment

import (
	"math"

	"example.com/nearish/core/distance"
)

// A Grid is where the paper compares two distributions of a squared distance: 50
// bins from max(0, μ − 2σ) to μ + 2σ of the actual one.
type Grid [51]float64

// NewGrid returns the grid for a mean and a variance.
func NewGrid(mean, variance float64) (edges Grid) {
	from, to := max(0, mean-2*math.Sqrt(variance)), mean+2*math.Sqrt(variance)
	for i := range edges {
		edges[i] = from + (to-from)*float64(i)/float64(len(edges)-1)
	}
	return edges
}

// A CDF is a distribution's values at the edges of a Grid.
type CDF Grid

// CDF evaluates a pair on the grid.
func (g *Grid) CDF(pair *distance.Pair) (cdf CDF) {
	for i, s := range g {
		cdf[i] = pair.CDF(s)
	}
	return cdf
}

// Accuracy is the paper's two measures, from its section IV-B. Both are 1 at best.
type Accuracy struct {
	// PDF is the area under both densities, each normalised over the grid as in equation 16.
	PDF float64
	// CDF is 1 less the mean difference, where the actual CDF is from 0.05 to 0.95.
	CDF float64
}

// Compare measures an estimate against the actual distribution.
func (actual *CDF) Compare(estimate *CDF) Accuracy {
	last := len(actual) - 1
	actualMass, estimateMass := actual[last]-actual[0], estimate[last]-estimate[0]
	var overlap, difference, points float64
	for i := range actual {
		if i > 0 && actualMass > 0 && estimateMass > 0 {
			overlap += min((actual[i]-actual[i-1])/actualMass, (estimate[i]-estimate[i-1])/estimateMass)
		}
		if 0.05 <= actual[i] && actual[i] <= 0.95 {
			difference += math.Abs(actual[i] - estimate[i])
			points++
		}
	}
	return Accuracy{overlap, 1 - difference/max(points, 1)}
}
