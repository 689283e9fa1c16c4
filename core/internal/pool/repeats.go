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
	axes, weights := p.axes(), p.pendingWeights()
	distinct := sampleSet{coords: p.coords, axes: axes}
	count, most := 0, min(p.mostDistinct(), len(distinct.slots)/2)
	for i := range weights {
		if distinct.first(i) == i {
			count++
		}
		if count > most {
			return false
		}
	}
	totals := make([]float64, len(weights))
	for i, weight := range weights {
		totals[distinct.first(i)] += weight
	}
	count = 0
	for i, total := range totals {
		if total > 0 {
			copy(distinct.at(count), distinct.at(i))
			totals[count] = total
			count++
		}
	}
	p.coords, p.weights = p.coords[:count*axes], totals[:count]
	return true
}

// A sampleSet is a hash table of some samples. It must never be full.
type sampleSet struct {
	coords []float64
	axes   int
	slots  [1 << hashBits]uint16 // 0, or 1 more than the number of a sample
}

func (s *sampleSet) at(i int) []float64 { return s.coords[i*s.axes:][:s.axes] }

// first returns the number of the first sample that equals sample i, which it adds if there is none.
func (s *sampleSet) first(i int) int {
	sample := s.at(i)
	for slot := hash(sample); ; slot = (slot + 1) % (1 << hashBits) {
		if s.slots[slot] == 0 {
			s.slots[slot] = uint16(i + 1)
			return i
		}
		if other := int(s.slots[slot]) - 1; slices.Equal(s.at(other), sample) {
			return other
		}
	}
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
