package grain

import (
	"encoding/binary"
	"math"

	"example.com/nearish/core/internal/divide"
	"example.com/nearish/core/internal/kd"
	"example.com/nearish/core/internal/moments"
)

// A packer writes groups.
type packer struct {
	Anchor
	grains *list
	total  float64 // weight
	fine   bool    // whether every group has fractions of a step
	// The most that each grain may be moved.
	tolerances []float64

	// Of the group in hand.
	members []int32
	center  []float64
	stored  []float32 // that centre, in units from the origin
	coords  []float64 // of each grain, in the chart at that centre
	step    float64
}

// pack appends the detail of the grains to data.
func (w *workspace) pack(data []byte, at Anchor, fine bool) []byte {
	w.lay()
	p := &w.packer
	p.Anchor, p.grains, p.fine = at, &w.grains, fine
	p.survey()
	return w.packSpan(data, divide.Span{To: w.grains.len()})
}

// survey finds the total weight and the tolerances. A grain matters at radii like its
// distance from the origin, which is where the weight is, or like the typical such distance.
func (p *packer) survey() {
	const tolerance = 0.05
	p.total, p.tolerances = 0, divide.Resize(p.tolerances, p.grains.len())
	for i := range p.tolerances {
		g := p.grains.at(int32(i))
		squared := g[spreadAt]
		for k, origin := range p.Origin {
			squared += (g[centerAt+k] - origin) * (g[centerAt+k] - origin)
		}
		p.total += g[weightAt]
		p.tolerances[i] = math.Sqrt(squared)
	}
	typical := divide.Middle(p.tolerances, 1)
	for i, distance := range p.tolerances {
		p.tolerances[i] = tolerance * (distance + typical)
	}
}

// packSpan cuts a span until each piece makes a good group.
func (w *workspace) packSpan(data []byte, s divide.Span) []byte {
	const worthFractions = 12 // more grains than this are better cut in two, at the cost of a header
	p, small := &w.packer, s.Len() <= groupSize
	if small {
		p.frame(w.Order[s.From:s.To])
		if !p.fine && p.resolves(false) {
			return p.appendGroup(data, false)
		}
		if (p.fine || s.Len() <= worthFractions) && p.resolves(true) {
			return p.appendGroup(data, true)
		}
	}
	low, high, ok := w.apply(w.plan(s))
	switch {
	case ok:
	case small:
		p.frame(w.Order[s.From:s.To])
		return p.appendGroup(data, true)
	default: // the grains are at one place
		low.To, high.From = s.From+groupSize, s.From+groupSize
	}
	return w.packSpan(w.packSpan(data, low), high)
}

// frame takes some grains in hand, and finds their centre, coordinates and step.
func (p *packer) frame(members []int32) {
	p.members = members
	p.placeCenter()
	dims, chart := p.Tag.Dims(), p.Tag.Chart(p.center)
	p.coords = divide.Resize(p.coords, dims*len(members))
	var room [moments.MaxDims]float64
	offset, reach := room[:p.grains.axes], 0.0
	for at, i := range members {
		g, coords := p.grains.at(i), p.coords[at*dims:][:dims]
		for k := range offset {
			offset[k] = g[centerAt+k] - p.center[k]
		}
		chart.Coords(coords, offset)
		squared := 0.0
		for _, x := range coords {
			squared += x * x
		}
		reach = max(reach, math.Sqrt(squared)+reachInWidths*math.Sqrt(g[spreadAt]))
	}
	p.step = float64(p.inUnits(reach/mostSteps*(1+0x1p-22))) * p.Unit
}

// inUnits is a length as it is stored.
func (p *packer) inUnits(length float64) float32 {
	if p.Unit == 0 {
		return 0
	}
	return float32(length / p.Unit)
}

// placeCenter puts the centre in the middle of the box around the grains.
func (p *packer) placeCenter() {
	p.center, p.stored = divide.Resize(p.center, p.grains.axes), p.stored[:0]
	for k := range p.center {
		low, high := math.Inf(1), math.Inf(-1)
		for _, i := range p.members {
			x := p.grains.at(i)[centerAt+k]
			low, high = min(low, x), max(high, x)
		}
		p.center[k] = (low + high) / 2
	}
	p.Tag.Lift(p.center)
	for k, origin := range p.Origin {
		p.stored = append(p.stored, p.inUnits(p.center[k]-origin))
		p.center[k] = origin + float64(p.stored[k])*p.Unit
	}
}

// resolves reports whether the grains in hand may be rounded to whole steps, or if fine to
// their fractions. They may not if that moves one beyond its tolerance, or if much weight
// falls together, as when a second nest shares a group with a stray. With fractions the
// slack covers the rounding, so weight that is at one place anyway does no harm.
func (p *packer) resolves(fine bool) bool {
	const cellInSpacings = 1.5
	const mostInACell, negligible = 0.003, 1e-4 // shares of the weight
	spacing := p.step
	if fine {
		spacing /= 256
	}
	if len(p.members) == 1 || spacing == 0 {
		return true
	}
	dims, cell := p.Tag.Dims(), cellInSpacings*spacing
	perCell, perCrowd := 1/cell, 1/(p.total*max(mostInACell, 2.5/float64(p.grains.len())))
	// By a hash of the cell: its weight in crowds, and 1 more than the place of its latest grain.
	var crowds [256]float32
	var latest [256]uint8
	for at, i := range p.members {
		g, coords := p.grains.at(i), p.coords[at*dims:][:dims]
		if g[spreadAt] > cell*cell {
			continue
		}
		if spacing > p.tolerances[i] && g[weightAt] > negligible*p.total {
			return false
		}
		hash := uint32(0)
		for _, x := range coords {
			hash = (hash + uint32(int32(x*perCell+1<<20))) * 0x9e3779b1
		}
		slot := hash >> 24
		crowds[slot] += float32(g[weightAt] * perCrowd)
		other := int(latest[slot]) - 1
		if crowds[slot] > 1 && (!fine || other >= 0 && differSlightly(coords, p.coords[other*dims:], cell)) {
			return false
		}
		latest[slot] = uint8(at + 1)
	}
	return true
}

// differSlightly reports whether two positions are not the same, and yet within a cell's diagonal.
func differSlightly(a, b []float64, cell float64) bool {
	squared := kd.Squared(a, b)
	return 0 < squared && squared <= float64(len(a))*cell*cell
}

// appendGroup appends the group of the grains in hand.
func (p *packer) appendGroup(data []byte, fine bool) []byte {
	var weight, heaviest, widest float64
	lightest := math.Inf(1)
	for _, i := range p.members {
		g := p.grains.at(i)
		weight += g[weightAt]
		lightest, heaviest, widest = min(lightest, g[weightAt]), max(heaviest, g[weightAt]), max(widest, g[spreadAt])
	}
	flagsAt := len(data) + flagsAt
	data = append(data, byte(len(p.members)), 0)
	data = appendFloats(data, float32(weight/p.total), p.inUnits(p.step))
	data = appendFloats(data, p.stored...)
	if p.step == 0 {
		return append(data, make([]byte, len(p.coords))...)
	}
	data = p.appendCoords(data, fine)
	if fine {
		data[flagsAt] |= hasFractions
	}
	// Samples that were packed before come back with weights that differ in the last digits.
	if heaviest > lightest*(1+1e-5) {
		data[flagsAt] |= hasWeights
		data = p.appendWeights(data, heaviest)
	}
	if widest > 0 {
		data[flagsAt] |= hasWidths
		for _, i := range p.members {
			data = append(data, codeOfSpread(p.grains.at(i)[spreadAt]/(p.step*p.step)))
		}
	}
	return data
}

func appendFloats(data []byte, values ...float32) []byte {
	for _, x := range values {
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(x))
	}
	return data
}

func (p *packer) appendCoords(data []byte, fine bool) []byte {
	dims, n, shift := p.Tag.Dims(), len(p.members), 0
	if fine {
		shift = 8
	}
	data = append(data, make([]byte, len(p.coords)<<(shift/8))...)
	into, scale := data[len(data)-len(p.coords)<<(shift/8):], float64(int(1)<<shift)/p.step
	for at := range n {
		for k, x := range p.coords[at*dims:][:dims] {
			rounded := int32(math.RoundToEven(x * scale))
			into[k*n+at] = byte(rounded >> shift)
			if fine {
				into[(dims+k)*n+at] = byte(rounded)
			}
		}
	}
	return data
}

func (p *packer) appendWeights(data []byte, heaviest float64) []byte {
	owed := 0.0 // carried on, so that many light grains do not all round to nothing
	for _, i := range p.members {
		owed += p.grains.at(i)[weightAt] / heaviest * 255
		rounded := min(max(math.Round(owed), 0), 255)
		data = append(data, byte(rounded))
		owed -= rounded
	}
	return data
}
