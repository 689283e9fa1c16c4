package law

import (
	"context"
	"math"

	"example.com/nearish/core/internal/bound"
	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/internal/space"
)

// A Distribution is that of the distance between two objects. Their order changes no
// answer. It is cheap to Set again, and not safe for concurrent use.
type Distribution struct {
	// Context, if set, cuts long calculations short.
	Context context.Context
	// Softness, if set, says that answers will be averaged over positions of that variance.
	// They then need no more detail than a partner so soft would.
	Softness float64

	a, b     record.Record
	gap      moments.Gap
	ruler    space.Ruler
	variance float64 // as the law takes it
	fit      law     // nil unless the law is a fit
	chosen   law     // nil until the bounds leave a question open
	made     []law   // by position in laws, each made when first needed
	goal     goal    // of the tail in hand, if only a decision is wanted
	selves   *selves // nil until it is needed

	cubed, root float64 // for cubeRoot
}

// A Limit is a squared distance S. It may come with the plain distance R, for the laws
// that can use the digits which squaring loses.
type Limit struct{ S, R float64 }

// A Side is one of the two tails.
type Side uint8

// The sides.
const (
	Below Side = iota
	Above
)

// Set makes d the distribution for two objects, under the most accurate law that they allow.
func (d *Distribution) Set(a, b record.Record) error {
	a, b, err := record.Meet(a, b)
	if err != nil {
		return err
	}
	d.a, d.b, d.fit, d.chosen = a, b, nil, nil
	d.gap = moments.Between(a.Moments(), b.Moments())
	d.variance = d.gap.Variance
	if in := a.Tag(); in.Curved() {
		d.ruler.Set(in, d.a.Site(), d.b.Site())
	} else {
		d.ruler.Straighten()
	}
	return nil
}

// law returns the law for the pair, ready for use.
func (d *Distribution) law() law {
	if d.chosen == nil {
		d.choose()
	}
	return d.chosen
}

func (d *Distribution) choose() {
	if d.fit != nil {
		d.chosen = d.fit
		return
	}
	// One order for both ways round, so that sums round alike.
	if record.Compare(d.a, d.b) > 0 {
		d.a, d.b = d.b, d.a
	}
	i := d.best()
	if d.made == nil {
		d.made = make([]law, len(laws))
	}
	if d.made[i] == nil {
		d.made[i] = laws[i].new()
	}
	d.chosen = d.made[i]
	d.chosen.prepare(d)
}

func (d *Distribution) cancelled() bool { return d.Context != nil && d.Context.Err() != nil }

// Limit returns the limit at a plain distance.
func (d *Distribution) Limit(r float64) Limit {
	if r < 0 {
		return Limit{S: -1}
	}
	return Limit{d.ruler.Squared(r), r}
}

// Plain is the plain distance that goes with a squared one.
func (d *Distribution) Plain(s float64) float64 { return d.ruler.Plain(s) }

// Bounds returns limits on the true tails at a squared distance, whatever the law.
func (d *Distribution) Bounds(s float64) bound.Tails { return bound.At(d.a, d.b, &d.gap, s) }

// Tail returns the probability that the squared distance is on one side of a limit.
// The limit itself is below.
func (d *Distribution) Tail(at Limit, side Side) float64 {
	switch {
	case !(at.S >= 0):
		return pick(0, 1, side)
	case d.fit != nil:
		below, above := d.fit.tails(d, at, side)
		return pick(below, above, side)
	}
	b := d.holding(at)
	if !decides(b, side) {
		b = d.narrow(b, at)
	}
	return d.tailWithin(b, at, side)
}

// Reaches reports whether the probability below a limit is at least prob, as Tail would
// have it, but sooner. If so, and if wantProb is set, it returns that probability too.
func (d *Distribution) Reaches(at Limit, prob float64, wantProb bool) (below float64, ok bool) {
	settled := func(b bound.Tails) bool { return b.MostBelow < prob || !wantProb && 1-b.MostAbove >= prob }
	b := d.holding(at)
	if !settled(b) && !decides(b, Below) {
		b = d.narrow(b, at)
	}
	if settled(b) {
		return 0, b.MostBelow >= prob
	}
	d.goal = goal{prob, prob}
	if wantProb {
		d.goal.enough = math.Inf(1)
	}
	below = d.tailWithin(b, at, Below)
	d.goal = goal{}
	if ok = below >= prob; ok && wantProb {
		return below, true
	}
	return 0, ok
}

// holding returns the bounds to which the law is held. That is what lets a search prune by
// the bounds and still agree with a scan.
func (d *Distribution) holding(at Limit) bound.Tails {
	switch {
	case at.S == 0 && d.neverCoincide():
		return bound.Tails{MostBelow: 0, MostAbove: 1}
	case d.closeGaussians(at.S):
		return bound.Open
	}
	return d.Bounds(at.S)
}

// closeGaussians reports whether the pair is two Gaussians within a few σ of each
// other and of the limit. The bounds are then loose, and cost as much as the answer.
func (d *Distribution) closeGaussians(s float64) bool {
	single := func(r record.Record) bool { return r.Len() == 1 && r.Kind() != record.Parts && !r.HasBoxes() }
	return single(d.a) && single(d.b) && max(s, d.gap.Centers) < 30*d.gap.Trace
}

// decides reports whether some bounds leave nothing for the law to say about a side.
func decides(b bound.Tails, side Side) bool {
	return b.MostBelow == 0 || b.MostAbove == 0 || side == Below && 1-b.MostAbove == 1
}

func (d *Distribution) narrow(b bound.Tails, at Limit) bound.Tails {
	if l, ok := d.law().(screenedLaw); ok {
		return l.narrow(d, b, at)
	}
	return b
}

func (d *Distribution) tailWithin(b bound.Tails, at Limit, side Side) float64 {
	switch {
	case b.MostBelow == 0:
		return pick(0, 1, side)
	case decides(b, side):
		return pick(1, 0, side)
	}
	below, above := d.law().tails(d, at, side)
	if side == Below {
		return clamp(below, 1-b.MostAbove, b.MostBelow)
	}
	return clamp(above, 1-b.MostBelow, b.MostAbove)
}

// CDF is the probability that the squared distance is at most s.
func (d *Distribution) CDF(s float64) float64 { return d.Tail(Limit{S: s}, Below) }

// PDF is the density of the squared distance at s.
func (d *Distribution) PDF(s float64) float64 {
	if s < 0 || math.IsInf(s, 0) {
		return 0
	}
	return d.law().density(d, s)
}

func pick(below, above float64, side Side) float64 {
	if side == Below {
		return below
	}
	return above
}

// clamp also turns the NaN of a forged object into a number.
func clamp(x, low, high float64) float64 {
	if x > high {
		return high
	}
	if x >= low {
		return x
	}
	return low
}
