package law

import "math"

// A histogram is the density of a discrete law: the probability of the bin that holds a
// value, over the bin's width. Bins start at 0, and 32 of them span the 10th to the 90th
// percentile. The zero histogram is that of a new pair.
type histogram struct{ binWidth float64 }

func (h *histogram) density(d *Distribution, s float64) float64 {
	const bins = 32
	if h.binWidth == 0 {
		h.binWidth = (d.Quantile(0.9) - d.Quantile(0.1)) / bins
	}
	if h.binWidth == 0 {
		h.binWidth = (d.Quantile(1) - d.Quantile(0)) / bins
	}
	if h.binWidth == 0 {
		return spike(s, d.Quantile(0.5))
	}
	bin := max(math.Ceil(s/h.binWidth), 1)
	if bin == 1 {
		return d.CDF(h.binWidth) / h.binWidth
	}
	return (d.CDF(bin*h.binWidth) - d.CDF((bin-1)*h.binWidth)) / h.binWidth
}

// spike is the density of a certain value.
func spike(s, value float64) float64 {
	if s == value {
		return math.Inf(1)
	}
	return 0
}

// slope differentiates the CDF as it is, bounds included, by a central difference.
func (d *Distribution) slope(s float64) float64 {
	if s == 0 {
		s = 1e-3 * d.Quantile(0.5)
	}
	step := max(3e-3*min(s, math.Sqrt(d.variance)), s*0x1p-50, math.SmallestNonzeroFloat64)
	return max(0, d.CDF(s+step)-d.CDF(s-step)) / ((s + step) - (s - step))
}
