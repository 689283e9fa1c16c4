package law

import (
	"math"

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
	detail  grain.Detail
	groups  []grain.Group
	centers []float64 // of the groups
	parts   record.BlockSource
	partner record.Sieve
	coarse partsLaw
	histogram
}

func (l *detailLaw) prepare(d *Distribution) {
	summary, partner := d.a, d.b
	if !summary.HasDetail() || partner.HasDetail() && d.exposure(partner, summary) > d.exposure(summary, partner) {
		summary, partner = partner, summary
	}
	l.detail, l.histogram = summary.Detail(), histogram{}
	grades := summary.Grades()
	l.partner.Sift(partner, sharpBelow*summary.Variance(grades.Coarse), summary.Variance(grades.Fine))
	l.parts.Set(summary)
	l.groups, l.centers = l.detail.Groups(l.groups[:0], l.centers)
}

// Grains are placed no more finely than this.
func (l *detailLaw) precision() float64 { return 1e-4 }

// A mean smooths over what the parts miss, and their smooth tails are sooner integrated.
func (l *detailLaw) expected(d *Distribution) (mean float64, ok bool) {
	d.chosen = &l.coarse
	l.coarse.prepare(d)
	mean = d.Expected()
	d.chosen = l
	return mean, true
}

func (l *detailLaw) tails(d *Distribution, at Limit, _ Side) (below, above float64) {
	r := math.Sqrt(at.S)
	for i := range l.partner.Len() {
		blob, share := l.partner.At(i)
		below += share * l.detail.Within(l.groups, &blob, r)
		if i%64 == 63 && d.cancelled() {
			break
		}
	}
	below += d.sumParts(&l.partner.Rest, &l.parts, at.S, d.gap.Centers > singleForTails*d.gap.Trace)
	return below, 1 - below
}
