package record

import (
	"bytes"
	"math"

	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/shape"
	"example.com/nearish/core/internal/space"
)

// The body of shapes is a shape.List.
type shapes struct{}

// OfShapes returns an object that keeps some shapes.
func OfShapes(in space.Space, count int64, list shape.List) Record {
	r := NewIn(in, Header{Kind: Shapes, Items: uint32(list.Len()), Count: count})
	copy(r.Body(), list.Values)
	r.DescribeShapes()
	return r
}

// DescribeShapes works out all of an object of kind Shapes that follows from its body.
func (r Record) DescribeShapes() {
	h, list, whole := r.Header(), r.Shapes(), r.Moments()
	h.FromShapes, h.HasBoxes, h.Blur = true, false, 0
	low, high := r.Box()
	EmptyBox(low, high)
	for i := range list.Len() {
		h.Blur = max(h.Blur, list.At(i).Cover(low, high))
		h.HasBoxes = h.HasBoxes || list.At(i).Profile() == shape.Uniform
	}

	origin := list.At(0).Center()
	list.At(0).Moments(whole, origin)
	if list.Len() > 1 {
		one := moments.New(list.Dims)
		for i := 1; i < list.Len(); i++ {
			list.At(i).Moments(one, origin)
			whole.Merge(one)
		}
	}
	for k, x := range origin {
		whole.Mean()[k] += x
	}
	if h.Tag.Heights {
		var heights Heights
		heights.AddShapes(h.Tag, list)
		heights.store(r)
	}
}

// Shapes returns the shapes of an object of kind Shapes.
func (r Record) Shapes() shape.List { return shape.List{Dims: r.Axes(), Values: r.Body()} }

func (shapes) noun(h *Header) string {
	switch {
	case h.Count > 1:
		return "mixture"
	case h.HasBoxes:
		return "box"
	}
	return "gaussian"
}

func (shapes) itemWords(axes, items int, _ bool) int { return items * shape.Len(axes) }

func (shapes) mapped(r Record, to space.Space, m space.Map) (Record, error) {
	image := NewIn(to, Header{Kind: Shapes, Items: r.Header().Items, Count: r.Header().Count})
	for i := range r.Len() {
		if err := image.Shapes().At(i).SetMapped(r.Shapes().At(i), m); err != nil {
			return Record{}, err
		}
	}
	image.DescribeShapes()
	return image, nil
}

func (shapes) softness(r Record) float64 {
	least := math.Inf(1)
	for i := range r.Len() {
		least = min(least, r.Shapes().At(i).Trace())
	}
	return least
}

func (shapes) pourInto(r Record, sink Sink, weight float64) error {
	return sink.AddShapes(r.Shapes(), weight)
}

func (shapes) members(r Record) members { return membersOfShapes(r.Shapes()) }

// Holds reports whether setting s to an object would reuse work already done.
func (s *BlockSource) Holds(r Record) bool { return bytes.Equal(s.cut, r.Contents()) }

func (shapes) present(r Record, source *BlockSource) {
	if source.Holds(r) {
		return
	}
	source.origin = append(source.origin[:0], r.Shapes().At(0).Center()...)
	source.cells.Reset(r.Axes(), 0)
	for i := range r.Len() {
		r.cutShape(i, source)
	}
	source.setCells()
	source.cut = append(source.cut[:0], r.Contents()...)
}

// cutShape appends the cells of one of the shapes to those of a source.
func (r Record) cutShape(i int, source *BlockSource) {
	const fewestCells = 16
	s, cells := r.Shapes().At(i), max(shape.MostCells/r.Len(), fewestCells)
	s.AppendCells(&source.cells, source.origin, cells, s.Weight()/r.Moments().Weight())
}

func (shapes) sift(r Record, into *Sieve) {
	for i := range r.Len() {
		if s := r.Shapes().At(i); s.Trace() <= into.mesh {
			into.add(s.Weight()/r.Moments().Weight(), s.Trace(), s.Center())
		} else {
			r.cutShape(i, &into.Rest)
		}
	}
}
