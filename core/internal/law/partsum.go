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

// eachPair gives the block with the smaller Unit first. It stops short if the Distribution is cancelled.
func (d *Distribution) eachPair(a, b *record.BlockSource, visit func(a, b *block.Block)) {
	for i := range a.Len() {
		ofA := a.At(i)
		for j := range b.Len() {
			if ofB := b.At(j); ofA.Unit > ofB.Unit {
				visit(ofB, ofA)
			} else {
				visit(ofA, ofB)
			}
		}
		if i%256 == 255 && d.cancelled() {
			return
		}
	}
}

// below is the weight of the pairs of parts within a squared distance s.
func (p *partSum) below(d *Distribution, a, b *record.BlockSource, s float64, precise bool) (sum float64) {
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
	p.mixtures, p.kept = p.mixtures[:0], a.Len()*b.Len() <= mostMixtures
	d.eachPair(a, b, func(a, b *block.Block) {
		if !p.kept {
			p.mixtures = p.mixtures[:0]
		}
		p.mixtures = slices.Grow(p.mixtures, 1)[:len(p.mixtures)+1]
		if m := &p.mixtures[len(p.mixtures)-1]; !precise && m.Set(&p.gaps, a, b) {
			sum += m.Below(root)
		} else {
			sum, p.kept = sum+kernel.PartsPrecise(a, b, s), false
		}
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
