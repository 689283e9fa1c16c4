package grain

import (
	"bytes"
	"encoding/binary"
	"math"

	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/space"
)

// A detail is groups of neighbouring grains, one after another. docs/storage.md has this
// layout too, and it must not change.
//
//	1 byte    the number of grains
//	1 byte    flags
//	float32   the group's share of the weight
//	float32   its step
//	float32   for each axis, its centre
//	int8      for each coordinate in the chart at that centre, each grain's, in steps
//	uint8     if flagged, for each of those, the 256ths of a step to add
//	uint8     if flagged, each grain's weight, in proportion to the others'
//	uint8     if flagged, each grain's width
//
// The step and the centre are in the Anchor's units. No grain's centre and three times
// its width reach beyond 127 steps.
const (
	countAt, flagsAt, shareAt, stepAt, groupCenterAt = 0, 1, 2, 6, 10

	hasFractions, hasWeights, hasWidths = 1, 2, 4

	groupSize = 32
	mostSteps = 127
	// reachInWidths is where a grain is taken to end.
	reachInWidths = 3
)

func headerBytes(axes int) int { return groupCenterAt + 4*axes }

// A grain's width is the root of its spread. The code c stands for 2^(c/16 − 10) steps,
// and 0 for none.
const codesPerOctave, leastOctave = 16, -10

var spreadOfCode = func() (spreads [256]float64) {
	for code := 1; code < len(spreads); code++ {
		spreads[code] = math.Exp2(2 * (float64(code)/codesPerOctave + leastOctave))
	}
	return spreads
}()

func codeOfSpread(spread float64) byte {
	if !(spread > 0) {
		return 0
	}
	return byte(min(max(math.Round((math.Log2(spread)/2-leastOctave)*codesPerOctave), 0), 255))
}

// An Anchor is what the numbers of a detail are relative to.
type Anchor struct {
	Tag    space.Tag
	Origin []float64
	Unit   float64
}

// A Detail is the packed grains of an object.
type Detail struct {
	Anchor
	Data []byte
}

// A group is some neighbouring grains.
type group struct {
	center []float64
	share  float64 // of the object's weight
	// slack is how far beyond a limit a grain may seem to lie, and still count as at it, as
	// readings on a grid often are. It adds to every answer, so in rough groups it is less
	// than packing may have moved a grain.
	slack                             float64
	step                              float64
	flags                             byte
	count                             int
	coords, fractions, weights, codes []byte
}

var (
	zeros [groupSize * moments.MaxDims]byte
	ones  = bytes.Repeat([]byte{1}, groupSize)
)

func float32At(data []byte, at int) float64 {
	return float64(math.Float32frombits(binary.LittleEndian.Uint32(data[at:])))
}

// next reads the group that starts at a place in the data into g, whose center must have
// room. It returns where the next starts, or 0 if there was no whole group.
func (d *Detail) next(g *group, at int) int {
	data, header := d.Data[at:], headerBytes(len(d.Origin))
	if len(data) < header {
		return 0
	}
	n, flags := int(data[countAt]), data[flagsAt]
	coords, end := n*d.Tag.Dims(), header
	// column returns the next few bytes if they are there, and otherwise what their absence stands for.
	column := func(size int, present bool, absent []byte) []byte {
		if !present {
			return absent
		}
		end += size
		return data[min(end-size, len(data)):]
	}
	g.count, g.flags = n, flags
	g.coords = column(coords, true, nil)
	g.fractions = column(coords, flags&hasFractions != 0, zeros[:])
	g.weights = column(n, flags&hasWeights != 0, ones)
	g.codes = column(n, flags&hasWidths != 0, zeros[:])
	if n < 1 || n > groupSize || end > len(data) {
		return 0
	}
	g.share, g.step = float32At(data, shareAt), float32At(data, stepAt)*d.Unit
	g.slack = g.step / 4
	if flags&hasFractions != 0 {
		g.slack = 0.7 * g.step / 256
	}
	for k, origin := range d.Origin {
		offset := float32At(data, groupCenterAt+4*k) * d.Unit
		g.center[k] = origin + offset
		g.slack += 0x1p-23 * math.Abs(offset)
	}
	return at + end
}

// Valid reports whether the data is whole groups, whose numbers are sane.
func (d *Detail) Valid() bool {
	g, total, at := group{center: make([]float64, len(d.Origin))}, 0.0, 0
	for at < len(d.Data) {
		if at = d.next(&g, at); at == 0 {
			return false
		}
		sane := g.share >= 0 && 0 <= g.step && g.step <= space.MaxMagnitude && g.totalWeight() > 0
		if !sane || space.CheckCoords(g.center) != nil {
			return false
		}
		total += g.share
	}
	return math.Abs(total-1) < 1e-3
}

func (g *group) totalWeight() int {
	if g.flags&hasWeights == 0 {
		return g.count
	}
	total := 0
	for _, weight := range g.weights[:g.count] {
		total += int(weight)
	}
	return total
}

// axis returns coordinate k of each grain: its whole steps, and its 256ths of one.
func (g *group) axis(k int) (steps, fractions []byte) {
	return g.coords[k*g.count:][:g.count], g.fractions[k*g.count:][:g.count]
}

// Each calls visit with every grain, whose center lasts only for the call. The weights add up to 1.
func (d *Detail) Each(visit func(weight, spread float64, center []float64)) {
	d.Walk(make([]float64, len(d.Origin)), func(weight, spread, _ float64, center []float64) {
		visit(weight, spread, center)
	})
}

// Walk is Each with room for the centre. It also gives how far beyond a limit a grain counts as at it.
func (d *Detail) Walk(center []float64, visit func(weight, spread, slack float64, center []float64)) {
	var room [2][moments.MaxDims]float64
	g, coords := group{center: room[0][:len(d.Origin)]}, room[1][:d.Tag.Dims()]
	for at := d.next(&g, 0); at > 0; at = d.next(&g, at) {
		chart, share := d.Tag.Chart(g.center), g.share/float64(g.totalWeight())
		unit, squaredStep := g.step/256, g.step*g.step
		for i := range g.count {
			for k := range coords {
				at := k*g.count + i
				coords[k] = float64(int16(g.coords[at])<<8|int16(g.fractions[at])) * unit
			}
			offset := coords
			if d.Tag.Level() {
				offset = center
				chart.Offset(offset, coords)
			}
			for k, x := range g.center {
				center[k] = x + offset[k]
			}
			visit(share*float64(g.weights[i]), spreadOfCode[g.codes[i]]*squaredStep, g.slack, center)
		}
	}
}
