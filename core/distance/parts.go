package distance

import (
	"bytes"
	"math"
	"slices"

	"example.com/nearish/core/internal/kernel"
	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/parts"
	"example.com/nearish/core/internal/shape"
	"example.com/nearish/core/object"
)

// singlePrecisionRange is the squared ratio of distance to spread up to which
// single precision still resolves the spread.
const singlePrecisionRange = 1e6

func (p *Pair) sumParts(s float64) float64 {
	precise := p.precise || p.gap.Centers > singlePrecisionRange*p.gap.Trace
	sum := 0.0
	for i := range p.blocks[0].count {
		a := p.blocks[0].block(i)
		for j := range p.blocks[1].count {
			if b := p.blocks[1].block(j); precise {
				sum += kernel.PartsPrecise(a, b, s)
			} else {
				sum += kernel.Parts(a, b, s)
			}
		}
		if i&0xff == 0xff && p.cancelled() {
			break
		}
	}
	return sum
}

func (p *Pair) setBlocks() {
	if p.blocks[0].holds(p.b) || p.blocks[1].holds(p.a) {
		p.blocks[0], p.blocks[1] = p.blocks[1], p.blocks[0]
	}
	p.blocks[0].set(p.a)
	p.blocks[1].set(p.b)
}

// A blockSource presents any object as blocks of parts.
type blockSource struct {
	object object.Object
	count  int
	blocks []kernel.Block
	// Samples pass through these a block at a time, as parts without spread.
	current kernel.Block
	origin  []float64
	data    []float32
	// Shapes are cut into cells, which serve again while a search keeps the object.
	cut      []byte // the object's encoding
	cells    moments.List
	cellData []float32
}

func (s *blockSource) holds(o object.Object) bool { return bytes.Equal(s.cut, o.Bytes()) }

func (s *blockSource) set(o object.Object) {
	switch s.object = o; {
	case o.Kind() == object.Samples:
		s.setSamples(o)
		return
	case o.Kind() == object.Parts:
		s.blocks, s.cut = o.Blocks(s.blocks[:0]), s.cut[:0]
	case !s.holds(o):
		s.cutShapes(o)
	}
	s.count = len(s.blocks)
}

func (s *blockSource) cutShapes(o object.Object) {
	const fewestCells = 16
	shapes := o.Shapes()
	origin := slices.Clone(shapes.At(0).Center())
	s.cells.Reset(shapes.Dims, 0)
	for i := range shapes.Len() {
		member := shapes.At(i)
		member.AppendCells(&s.cells, origin, max(shape.MostCells/shapes.Len(), fewestCells), member.Weight()/o.Moments().Weight())
	}
	s.cellData = append(s.cellData[:0], make([]float32, kernel.BlocksLen(shapes.Dims, s.cells.Len()))...)
	s.blocks = kernel.AppendBlocks(s.blocks[:0], origin, kernel.UnitOf(s.cells), s.cells.Len(), s.cellData)
	kernel.Pack(s.blocks, s.cells)
	s.cut = append(s.cut[:0], o.Bytes()...)
}

func (s *blockSource) setSamples(o object.Object) {
	s.count = (o.Len() + kernel.Lanes - 1) / kernel.Lanes
	axes := o.Space().Axes
	if len(s.origin) != axes {
		s.origin, s.data = make([]float64, axes), make([]float32, kernel.BlockLen(axes))
	}
	run := o.Run(0, 1)
	for k := range s.origin {
		s.origin[k] = parts.Middle(run.Coords[k*run.Stride:][:run.Stride], 1)
	}
	s.current = kernel.Block{Origin: s.origin, Data: s.data}
}

func (s *blockSource) block(i int) *kernel.Block {
	if s.object.Kind() != object.Samples {
		return &s.blocks[i]
	}
	s.packSamples(i * kernel.Lanes)
	return &s.current
}

func (s *blockSource) packSamples(from int) {
	b, run := &s.current, s.object.Run(from, kernel.Lanes)
	b.Parts = len(run.Weights)
	extent := 0.0
	for k, origin := range b.Origin {
		axis := run.Coords[k*run.Stride:][:b.Parts]
		extent = max(extent, math.Abs(slices.Min(axis)-origin), math.Abs(slices.Max(axis)-origin))
	}
	b.Unit = kernel.UnitFor(extent)
	clear(b.Data[:(1+len(b.Origin))*kernel.Lanes])
	total := s.object.Moments().Weight()
	for i := range b.Parts {
		b.Data[i] = float32(s.object.SampleWeight(from+i) / total)
		if b.Unit > 0 {
			for k, origin := range b.Origin {
				b.Data[(1+k)*kernel.Lanes+i] = float32((run.Coords[k*run.Stride+i] - origin) / b.Unit)
			}
		}
	}
}
