package record

import (
	"cmp"
	"errors"

	"example.com/nearish/core/internal/block"
	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/shape"
	"example.com/nearish/core/internal/space"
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
	// itemWords is the size of some items.
	itemWords(axes, items int, weighted bool) int
	// pourInto adds the object, with its weights multiplied by weight.
	pourInto(r Record, sink Sink, weight float64) error
	// mapped returns the object in another space.
	mapped(r Record, to space.Space, m space.Map) (Record, error)
	// softness is about the variance by which the object blurs a partner's parts.
	softness(r Record) float64
	// present makes source offer the object as blocks of parts.
	present(r Record, source *BlockSource)
	// sift gives each piece of the object to a sieve.
	sift(r Record, into *Sieve)
	// members returns what positions are drawn from.
	members(r Record) members
}

// A Sink takes what an object is made of. Each slice lasts only for the call.
type Sink interface {
	AddSample(weight float64, position []float64) error
	AddShapes(list shape.List, weight float64) error
	AddSummary(r Record, weight float64) error
}

// Noun is what to call the object, such as "point" or "cloud".
func (r Record) Noun() string { return kinds[r.Kind()].noun(r.Header()) }

// BodyWords is the size of the body of a record with this header.
func (h *Header) BodyWords() int {
	detail := (int(h.DetailBytes) + WordBytes - 1) / WordBytes
	return kinds[h.Kind].itemWords(int(h.Tag.Axes), int(h.Items), h.Weighted) + detail + int(h.LevelWords)
}

// PourInto gives sink all that the object is made of, with its weights multiplied by weight.
func (r Record) PourInto(sink Sink, weight float64) error {
	return kinds[r.Kind()].pourInto(r, sink, weight)
}

// Softness is about the variance by which the object blurs a partner's parts. A point has none.
func (r Record) Softness() float64 { return kinds[r.Kind()].softness(r) }

// In returns the object in a space that its own has met.
func (r Record) In(to space.Space) (Record, error) {
	m := r.Space().MapTo(to)
	if m == nil {
		return r, nil
	}
	return r.Mapped(to, m)
}

// Mapped returns the image of the object under a map into another space.
func (r Record) Mapped(to space.Space, m space.Map) (Record, error) {
	image, err := kinds[r.Kind()].mapped(r, to, m)
	if err == nil && !image.Plausible() {
		err = errors.New("the object is too large on the other's scales")
	}
	return image, err
}

// Meet returns two objects in the space in which they have their distance.
func Meet(a, b Record) (Record, Record, error) {
	if tag := a.Tag(); tag == b.Tag() && tag.Units != space.Scaled {
		return a, b, nil
	}
	common, err := space.Meet(a.Space(), b.Space())
	if err != nil {
		return a, b, err
	}
	a, errA := a.In(common)
	b, errB := b.In(common)
	return a, b, cmp.Or(errA, errB)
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

// setCells makes s the source of its cells, which are measured from its origin.
func (s *BlockSource) setCells() {
	if len(s.cells.Values) == 0 {
		s.blocks = s.blocks[:0]
		return
	}
	s.data = append(s.data[:0], make([]float32, block.Count(s.cells.Len())*block.Len(s.cells.Dims))...)
	s.blocks = block.Append(s.blocks[:0], s.origin, block.UnitOf(s.cells), s.cells.Len(), s.data)
	block.Pack(s.blocks, s.cells)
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
