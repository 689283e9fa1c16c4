package grain

import (
	"encoding/binary"
	"math"

	"gonum.org/v1/gonum/floats"

	"example.com/nearish/core/internal/divide"
	"example.com/nearish/core/internal/kd"
	"example.com/nearish/core/internal/kernel"
	"example.com/nearish/core/internal/moments"
)

// A packer writes groups.
type packer struct {
	Anchor
	grains  *list
	fine    bool    // whether every group has fractions of a step
	total   float64 // weight
	typical float64 // squared distance from the origin

	// Of the group in hand.
	n                int
	weights, spreads [groupSize]float64
	coords           [moments.MaxDims][groupSize]float64 // by axis; in the end, in the chart at the centre
	lengths          [groupSize]float64                  // scratch space
	center           []float64
	stored           []float32 // that centre, in units from the origin
	step             float64
	wide             bool // whether any has a spread
}

// pack appends the detail of the grains to data.
func (w *workspace) pack(data []byte, at Anchor, fine bool) []byte {
	w.lay()
	w.packer.start(&w.grains, at, fine)
	return w.packSpan(data, divide.Span{To: w.grains.len()})
}

// packByPart is pack with fractions, for grains that are just the samples of a batch. It takes
// the groups from the parts, which saves cutting them again. ok is false if those will not do.
func (w *workspace) packByPart(data []byte, at Anchor, batch *moments.Batch) (_ []byte, ok bool) {
	const fewest = 4 * groupSize // fewer take little cutting, and would share their groups with strays
	if len(batch.ByPart) != w.grains.len() || w.grains.len() < fewest {
		return nil, false
	}
	p := &w.packer
	p.start(&w.grains, at, true)
	for from, ends := 0, batch.PartEnds; len(ends) > 0; {
		// A group is as many whole parts as fit, or else the start of one.
		to := from + groupSize
		for ; len(ends) > 0 && ends[0] <= from+groupSize; ends = ends[1:] {
			to = ends[0]
		}
		p.take(batch.ByPart[from:to])
		if !p.resolves(true) {
			return nil, false
		}
		data = p.appendGroup(data, true)
		from = to
	}
	return data, true
}

func (p *packer) start(grains *list, at Anchor, fine bool) {
	p.Anchor = at
	p.grains = grains
	p.fine = fine
	n := p.grains.len()
	total := 0.0
	for i := weightAt; i < len(p.grains.values); i += centerAt + p.grains.axes {
		total += p.grains.values[i]
	}
	p.total = total
	var probes [11]float64
	for i := range probes {
		g := p.grains.at(int32(i * n / len(probes)))
		probes[i] = g[spreadAt] + kd.Squared(p.Origin, g[centerAt:])
	}
	p.typical = divide.Middle(probes[:], 1)
}

// packSpan cuts a span until each piece makes a good group.
func (w *workspace) packSpan(data []byte, s divide.Span) []byte {
	const worthFractions = 12 // more grains than this are better cut in two, at the cost of a header
	p, small := &w.packer, s.Len() <= groupSize
	if small {
		p.take(w.Order[s.From:s.To])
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
		return p.appendGroup(data, true)
	default: // the grains are at one place
		low.To, high.From = s.From+groupSize, s.From+groupSize
	}
	return w.packSpan(w.packSpan(data, low), high)
}

func (p *packer) axis(k int) []float64 { return p.coords[k][:p.n] }

// take takes some grains in hand, and finds their centre, coordinates and step.
func (p *packer) take(members []int32) {
	p.n = len(members)
	p.grains.pick(p.weights[:], weightAt, members)
	p.grains.pick(p.spreads[:], spreadAt, members)
	for k := range p.grains.axes {
		p.grains.pick(p.coords[k][:], centerAt+k, members)
	}
	p.wide = floats.Sum(p.spreads[:p.n]) > 0
	p.placeCenter()
	for k, center := range p.center {
		floats.AddConst(-center, p.axis(k))
	}
	if p.Tag.Level() {
		chart := p.Tag.Chart(p.center)
		for at := range p.n {
			offset := [3]float64{p.coords[0][at], p.coords[1][at], p.coords[2][at]}
			p.coords[0][at], p.coords[1][at] = chart.Coords(offset)
		}
	}
	p.step = float64(p.inUnits(p.reach()/mostSteps*(1+0x1p-22))) * p.Unit
}

// placeCenter puts the centre in the middle of the box around the grains.
func (p *packer) placeCenter() {
	p.center, p.stored = divide.Resize(p.center, p.grains.axes), p.stored[:0]
	for k := range p.center {
		low, high := kernel.Range(p.axis(k))
		p.center[k] = (low + high) / 2
	}
	p.Tag.Lift(p.center)
	for k, origin := range p.Origin {
		p.stored = append(p.stored, p.inUnits(p.center[k]-origin))
		p.center[k] = origin + float64(p.stored[k])*p.Unit
	}
}

// reach is how far the grains reach from the centre.
func (p *packer) reach() float64 {
	lengths := p.lengths[:p.n]
	clear(lengths)
	for k := range p.Tag.Dims() {
		for at, x := range p.coords[k][:len(lengths)] {
			lengths[at] += x * x
		}
	}
	if !p.wide {
		_, squared := kernel.Range(lengths)
		return math.Sqrt(squared)
	}
	for at, spread := range p.spreads[:p.n] {
		lengths[at] = math.Sqrt(lengths[at]) + reachInWidths*math.Sqrt(spread)
	}
	_, farthest := kernel.Range(lengths)
	return farthest
}

// inUnits is a length as it is stored.
func (p *packer) inUnits(length float64) float32 {
	if p.Unit == 0 {
		return 0
	}
	return float32(length / p.Unit)
}

// resolves reports whether the grains in hand may be rounded to whole steps, or if fine to
// their fractions.
func (p *packer) resolves(fine bool) bool {
	spacing := p.step
	if fine {
		spacing /= 256
	}
	return p.n == 1 || spacing == 0 || !p.movesTooFar(spacing) && !p.crowds(spacing, fine)
}

// cellInSpacings is the size below which rounding hides things.
const cellInSpacings = 1.5

// movesTooFar reports whether a lattice is too wide for some grain. A grain matters at radii
// like its distance from the origin, which is where the weight is, or the typical such distance.
func (p *packer) movesTooFar(spacing float64) bool {
	const tolerance, negligible = 0.07, 1e-4 // of that distance, and of the weight
	needed := spacing*spacing/(tolerance*tolerance) - p.typical
	if needed <= 0 {
		return false
	}
	var origin [moments.MaxDims]float64 // in the chart
	for k, x := range p.Origin {
		origin[k] = x - p.center[k]
	}
	if p.Tag.Level() {
		chart := p.Tag.Chart(p.center)
		origin[0], origin[1] = chart.Coords([3]float64(origin[:3]))
	}
	cell := cellInSpacings * spacing
	for at, spread := range p.spreads[:p.n] {
		squared := spread
		for k, x := range origin[:p.Tag.Dims()] {
			squared += (p.coords[k][at] - x) * (p.coords[k][at] - x)
		}
		if squared < needed && spread <= cell*cell && p.weights[at] > negligible*p.total {
			return true
		}
	}
	return false
}

// crowds reports whether much weight falls together on a lattice, as when a second nest
// shares a group with a stray. With fractions the slack covers the rounding, so weight that
// is at one place anyway does no harm.
func (p *packer) crowds(spacing float64, fine bool) bool {
	const mostInACell = 0.003 // of the weight
	cell := cellInSpacings * spacing
	perCell, perCrowd := 1/cell, 1/(p.total*max(mostInACell, 2.5/float64(p.grains.len())))
	var hashes [groupSize]uint32 // of each grain's cell
	for k := range p.Tag.Dims() {
		for at, x := range p.axis(k) {
			hashes[at] = (hashes[at] + uint32(int32(x*perCell+1<<20))) * 0x9e3779b1
		}
	}
	var crowds [256]float32
	for at, hash := range hashes[:p.n] {
		if p.spreads[at] > cell*cell {
			continue
		}
		crowds[hash>>24] += float32(p.weights[at] * perCrowd)
		if crowds[hash>>24] > 1 && (!fine || p.hasCloseOther(at, &hashes)) {
			return true
		}
	}
	return false
}

// hasCloseOther reports whether a grain shares its cell with one that is not at the same place.
func (p *packer) hasCloseOther(at int, hashes *[groupSize]uint32) bool {
	for other, hash := range hashes[:p.n] {
		for k := 0; k < p.Tag.Dims() && hash == hashes[at]; k++ {
			if p.coords[k][other] != p.coords[k][at] {
				return true
			}
		}
	}
	return false
}

// appendGroup appends the group of the grains in hand.
func (p *packer) appendGroup(data []byte, fine bool) []byte {
	weights, spreads := p.weights[:p.n], p.spreads[:p.n]
	flagsAt := len(data) + flagsAt
	data = append(data, byte(p.n), 0)
	data = appendFloats(data, float32(floats.Sum(weights)/p.total), p.inUnits(p.step))
	data = appendFloats(data, p.stored...)
	if p.step == 0 {
		return append(data, zeros[:p.n*p.Tag.Dims()]...)
	}
	data = p.appendCoords(data, fine)
	if fine {
		data[flagsAt] |= hasFractions
	}
	// Samples that were packed before come back with weights that differ in the last digits.
	if lightest, heaviest := kernel.Range(weights); heaviest > lightest*(1+1e-5) {
		data[flagsAt] |= hasWeights
		data = appendWeights(data, weights, heaviest)
	}
	if p.wide {
		data[flagsAt] |= hasWidths
		for _, spread := range spreads {
			data = append(data, codeOfSpread(spread/(p.step*p.step)))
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
	size, start := p.n*p.Tag.Dims(), len(data)
	data = append(data, zeros[:size]...)
	data = append(data, zeros[:size]...)
	// In 256ths of a step, and made positive so that converting rounds down.
	const offset = 1 << 16
	scale, half := 256/p.step, 128.0
	if fine {
		half = 0.5
	}
	for k := range p.Tag.Dims() {
		steps, fractions := data[start+k*p.n:][:p.n], data[start+size+k*p.n:][:p.n]
		for at, x := range p.axis(k) {
			rounded := int32(x*scale + (half + offset))
			steps[at], fractions[at] = byte(rounded>>8), byte(rounded)
		}
	}
	if fine {
		return data
	}
	return data[:start+size]
}

func appendWeights(data []byte, weights []float64, heaviest float64) []byte {
	owed := 0.0 // carried on, so that many light grains do not all round to nothing
	for _, weight := range weights {
		owed += weight / heaviest * 255
		rounded := min(max(math.Round(owed), 0), 255)
		data = append(data, byte(rounded))
		owed -= rounded
	}
	return data
}
