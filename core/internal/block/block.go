// Package block lays out the moments of parts in single precision, for vector
// instructions and for storage alike.
package block

import (
	"math"
	"slices"

	"example.com/nearish/core/internal/moments"
)

// Size is the most parts in a Block. Stored objects fix it, so a kernel takes a block
// in as many steps as its vector width calls for.
const Size = 16

// unitsPerExtent places a block's numbers where float32 has room for the fourth
// powers of both its farthest stray and a core 10¹⁵ times smaller.
const unitsPerExtent = 1 << 20

// Block is up to Size parts. Value f of the moments of part i is Data[f*Size+i], with
// lengths measured from Origin in Units. Unused places are zero.
type Block struct {
	Origin []float64
	Unit   float64
	Parts  int
	Data   []float32
}

// Len is the length of a Block's Data.
func Len(dims int) int { return Size * moments.Len(dims) }

// Count is the number of blocks that some parts need.
func Count(parts int) int { return (parts + Size - 1) / Size }

// Append appends the blocks whose Data lie one after another in data.
func Append(blocks []Block, origin []float64, unit float64, parts int, data []float32) []Block {
	size := Len(len(origin))
	for i := range Count(parts) {
		blocks = slices.Grow(blocks, 1)[:len(blocks)+1]
		b := &blocks[len(blocks)-1] // is filled in place, as copying a fresh one would stall
		b.Origin, b.Unit, b.Parts, b.Data = origin, unit, min(parts-i*Size, Size), data[i*size:][:size]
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
		part, block := parts.At(i), &blocks[i/Size]
		if block.Unit > 0 {
			part.Rescale(1 / block.Unit)
		}
		block.Put(i%Size, part)
	}
}

// Weight is that of all the parts.
func (b *Block) Weight() float64 {
	var sum float32
	for _, weight := range b.Data[:b.Parts] {
		sum += weight
	}
	return float64(sum)
}

// Center sets into to the mean of part i, in the space's own coordinates.
func (b *Block) Center(i int, into []float64) {
	for k, origin := range b.Origin {
		into[k] = origin + float64(b.Data[(1+k)*Size+i])*b.Unit
	}
}

// Trace is that of the covariance of part i.
func (b *Block) Trace(i int) (trace float64) {
	for k := range b.Origin {
		trace += float64(b.Data[(len(b.Origin)+moments.Triangle(k+1))*Size+i])
	}
	return trace * b.Unit * b.Unit
}

// Put sets part i to some moments, which are measured from Origin in Units.
func (b *Block) Put(i int, part moments.Moments) {
	for f, value := range part.Values {
		b.Data[f*Size+i] = float32(value)
	}
}

// Unpack sets part to the moments of part i, measured from Origin.
func (b *Block) Unpack(i int, part moments.Moments) {
	for f := range part.Values {
		part.Values[f] = float64(b.Data[f*Size+i])
	}
	part.Rescale(b.Unit)
}
