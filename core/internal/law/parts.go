package law

import (
	"example.com/nearish/core/internal/kernel"
	"example.com/nearish/core/internal/record"
)

// partsLaw sums a gamma for each pair of parts. Any object can be presented as parts.
type partsLaw struct {
	a, b      record.BlockSource
	precise   bool // whether to sum in double precision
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
}

func (l *partsLaw) precision() float64 { return 1e-7 }

func (l *partsLaw) tails(d *Distribution, at Limit, _ Side) (below, above float64) {
	below = d.sumParts(&l.a, &l.b, at.S, l.precise)
	return below, 1 - below
}

// sumParts is the weight of the pairs of parts within a squared distance s.
func (d *Distribution) sumParts(a, b *record.BlockSource, s float64, precise bool) (sum float64) {
	for i := range a.Len() {
		ofA := a.At(i)
		for j := range b.Len() {
			if precise {
				sum += kernel.PartsPrecise(ofA, b.At(j), s)
			} else {
				sum += kernel.Parts(ofA, b.At(j), s)
			}
		}
		if i%256 == 255 && d.cancelled() {
			break
		}
	}
	return sum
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
