package record

import (
	"bytes"

	"gonum.org/v1/gonum/floats"

	"example.com/nearish/core/internal/block"
	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/shape"
	"example.com/nearish/core/internal/space"
)

// The body of shapes is a shape.List.
type shapes struct{}

// OfShapes returns an object that keeps some shapes.
func OfShapes(in space.Space, count int64, list shape.List) Record {
	r := New(&Header{Space: in, Kind: Shapes, Items: uint32(list.Len()), Count: count, FromShapes: true}, Fresh)
	copy(r.body(), list.Values)
	h := r.Header()
	low, high := r.Box()
	EmptyBox(low, high)
	origin, one := list.At(0).Center(), moments.New(list.Dims)
	for i := range list.Len() {
		s := list.At(i)
		s.Moments(one, origin)
		r.Moments().Merge(one)
		h.Blur = max(h.Blur, s.Cover(low, high))
		h.HasBoxes = h.HasBoxes || s.Profile() == shape.Uniform
	}
	floats.Add(r.Moments().Mean(), origin)
	return r
}

// Shapes returns the shapes of an object of kind Shapes.
func (r Record) Shapes() shape.List { return shape.List{Dims: r.Axes(), Values: r.body()} }

func (shapes) noun(h *Header) string {
	switch {
	case h.Count > 1:
		return "mixture"
	case h.HasBoxes:
		return "box"
	}
	return "gaussian"
}

func (shapes) bodyWords(axes, items int, _ bool) int { return items * shape.Len(axes) }

func (shapes) pourInto(r Record, sink Sink, weight float64) error {
	return sink.AddShapes(r.Shapes(), weight)
}

func (shapes) members(r Record) shape.List { return r.Shapes() }

// Holds reports whether setting s to an object would reuse work already done.
func (s *BlockSource) Holds(r Record) bool { return bytes.Equal(s.cut, r.Contents()) }

func (shapes) present(r Record, source *BlockSource) {
	const fewestCells = 16
	if source.Holds(r) {
		return
	}
	list, cells := r.Shapes(), &source.cells
	source.origin = append(source.origin[:0], list.At(0).Center()...)
	cells.Reset(list.Dims, 0)
	cellsEach := max(shape.MostCells/list.Len(), fewestCells)
	for i := range list.Len() {
		member := list.At(i)
		member.AppendCells(cells, source.origin, cellsEach, member.Weight()/r.Moments().Weight())
	}
	source.data = append(source.data[:0], make([]float32, block.Count(cells.Len())*block.Len(list.Dims))...)
	source.blocks = block.Append(source.blocks[:0], source.origin, block.UnitOf(*cells), cells.Len(), source.data)
	block.Pack(source.blocks, *cells)
	source.cut = append(source.cut[:0], r.Contents()...)
}
