package estimate

import (
	"math"

	"example.com/nearish/core/internal/space"
)

// Two estimates are at least Σ δₖ² / (aₖ + bₖ) squared σ apart, where a and b are their ceilings, because a
// wider covariance gives a shorter distance. Each δₖ is first made shorter by more than a Gap takes for rounding.

// slack is by how much, at a coordinate of a space.
func slack(in space.Tag, coordinate float64) float64 {
	if in.Curved() {
		return 40 * angleNoise * in.PerDegree()
	}
	return 32 * flatNoise * math.Abs(coordinate)
}

// leastVariance stands for 0, so that no gap at all is 0 σ.
const leastVariance = 1e-300

// leastBetween is the bound for two estimates.
func leastBetween(a, b Estimate) float64 {
	from, to, ofA, ofB := a.position(), b.position(), a.ceiling(), b.ceiling()
	sum := 0.0
	for k := range min(len(from), len(to)) {
		gap := math.Abs(from[k]-to[k]) - slack(a.tag, min(math.Abs(from[k]), math.Abs(to[k])))
		if gap > 0 {
			sum += gap * gap / (ofA[k] + ofB[k] + leastVariance)
		}
	}
	return sum * (1 - 1e-12)
}
