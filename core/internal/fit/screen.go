package fit

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// ScreenShape is the least shape of a gamma for which ScreenQuantiles hold.
const ScreenShape = 2

// ScreenQuantiles returns normal quantiles to either side of p, by more than the error of the Wilson–Hilferty form.
func ScreenQuantiles(p float64) (zLow, zHigh float64) {
	const margin = 0.004
	quantile := func(p float64) float64 { return math.Sqrt2 * math.Erfinv(2*min(max(p, 0), 1)-1) }
	return quantile(p - margin), quantile(p + margin)
}

// MostSkewedQuantile is at least the quantile at p, over the mean, of any gamma whose shape is below ScreenShape.
func MostSkewedQuantile(p float64) float64 {
	if p > 0.95 {
		return 1 / (1 - p) // by Markov's inequality
	}
	// It changes smoothly with the shape, and below 0.01 the quantile is under the mean.
	most := 1e-3
	for shape := 1.05 * ScreenShape; shape > 0.005; shape *= 0.85 {
		most = max(most, mathext.GammaIncRegInv(shape, p)/shape)
	}
	return 1.02 * most
}
