package box

import (
	"cmp"
	"math"
	"slices"
)

// A partial is the distribution of the length of the first few terms: one term itself, or a table of more.
type partial struct {
	term   *term
	extent span // outside which the CDF is 0 or top
	top    float64
	knots  []float64 // lengths between which it is smooth
	values [tableSteps + 1]float64
	scale  float64 // steps in a unit of the table's variable
}

// A table has even steps in √(s − least s), in which the CDF starts as a whole power.
const tableSteps = 96

func (p *partial) setTerm(t *term) {
	p.term, p.extent, p.top = t, t.extent(), 1
	p.knots = t.appendKnots(p.knots[:0])
}

// cdf is that of the squared length. A table is read through the cubic on its four nearest values.
func (p *partial) cdf(s float64) float64 {
	if p.term != nil {
		return p.term.within(root(s))
	}
	at := root(s-p.extent.from*p.extent.from) * p.scale
	if !(at < tableSteps) {
		return p.top
	}
	i := min(max(int(at), 1), tableSteps-2)
	x, v := at-float64(i), p.values[i-1:i+3]
	return (x+1)*(x-2)*(v[1]*(x-1)-v[2]*x)/2 + x*(x-1)*(v[3]*(x+1)-v[0]*(x-2))*(1.0/6)
}

var pieceRule = legendre(6)

// plus is the CDF of the squared length with one more term, whose size has the density f:
//
//	∫ f(x) cdf(s − x²) dx.
//
// It applies Gauss's rule between the knots of both. The variable is u = √(√s − x), which takes away
// the square root with which a CDF may start.
func (p *partial) plus(t *term, s float64) float64 {
	own := t.extent()
	from, to := root(less(s, p.extent.to)), min(own.to, root(less(s, p.extent.from)))
	if !(own.from < to) {
		return 0
	}
	sum := 0.0
	if from > own.from {
		sum = t.within(from) * p.top
	}
	from = max(from, own.from)
	if !(from < to) {
		return sum
	}
	var room [20]float64
	cuts := t.appendKnots(room[:0])
	for _, knot := range p.knots {
		cuts = append(cuts, root(less(s, knot)))
	}
	cuts = slices.DeleteFunc(cuts, func(x float64) bool { return !(from < x && x < to) })
	slices.Sort(cuts)
	r := math.Sqrt(s)
	for _, cut := range append(cuts, to) {
		// x = cut − (u² − start²), in a form that keeps the digits of a short piece.
		start := root(r - cut)
		length := (cut - from) / (start + root(r-from))
		if length > 0 {
			for _, n := range pieceRule {
				along := n.at * length
				x := cut - along*(2*start+along)
				sum += n.weight * length * 2 * (start + along) * t.density(x) * p.cdf(s-x*x)
			}
		}
		from = cut
	}
	return sum
}

// A convolution is the squared length of independent terms. It adds them one by one, from the least
// variable up, so that each smooths the errors of the tables before it.
type convolution struct {
	terms          []term
	least          float64
	mean, variance float64

	partials [2]partial
	ready    *partial // of all terms but the last, if it serves every limit that is not small
}

func (c *convolution) set(terms []term) {
	c.terms, c.least, c.mean, c.variance, c.ready = terms, 0, 0, 0, nil
	slices.SortFunc(terms, func(a, b term) int {
		_, first := a.squareMoments()
		_, second := b.squareMoments()
		return cmp.Compare(first, second)
	})
	for i := range terms {
		mean, variance := terms[i].squareMoments()
		nearest := terms[i].extent().from
		c.least, c.mean, c.variance = c.least+nearest*nearest, c.mean+mean, c.variance+variance
	}
}

func (c *convolution) below(s float64) float64 {
	last := &c.terms[len(c.terms)-1]
	switch {
	case len(c.terms) == 1:
		return last.within(root(s))
	case !(s > c.least):
		return 0
	case s-c.least < (c.mean-c.least)/16 || s < c.mean-3.5*math.Sqrt(c.variance):
		// Tables that end at a small limit keep its probability's relative accuracy.
		c.ready = nil
		return c.tabulate(s-c.least).plus(last, s)
	case c.ready == nil:
		c.ready = c.tabulate(math.Inf(1))
	}
	return c.ready.plus(last, s)
}

// tabulate returns the partial of all terms but the last, up to a squared length of spare above its least.
func (c *convolution) tabulate(spare float64) *partial {
	const deviationsBelow, deviationsAbove = 5, 12
	sum, next := &c.partials[0], &c.partials[1]
	sum.setTerm(&c.terms[0])
	var least, most, mean, variance float64
	for i := range len(c.terms) - 1 {
		t := &c.terms[i]
		own := t.extent()
		ownMean, ownVariance := t.squareMoments()
		least, most = least+own.from*own.from, most+own.to*own.to
		mean, variance = mean+ownMean, variance+ownVariance
		if i == 0 {
			continue
		}
		deviation := math.Sqrt(variance)
		middle := least + (mean-least)*min(1, spare/(c.mean-c.least))
		from := max(least, middle-deviationsBelow*deviation)
		to := min(most, least+spare, mean+deviationsAbove*deviation)
		next.term, next.extent, next.scale = nil, span{root(from), root(to)}, tableSteps/root(to-from)
		next.knots = next.knots[:0]
		for _, deviations := range [...]float64{-1.5, 0, 1.5, 4} {
			next.knots = append(next.knots, root(middle+deviations*min(deviation, spare/4)))
		}
		for j := range next.values {
			next.values[j] = sum.plus(t, from+(to-from)*float64(j*j)/(tableSteps*tableSteps))
		}
		next.top = next.values[tableSteps]
		sum, next = next, sum
	}
	return sum
}
