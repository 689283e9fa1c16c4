package law

import (
	"math"

	"example.com/nearish/core/internal/kernel"
	"example.com/nearish/core/internal/moments"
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

func (l *partsLaw) expected(d *Distribution) (mean float64, ok bool) {
	const slight = 0.05 // of a surface's radius; a pair of parts that small has all its distances bent alike
	if d.ruler.Bends(d.gap.Trace, slight) {
		return 0, false
	}
	ofPair := func(gap moments.Gap) float64 {
		root := meanRoot(gap)
		if d.ruler.Straight() {
			return root
		}
		return d.Plain(root * root)
	}
	for i := 0; i < l.a.Len() && !d.cancelled(); i++ {
		ofA := l.a.At(i)
		for j := range l.b.Len() {
			mean += kernel.SumParts(ofA, l.b.At(j), ofPair)
		}
	}
	return mean, true
}

// meanRoot is the mean root of the gamma with a gap's mean m and variance v. Its shape is k = m²/v, and that mean
// is √(m/k) Γ(k + ½)/Γ(k). Here Γ(k + 1)/Γ(k + ½) is taken as (k² + k/2 + 1/8)^¼, within 0.4% from k = ½.
func meanRoot(gap moments.Gap) float64 {
	const mostVariance = 1000 // as a share of m²; more comes from a far tail, and says little of the mean
	m := gap.Mean()
	if !(m > 0) {
		return 0
	}
	x := min(gap.Variance/m/m, mostVariance)
	return math.Sqrt(m / math.Sqrt(1+x/2+x*x/8))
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
