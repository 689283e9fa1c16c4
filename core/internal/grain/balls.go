package grain

import (
	"slices"

	"example.com/nearish/core/internal/block"
	"example.com/nearish/core/internal/kernel"
	"example.com/nearish/core/internal/moments"
)

// A Spray is the grains of a detail in flat space, against many blobs at once. It is in single precision,
// in the detail's units, and so suits blobs that are no sharper than parts are. It reuses its memory.
type Spray struct {
	anchor Anchor
	balls  kernel.Balls
}

// Set makes s the spray of a detail, with no blobs.
func (s *Spray) Set(d Detail) {
	dims := len(d.Origin)
	s.anchor, s.balls = d.Anchor, kernel.Balls{Dims: dims, Few: s.balls.Few[:0], Many: s.balls.Many[:0]}
	var room [moments.MaxDims]float64
	g, free := group{center: room[:dims]}, 0 // lanes
	for at := d.next(&g, 0); at > 0; at = d.next(&g, at) {
		for from := 0; from < g.count; {
			size := block.Size * (2 + dims)
			if free == 0 {
				s.balls.Many, free = slices.Grow(s.balls.Many, size)[:len(s.balls.Many)+size], block.Size
				clear(s.balls.Many[len(s.balls.Many)-size:])
			}
			n := min(free, g.count-from)
			s.unpack(&g, from, n, s.balls.Many[len(s.balls.Many)-size+block.Size-free:])
			from, free = from+n, free-n
		}
	}
}

// unpack writes n grains of a group to as many lanes, which must be 0.
func (s *Spray) unpack(g *group, from, n int, lanes []float32) {
	share, step := float32(g.share)/float32(g.totalWeight()), float32(g.step/s.anchor.Unit)
	weights := lanes[:n]
	for i, weight := range g.weights[from:][:n] {
		weights[i] = share * float32(weight)
	}
	if spreads := lanes[block.Size:][:n]; g.flags&hasWidths != 0 {
		for i, code := range g.codes[from:][:n] {
			spreads[i] = float32(spreadOfCode[code]) * step * step
		}
	}
	for k, origin := range s.anchor.Origin {
		center, coords := float32((g.center[k]-origin)/s.anchor.Unit), lanes[(2+k)*block.Size:][:n]
		steps, fractions := g.axis(k)
		unit := step / 256
		steps, fractions = steps[from:][:n], fractions[from:][:n]
		for i := range coords {
			coords[i] = center + unit*float32(int16(steps[i])<<8|int16(fractions[i]))
		}
	}
}

// Add adds a blob that has some share of the partner's weight.
func (s *Spray) Add(b Blob, share float64) {
	perUnit := 1 / s.anchor.Unit
	s.balls.Few = append(s.balls.Few, float32(share), float32(b.Spread*perUnit*perUnit))
	for k, origin := range s.anchor.Origin {
		s.balls.Few = append(s.balls.Few, float32((b.Center[k]-origin)*perUnit))
	}
}

// Below is the weight of the pairs of a grain and a blob within a squared distance.
func (s *Spray) Below(squared float64) float64 {
	return s.balls.Within(float32(min(squared/s.anchor.Unit/s.anchor.Unit, 1e38)))
}
