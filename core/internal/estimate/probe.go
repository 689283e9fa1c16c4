package estimate

import (
	"math"
)

// A Probe finds the estimates in a Tree that are near one after another. It keeps scratch space.
type Probe struct {
	tree   *Tree
	sigmas float64
	gap    Gap

	from  Estimate
	axes  []probeAxis
	reach float64 // the squared σ beyond which nothing is wanted
	found func(row int32, sigmas, logLikelihood float64)

	// Once there is a demand:
	demand  float64
	demands int
	girth   float64   // of from
	girths  []float64 // of the tree's nodes; nil until they are worth finding
}

type probeAxis struct {
	low, high float64 // around the position, by its slack
	ceiling   float64
	weight    float64 // in the leaf that is being read
}

// Probe returns one for the estimates that are at most so many σ away.
func (t *Tree) Probe(sigmas float64) *Probe { return &Probe{tree: t, sigmas: sigmas} }

// Find calls found with each row that is near enough to an estimate, roughly the nearest first.
func (p *Probe) Find(from Estimate, found func(row int32, sigmas, logLikelihood float64)) {
	p.from, p.found, p.demands, p.girths = from, found, 0, nil
	p.reach = p.sigmas * p.sigmas * (1 + 1e-9)
	p.axes = p.axes[:0]
	for k, x := range from.position()[:min(from.axes(), p.tree.points.Dims)] {
		margin := 2 * slack(from.tag, x)
		ceiling := from.ceiling()[k] + leastVariance
		p.axes = append(p.axes, probeAxis{low: x - margin, high: x + margin, ceiling: ceiling})
	}
	p.visit(p.tree.root())
}

// Demand lets the rest of a Find leave out the rows that are less likely than some logarithm.
func (p *Probe) Demand(logLikelihood float64) {
	if len(p.axes) > heightAxis && p.from.tag.Curved() {
		return // pairs may or may not have heights
	}
	const crowd = 8
	if p.demands == 0 {
		p.girth = p.gap.girthOf(p.from)
	}
	p.demand, p.demands = logLikelihood, p.demands+1
	thinnest := 0.0
	if p.demands >= crowd || p.girth == 0 {
		p.girths = p.tree.girths()
		thinnest = p.girths[p.tree.root().number]
	}
	if reach := p.likelyReach(thinnest); reach < p.reach {
		p.reach = reach
	}
}

// likelyReach is the squared σ beyond which nothing of some girth, or more, meets the demand. The density falls
// from its peak as exp(−σ²/2).
func (p *Probe) likelyReach(girth float64) float64 {
	const rounding = 1e-3
	logPeak := -float64(p.from.levelDims()) / 2 * math.Log(p.girth+girth)
	room := 2 * (logPeak - p.demand)
	return room + rounding*(math.Abs(room)+1)
}

// beyond is how far one interval is from another. At most one of the two differences is positive, and
// x + |x| is twice that, without a branch.
func (a *probeAxis) beyond(low, high float64) float64 {
	left, right := low-a.high, a.low-high
	return (left + math.Abs(left) + (right + math.Abs(right))) / 2
}

// least is the bound for all the estimates under a node. It is infinite if none is likely enough.
func (p *Probe) least(n node) float64 {
	box, sum := p.tree.box(n)[:len(p.axes)], 0.0
	for k := range box {
		axis := &p.axes[k]
		gap := axis.beyond(box[k].low, box[k].high)
		sum += gap * gap / (axis.ceiling + box[k].ceiling)
	}
	if p.girths != nil && sum <= p.reach && sum > p.likelyReach(p.girths[n.number]) {
		return math.Inf(1)
	}
	return sum
}

func (p *Probe) visit(n node) {
	for !n.isLeaf() {
		near, far := n.children()
		// High in the tree the cut alone nearly always rules out one side.
		if cut := &p.tree.cuts[far.From/leafSize]; cut.axis < len(p.axes) {
			axis := &p.axes[cut.axis]
			squared := p.reach * (axis.ceiling + cut.gap.ceiling)
			if toRight := cut.gap.high - axis.high; toRight*math.Abs(toRight) > squared {
				n = near
				continue
			}
			if toLeft := axis.low - cut.gap.low; toLeft*math.Abs(toLeft) > squared {
				n = far
				continue
			}
		}
		toNear, toFar := p.least(near), p.least(far)
		if toFar < toNear {
			near, far, toNear, toFar = far, near, toFar, toNear
		}
		switch {
		case toNear > p.reach:
			return
		case toFar > p.reach:
			n = near
			continue
		}
		p.visit(near)
		if p.girths != nil { // the demand may have risen
			toFar = p.least(far)
		}
		if toFar > p.reach {
			return
		}
		n = far
	}
	p.readLeaf(n)
}

func (p *Probe) readLeaf(n node) {
	for k, along := range p.tree.box(n)[:len(p.axes)] {
		p.axes[k].weight = 1 / (p.axes[k].ceiling + along.ceiling)
	}
	points := &p.tree.points
	for i := n.From; i < n.To; i++ {
		sum := 0.0
		for k, x := range points.Coords[i*points.Dims:][:len(p.axes)] {
			gap := p.axes[k].beyond(x, x)
			sum += gap * gap * p.axes[k].weight
		}
		if sum <= p.reach {
			p.try(points.Rows[i], p.tree.leaves[n.From/leafSize].Estimates[i-n.From])
		}
	}
}

func (p *Probe) try(row int32, other Estimate) {
	if leastBetween(p.from, other) > p.reach {
		return
	}
	p.gap.Set(p.from, other)
	if sigmas := p.gap.Sigmas(); sigmas <= p.sigmas {
		p.found(row, sigmas, p.gap.LogLikelihood())
	}
}
