package object

import (
	"example.com/nearish/core/internal/kd"
	"example.com/nearish/core/internal/kernel"
	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/parts"
	"example.com/nearish/core/internal/shape"
)

// A summary is what a Builder no longer holds as samples or shapes.
type summary struct {
	*parts.Summary
	low, high []float64
	blur      float64
}

var zeroOrigin [moments.MaxDims]float64

// summarise returns the summary, and starts one at origin if there is none.
func (b *Builder) summarise(origin []float64) *summary {
	if b.summary == nil {
		box := make([]float64, 2*len(origin))
		b.summary = &summary{Summary: parts.NewSummary(origin), low: box[:len(origin)], high: box[len(origin):]}
		emptyBox(b.summary.low, b.summary.high)
	}
	b.summary.Most = b.mostParts()
	return b.summary
}

// summarisePending returns the summary, with its box around the pending samples.
func (b *Builder) summarisePending() *summary {
	axes := int(b.axes)
	var origin []float64
	for k := 0; b.summary == nil && k < axes; k++ {
		origin = append(origin, parts.Middle(b.coords[k:], axes))
	}
	s := b.summarise(origin)
	for k := range axes {
		low, high := kd.Points{Dims: axes, Coords: b.coords}.Range(k)
		s.low[k], s.high[k] = min(s.low[k], low), max(s.high[k], high)
	}
	return s
}

func (s *summary) cover(low, high []float64) {
	for k := range s.low {
		s.low[k], s.high[k] = min(s.low[k], low[k]), max(s.high[k], high[k])
	}
}

func (b *Builder) summariseParts(o Object, weight float64) {
	pieces, origin := o.Parts()
	s := b.summarise(origin)
	s.cover(o.Box())
	s.blur = max(s.blur, o.Blur())
	s.AddParts(o.Moments(), zeroOrigin[:b.axes], weight, pieces, origin)
}

func (b *Builder) summariseShapes() {
	if len(b.shapes) == 0 {
		return
	}
	shapes := shape.List{Dims: int(b.axes), Values: b.shapes}
	s, whole := b.summarise(shapes.At(0).Center()), moments.New(shapes.Dims)
	var cells moments.List
	for i := range shapes.Len() {
		member := shapes.At(i)
		s.blur = max(s.blur, member.Cover(s.low, s.high))
		member.Moments(whole, s.Origin())
		cells.Reset(shapes.Dims, 0)
		member.AppendCells(&cells, s.Origin(), shape.MostCells, 1)
		s.AddParts(whole, s.Origin(), member.Weight(), cells, s.Origin())
	}
	b.shapes = b.shapes[:0]
}

// Parts returns a copy of the parts of an object of kind Parts. Their weights
// add up to 1, and their means are measured from origin.
func (o Object) Parts() (pieces moments.List, origin []float64) {
	pieces.Reset(o.axes(), o.Len())
	blocks := o.Blocks(nil)
	for i := range o.Len() {
		blocks[i/kernel.Lanes].Unpack(i%kernel.Lanes, pieces.At(i))
	}
	return pieces, blocks[0].Origin
}

// parts returns an object made of pieces, whose means are measured from origin
// and whose weights add up to 1. It overwrites the pieces.
func (h header) parts(whole moments.Moments, low, high, origin []float64, unit float64, pieces moments.List) Object {
	h.kind, h.items = Parts, uint32(pieces.Len())
	o := h.allocate()
	o.setSummary(whole, low, high)
	o.body()[0] = unit
	copy(o.body()[1:], origin)
	var room [2]kernel.Block
	kernel.Pack(o.Blocks(room[:0]), pieces)
	return o.seal()
}

func (o Object) setSummary(whole moments.Moments, low, high []float64) {
	copy(o.Moments().Values, whole.Values)
	ownLow, ownHigh := o.Box()
	copy(ownLow, low)
	copy(ownHigh, high)
}
