package distance

import (
	"iter"
	"math"
)

// PDF is the density of the squared distance at s.
//
// Between kept samples the distribution is discrete, and PDF is its histogram:
// the probability of the bin that holds s, over the bin's width. Bins start at 0,
// and 32 of them span the 10th to the 90th percentile. A certain distance has
// infinite density at its value and none elsewhere.
func (p *Pair) PDF(s float64) float64 {
	switch {
	case s < 0 || math.IsInf(s, 0):
		return 0
	case p.law == lawGamma:
		return p.gamma().PDF(s)
	case p.law == lawFolded:
		return p.folded().PDF(s)
	case p.law == lawShapes:
		p.prepare()
		density, _ := p.sumShapes(limit{s: s}, wantDensity)
		return clamp(density, 0, math.Inf(1))
	case p.law == lawParts && p.variance > 0:
		return p.slope(s)
	}
	if p.binWidth == 0 && p.law != lawCertain {
		const bins = 32
		if p.binWidth = (p.Quantile(0.9) - p.Quantile(0.1)) / bins; p.binWidth == 0 {
			p.binWidth = (p.Quantile(1) - p.Quantile(0)) / bins
		}
	}
	if p.binWidth == 0 {
		if s == p.Quantile(0.5) {
			return math.Inf(1)
		}
		return 0
	}
	bin := max(math.Ceil(s/p.binWidth), 1)
	if bin == 1 {
		return p.CDF(p.binWidth) / p.binWidth
	}
	return (p.CDF(bin*p.binWidth) - p.CDF((bin-1)*p.binWidth)) / p.binWidth
}

// slope differentiates the CDF as it is, bounds included.
func (p *Pair) slope(s float64) float64 {
	// The rounding of single precision grows with the distance, and a slope magnifies it.
	p.precise = p.gap.Centers > 100*p.gap.Trace
	defer func() { p.precise = false }()
	if s == 0 {
		s = 1e-3 * p.Quantile(0.5)
	}
	step := max(3e-3*min(s, math.Sqrt(p.variance)), s*0x1p-50, math.SmallestNonzeroFloat64)
	return max(0, p.CDF(s+step)-p.CDF(s-step)) / ((s + step) - (s - step))
}

// Span returns the squared distances between which a plot shows the distribution
// well: from its 0.1st to its 99.9th percentile, less any far strays.
func (p *Pair) Span() (from, to float64) {
	from, to = p.Quantile(0.001), p.Quantile(0.999)
	if low, high := p.Quantile(0.1), p.Quantile(0.9); low < high {
		from, to = max(from, low-4*(high-low)), min(to, high+4*(high-low))
	}
	return from, to
}

// A CurvePoint is the distribution at one distance. PDF is that of S, the square.
type CurvePoint struct{ S, R, PDF, CDF float64 }

// Curve yields n points, evenly spaced from one squared distance to another.
func (p *Pair) Curve(from, to float64, n int) iter.Seq[CurvePoint] {
	return func(yield func(CurvePoint) bool) {
		for i := range n {
			share := float64(i) / float64(max(n-1, 1))
			s := min(from+(to-from)*share, to)
			if share == 1 {
				s = to
			}
			if !yield(CurvePoint{s, p.plain(s), p.PDF(s), p.CDF(s)}) {
				return
			}
		}
	}
}
