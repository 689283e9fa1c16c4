package distance

import "iter"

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
			if !yield(CurvePoint{s, p.inner.Plain(s), p.PDF(s), p.CDF(s)}) {
				return
			}
		}
	}
}
