package law

import (
	"example.com/nearish/core/internal/block"
	"example.com/nearish/core/internal/kernel"
	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/record"
)

// partsLaw sums a gamma for each pair of parts. Any object can be presented as parts.
type partsLaw struct {
	a, b      record.BlockSource
	precise   bool // whether to sum in double precision
	sum       partSum
	histogram histogram
}

// The squared ratios of distance to spread up to which single precision resolves a
// probability, and a slope, which magnifies its rounding.
const singleForTails, singleForSlopes = 1e6, 100

func (l *partsLaw) prepare(d *Distribution) {
	if l.a.Holds(d.b) || l.b.Holds(d.a) {
		l.a, l.b = l.b, l.a
	}
	l.a.Set(d.a)
	l.b.Set(d.b)
	l.precise = d.gap.Centers > singleForTails*d.gap.Trace
	l.histogram = histogram{}
	l.sum.forget()
}

func (l *partsLaw) precision() float64 { return 1e-6 }

func (l *partsLaw) tails(d *Distribution, at Limit, _ Side) (below, above float64) {
	below = l.sum.below(d, &l.a, &l.b, at.S, l.precise, d.goal)
	return below, 1 - below
}

func (l *partsLaw) expected(d *Distribution) (mean float64, ok bool) {
	const slight = 0.05 // of a surface's radius; a pair of parts that small has all its distances bent alike
	if d.ruler.Bends(d.gap.Trace, slight) {
		return 0, false
	}
	// A surface that the pair hardly bends round bends the mean as it does each distance.
	inBulk := d.ruler.Straight() || !d.ruler.Bends(d.gap.Mean(), 1e-3) && !d.a.Tag().Heights
	ofPair := func(gap moments.Gap) float64 {
		root := kernel.MeanRootOf(gap.Mean(), gap.Variance)
		if inBulk {
			return root
		}
		return d.Plain(root * root)
	}
	d.eachPair(&l.a, &l.b, func(a, b *block.Block) bool {
		if inBulk && !l.precise && l.sum.gaps.Set(a, b) {
			mean += l.sum.gaps.MeanRoot()
		} else {
			mean += kernel.SumParts(a, b, ofPair)
		}
		return true
	})
	if inBulk && !d.ruler.Straight() {
		mean = d.Plain(mean * mean)
	}
	return mean, true
}

func (l *partsLaw) density(d *Distribution, s float64) float64 {
	if !(d.variance > 0) {
		return l.histogram.density(d, s)
	}
	usual := l.precise
	l.precise = d.gap.Centers > singleForSlopes*d.gap.Trace
	density := d.slope(s)
	l.precise = usual
	return density
}
