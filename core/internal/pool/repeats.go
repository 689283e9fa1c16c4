package pool

import (
	"math"
	"slices"
)

// mergeRepeats reports whether the distinct pending samples take no more room
// than parts would, and if so leaves one of each.
func (p *Pool) mergeRepeats() bool {
	axes, room := p.axes(), p.room()
	if len(p.coords)+len(p.weights) <= room {
		return true
	}
	most := room / (axes + 1)
	if hasManyLeads(p.coords, axes, most) {
		return false
	}
	// Where each distinct sample starts in coords, its first coordinate, and its weight.
	firsts, leads, totals := make([]int, 0, 64), make([]float64, 0, 64), make([]float64, 0, 64)
samples:
	for i, weight := range p.pendingWeights() {
		sample := p.coords[i*axes:][:axes]
		for at, lead := range leads {
			if lead == sample[0] && slices.Equal(p.coords[firsts[at]:][:axes], sample) {
				totals[at] += weight
				continue samples
			}
		}
		if len(firsts) == most {
			return false
		}
		firsts, leads, totals = append(firsts, i*axes), append(leads, sample[0]), append(totals, weight)
	}
	for i, first := range firsts {
		copy(p.coords[i*axes:], p.coords[first:][:axes])
	}
	p.coords, p.weights = p.coords[:len(firsts)*axes], slices.Clone(totals)
	return true
}

// hasManyLeads is a quick way to see that more than limit samples are distinct: if
// their first coordinates hash to more than that many values.
func hasManyLeads(coords []float64, axes, limit int) bool {
	const golden = 0x9e3779b97f4a7c15 // 2⁶⁴/φ, whose product spreads any bits over the top ten
	var seen [16]uint64
	for i := 0; i < len(coords) && limit >= 0; i += axes {
		hash := math.Float64bits(coords[i]+0) * golden >> 54 // −0 + 0 is 0
		limit -= int(^seen[hash/64] >> (hash % 64) & 1)
		seen[hash/64] |= 1 << (hash % 64)
	}
	return limit < 0
}
