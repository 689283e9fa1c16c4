package law

import (
	"math"
	"slices"

	"example.com/nearish/core/internal/block"
	"example.com/nearish/core/internal/kernel"
	"example.com/nearish/core/internal/record"
)

// A partSum adds up the pairs of parts of two sources. It keeps their mixtures from one limit to the next,
// which is most of the work, unless they are very many.
type partSum struct {
	gaps     kernel.Gaps
	mixtures []kernel.Mixture
	kept     bool // whether those are of the sources in hand
}

// mostMixtures take 2 KB each.
const mostMixtures = 256

// forget must be called when either source changes.
func (p *partSum) forget() { p.kept = false }

// eachPair gives the block with the smaller Unit first. It stops short if visit says so, or if the
// Distribution is cancelled.
func (d *Distribution) eachPair(a, b *record.BlockSource, visit func(a, b *block.Block) (more bool)) {
	for i := range a.Len() {
		ofA := a.At(i)
		for j := range b.Len() {
			first, second := ofA, b.At(j)
			if first.Unit > second.Unit {
				first, second = second, first
			}
			if !visit(first, second) {
				return
			}
		}
		if i%256 == 255 && d.cancelled() {
			return
		}
	}
}

// A goal lets a sum of weights stop once it is sure to end below least, or has reached enough.
// The zero goal lets none stop.
type goal struct{ least, enough float64 }

func (g goal) isDecided(sum, weightLeft float64) bool {
	const rounding = 1e-4
	return sum >= g.enough || sum+weightLeft+rounding < g.least
}

// below is the weight of the pairs of parts within a squared distance s, or as much of that as decides a goal.
func (p *partSum) below(d *Distribution, a, b *record.BlockSource, s float64, precise bool, g goal) (sum float64) {
	if a.Len() == 0 {
		return 0
	}
	root := d.cubeRoot(s)
	if p.kept && !precise {
		for i := range p.mixtures {
			sum += p.mixtures[i].Below(root)
		}
		return sum
	}
	pairs, weightLeft := a.Len()*b.Len(), 1.0
	p.mixtures, p.kept = p.mixtures[:0], pairs <= mostMixtures
	d.eachPair(a, b, func(a, b *block.Block) bool {
		if !p.kept {
			p.mixtures = p.mixtures[:0]
		}
		p.mixtures = slices.Grow(p.mixtures, 1)[:len(p.mixtures)+1]
		if m := &p.mixtures[len(p.mixtures)-1]; !precise && m.Set(&p.gaps, a, b) {
			sum += m.Below(root)
		} else {
			sum, p.kept = sum+kernel.PartsPrecise(a, b, s), false
		}
		if pairs == 1 || g == (goal{}) {
			return true
		}
		p.kept, weightLeft = false, weightLeft-a.Weight()*b.Weight()
		return !g.isDecided(sum, weightLeft)
	})
	return sum
}

// cubeRoot remembers its latest answer, as a search asks for one limit again and again.
func (d *Distribution) cubeRoot(s float64) float64 {
	if s != d.cubed {
		d.cubed, d.root = s, math.Cbrt(s)
	}
	return d.root
}
