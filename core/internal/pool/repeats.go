package pool

import (
	"math"
	"slices"
)

// mergeRepeats reports whether the pending samples are few enough to keep, and if it takes
// merging the equal ones, does so.
func (p *Pool) mergeRepeats() bool {
	if p.fewSamples() {
		return true
	}
	const slots = 1 << hashBits
	axes, most := p.axes(), min(p.mostDistinct(), slots/2)
	// A hash table of the distinct samples: each slot is 0, or 1 more than a place in these lists.
	var table [slots]uint16
	var firstsRoom [slots / 2]int32
	var totalsRoom [slots / 2]float64
	firsts, totals := firstsRoom[:0], totalsRoom[:0]
	at := func(i int32) []float64 { return p.coords[int(i)*axes:][:axes] }
	for i, weight := range p.pendingWeights() {
		sample := at(int32(i))
		slot := hash(sample)
		for table[slot] != 0 && !slices.Equal(at(firsts[table[slot]-1]), sample) {
			slot = (slot + 1) % slots
		}
		if table[slot] == 0 {
			if len(firsts) == most {
				return false
			}
			firsts, totals = append(firsts, int32(i)), append(totals, 0)
			table[slot] = uint16(len(firsts))
		}
		totals[table[slot]-1] += weight
	}
	for i, first := range firsts {
		copy(at(int32(i)), at(first))
	}
	p.coords, p.weights = p.coords[:len(firsts)*axes], slices.Clone(totals)
	return true
}

const hashBits = 11

func hash(sample []float64) (sum uint64) {
	const golden = 0x9e3779b97f4a7c15 // 2⁶⁴/φ, whose product spreads any bits over the top ones
	for _, x := range sample {
		bits := math.Float64bits(x + 0) // −0 + 0 is 0
		sum = (sum ^ bits ^ bits>>32) * golden
	}
	return sum >> (64 - hashBits)
}
