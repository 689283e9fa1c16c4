package law

import (
	"math"

	"example.com/nearish/core/internal/bound"
	"example.com/nearish/core/internal/grain"
	"example.com/nearish/core/internal/record"
)

// sharpBelow is the share of the variance of a summary's wider parts below which a partner
// sees them. There the parts alone have a mean error of about 0.003.
const sharpBelow = 0.5

// exposure is how much a partner would see of a summary's parts: their variance over
// the partner's softness. It is 0 for an object without detail.
func (d *Distribution) exposure(summary, partner record.Record) float64 {
	if !summary.HasDetail() {
		return 0
	}
	softness := partner.Softness()
	if partner.Kind() == record.Parts {
		softness *= 2 // grains cost most against another summary, so it gets the benefit of the doubt
	}
	if softness < d.Softness {
		softness = d.Softness
	}
	if softness == 0 {
		return math.Inf(1)
	}
	return summary.Variance(summary.Grades().Coarse) / softness
}

func (d *Distribution) needsDetail() bool {
	return d.exposure(d.a, d.b)*sharpBelow > 1 || d.exposure(d.b, d.a)*sharpBelow > 1
}

// detailLaw is for a summary and a sharp partner. The small pieces of the partner meet the
// summary's grains, and any others meet its parts.
type detailLaw struct {
	summary, partner record.Record
	sifted           bool // whether the fields below are those of the pair
	sight            grain.Sight
	spray            grain.Spray
	sprays           bool // whether that serves in place of the sight
	seenFrom         int  // which blob
	parts            record.BlockSource
	pieces           record.Sieve
	rest             partSum

	coarse   partsLaw
	screened bool // whether the answer is held near that of coarse
	histogram
}

func (l *detailLaw) prepare(d *Distribution) {
	l.summary, l.partner = d.a, d.b
	if !d.a.HasDetail() || d.b.HasDetail() && d.exposure(d.b, d.a) > d.exposure(d.a, d.b) {
		l.summary, l.partner = d.b, d.a
	}
	l.sifted, l.histogram = false, histogram{}
	l.screened = l.partner.Kind() == record.Parts && !d.a.IsRough() && !d.b.IsRough()
	if l.screened {
		l.coarse.prepare(d)
	}
}

// Unless a summary is rough, its parts are seldom off by more than 0.05, even against a point.
// Holding the answer near theirs spares a join the grains of all but its closest calls.
func (l *detailLaw) narrow(d *Distribution, b bound.Tails, at Limit) bound.Tails {
	const leeway = 0.08
	if !l.screened {
		return b
	}
	below, _ := l.coarse.tails(d, at, Below)
	below = clamp(below, 1-b.MostAbove, b.MostBelow)
	return bound.Tails{MostBelow: min(b.MostBelow, below+leeway), MostAbove: min(b.MostAbove, 1-below+leeway)}
}

func (l *detailLaw) sift(d *Distribution) {
	grades := l.summary.Grades()
	l.sifted, l.seenFrom = true, -1
	l.pieces.Sift(l.partner, sharpBelow*l.summary.Variance(grades.Coarse), l.summary.Variance(grades.Fine))
	l.parts.Set(l.summary)
	l.rest.forget()
	// Another summary has many pieces, and none that needs every digit.
	l.sprays = l.screened && !l.summary.Tag().Curved() && !l.coarse.precise &&
		d.gap.Mean() < 0x1p56*l.summary.Unit()*l.summary.Unit()
	if !l.sprays {
		l.sight.Set(l.summary.Detail())
		return
	}
	l.spray.Set(l.summary.Detail())
	for i := range l.pieces.Len() {
		l.spray.Add(l.pieces.At(i))
	}
}

// Grains are placed no more finely than this.
func (l *detailLaw) precision() float64 { return 1e-4 }

// A mean smooths over what the parts miss, and theirs is sooner found.
func (l *detailLaw) expected(d *Distribution) (mean float64, ok bool) {
	d.chosen = &l.coarse
	l.coarse.prepare(d)
	mean = d.Expected()
	d.chosen = l
	return mean, true
}

func (l *detailLaw) tails(d *Distribution, at Limit, _ Side) (below, above float64) {
	if !l.sifted {
		l.sift(d)
	}
	precise := d.gap.Centers > singleForTails*d.gap.Trace
	below = l.rest.below(d, &l.pieces.Rest, &l.parts, at.S, precise, goal{})
	if l.sprays {
		below += l.spray.Below(at.S)
		return below, 1 - below
	}
	r := math.Sqrt(at.S)
	for i := range l.pieces.Len() {
		blob, share := l.pieces.At(i)
		if i != l.seenFrom {
			l.sight.From(blob)
			l.seenFrom = i
		}
		below += share * l.sight.Within(r)
		if i%64 == 63 && d.cancelled() {
			break
		}
	}
	return below, 1 - below
}
