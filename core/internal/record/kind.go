package record

import (
	"example.com/nearish/core/internal/block"
	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/shape"
)

// Kind says what a record keeps besides its moments.
type Kind uint8

// The kinds of object. Their values are stored. Each has its entry in kinds.
const (
	Samples Kind = 1 // every sample; a point is one sample
	Parts   Kind = 2 // the moments of a few parts
	Shapes  Kind = 3 // Gaussians, boxes and points
)

var kinds = [...]kind{Samples: samples{}, Parts: summary{}, Shapes: shapes{}}

// A kind is all that the rest of the maths needs of one Kind. With it, an object can be
// described, pooled, drawn from, indexed and compared with any other.
type kind interface {
	// noun is what to call the object.
	noun(h *Header) string
	bodyWords(axes, items int, weighted bool) int
	// pourInto adds the object, with its weights multiplied by weight.
	pourInto(r Record, sink Sink, weight float64) error
	// present makes source offer the object as blocks of parts.
	present(r Record, source *BlockSource)
	// members returns the shapes to draw from, or none to draw the samples themselves.
	members(r Record) shape.List
}

// A Sink takes what an object is made of. Each slice lasts only for the call.
type Sink interface {
	AddSample(weight float64, position []float64) error
	AddShapes(list shape.List, weight float64) error
	// AddParts takes a summary whose parts' weights add up to 1, with means measured from origin.
	AddParts(whole Record, weight float64, parts moments.List, origin []float64)
}

// Noun is what to call the object, such as "point" or "cloud".
func (r Record) Noun() string { return kinds[r.Kind()].noun(r.Header()) }

// BodyWords is the size of the body of a record with this header.
func (h *Header) BodyWords() int {
	return kinds[h.Kind].bodyWords(int(h.Space.Axes), int(h.Items), h.Weighted)
}

// PourInto gives sink all that the object is made of, with its weights multiplied by weight.
func (r Record) PourInto(sink Sink, weight float64) error {
	return kinds[r.Kind()].pourInto(r, sink, weight)
}

// A BlockSource presents any object as blocks of parts. It reuses its memory.
type BlockSource struct {
	blocks []block.Block
	// Samples pass through blocks[0] a block at a time, as parts without spread.
	samples Record
	origin  []float64
	data    []float32
	// Shapes are cut into cells, which serve again while a search keeps the object.
	cut   []byte // the contents of that object
	cells moments.List
}

// Set makes s the source of an object.
func (s *BlockSource) Set(r Record) {
	s.samples = Record{}
	kinds[r.Kind()].present(r, s)
}

// Len is the number of blocks.
func (s *BlockSource) Len() int {
	if s.samples.IsZero() {
		return len(s.blocks)
	}
	return block.Count(s.samples.Len())
}

// At returns block i, which lasts until the next call.
func (s *BlockSource) At(i int) *block.Block {
	if s.samples.IsZero() {
		return &s.blocks[i]
	}
	s.samples.packSamples(i*block.Size, &s.blocks[0])
	return &s.blocks[0]
}
