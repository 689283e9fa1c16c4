package kernel

import (
	"math"

	"example.com/nearish/core/internal/moments"
)

// Lanes is the most parts in a Block.
const Lanes = 16

// unitsPerExtent places a block's numbers where float32 has room for the fourth
// powers of both its farthest stray and a core 10¹⁵ times smaller.
const unitsPerExtent = 1 << 20

// Block is up to Lanes parts in single precision. Value f of the moments of
// part i is Data[f*Lanes+i], with lengths measured from Origin in Units.
// Unused lanes are zero.
type Block struct {
	Origin []float64
	Unit   float64
	Parts  int
	Data   []float32
}

// BlockLen is the length of a Block's Data.
func BlockLen(dims int) int { return Lanes * moments.Len(dims) }

// BlocksLen is the length of the Data of enough blocks for some parts.
func BlocksLen(dims, parts int) int { return (parts + Lanes - 1) / Lanes * BlockLen(dims) }

// AppendBlocks appends the blocks whose Data lie one after another in data.
func AppendBlocks(blocks []Block, origin []float64, unit float64, parts int, data []float32) []Block {
	for size := BlockLen(len(origin)); parts > 0; parts, data = parts-Lanes, data[size:] {
		blocks = append(blocks, Block{origin, unit, min(parts, Lanes), data[:size]})
	}
	return blocks
}

// UnitFor is the Unit of a block whose parts lie within extent of its Origin.
func UnitFor(extent float64) float64 { return extent / unitsPerExtent }

// UnitOf is the Unit for blocks of these parts.
func UnitOf(parts moments.List) float64 {
	extent := 0.0
	for i := range parts.Len() {
		part := parts.At(i)
		squared := part.Trace() + math.Sqrt(part.Kurt())
		for _, x := range part.Mean() {
			squared += x * x
		}
		extent = max(extent, squared)
	}
	return UnitFor(math.Sqrt(extent))
}

// Pack writes parts, which are measured from the blocks' Origin, to the Data of
// the blocks. It overwrites parts.
func Pack(blocks []Block, parts moments.List) {
	for i := range parts.Len() {
		part, block := parts.At(i), &blocks[i/Lanes]
		if block.Unit > 0 {
			part.Rescale(1 / block.Unit)
		}
		for f, value := range part.Values {
			block.Data[f*Lanes+i%Lanes] = float32(value)
		}
	}
}

// Unpack sets part to the moments of part i, measured from Origin.
func (b *Block) Unpack(i int, part moments.Moments) {
	for f := range part.Values {
		part.Values[f] = float64(b.Data[f*Lanes+i])
	}
	part.Rescale(b.Unit)
}
