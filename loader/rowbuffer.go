package loader

import (
	"math"
	"math/bits"
	"slices"

	"example.com/nearish/core/arena"
)

// A rowBuffer holds rows that wait for their objects, in pages.
type rowBuffer struct {
	page // being filled
	full []page
	rows int // in full
}

// A page has, for each row, its object in the block and its values.
type page struct {
	owners []uint8
	// One of these has room for as many rows as owners has.
	plain  []float64
	packed []int32 // each value times scale
	scale  float64
}

const smallestPage, largestPage = 32, 1024 // rows

// A pageStock gives row buffers their pages, and fills them. They are most of a load's
// memory, and touching that memory is much of its time. So for as long as the values are
// short decimals, as a sensor's mostly are, it packs them into half the room, exactly.
type pageStock struct {
	width int
	scale float64 // 0 when not packing
	// Allocating each page by itself makes a large load about 4% slower.
	plains  arena.Arena[float64]
	packs   arena.Arena[int32]
	spare   [largestPage + 1][]page // by size
	written int                     // rows, in full pages
}

// chooseScale starts packing, if some power of ten suits these values.
func (s *pageStock) chooseScale(values []float64) {
	packed := make([]int32, len(values))
	for scale := 1.0; scale <= 1e9; scale *= 10 {
		if pack(packed, values, scale) {
			s.scale = scale
			return
		}
	}
	s.scale = 0
}

// pack stores each value times scale as an integer, and reports whether dividing gives them all back.
func pack(packed []int32, values []float64, scale float64) (exact bool) {
	// From 2⁵² to 2⁵³ a float64 counts in steps of 1. So adding 1.5·2⁵² rounds a small
	// number to an integer, and leaves it in the low bits in two's complement.
	const rounder = 0x1.8p52
	for i, x := range values {
		n := int32(math.Float64bits(x*scale + rounder))
		packed[i] = n
		if float64(n)/scale != x {
			return false
		}
	}
	return true
}

func (s *pageStock) add(b *rowBuffer, owner uint8, values []float64) {
	if len(b.owners) == cap(b.owners) {
		s.turnPage(b)
	}
	at := len(b.owners) * len(values)
	if b.scale > 0 && !pack(b.packed[at:at+len(values)], values, b.scale) {
		s.scale = 0
		clear(s.spare[:])
		s.turnPage(b)
		at = 0
	}
	if b.scale == 0 {
		copy(b.plain[at:], values)
	}
	b.owners = append(b.owners, owner)
}

// turnPage starts a page about as large as all before it.
func (s *pageStock) turnPage(b *rowBuffer) {
	if len(b.owners) > 0 {
		b.full = append(b.full, b.page)
		b.rows += len(b.owners)
		s.written += len(b.owners)
	}
	size := min(1<<bits.Len(uint(max(b.rows, smallestPage)-1)), largestPage)
	spare := s.spare[size]
	switch {
	case len(spare) > 0:
		b.page = spare[len(spare)-1]
		s.spare[size] = spare[:len(spare)-1]
	case s.scale > 0:
		b.page = page{owners: make([]uint8, 0, size), packed: s.packs.Take(size * s.width), scale: s.scale}
	default:
		b.page = page{owners: make([]uint8, 0, size), plain: s.plains.Take(size * s.width)}
	}
}

// recycle empties a buffer, and keeps its pages for others.
func (s *pageStock) recycle(b *rowBuffer) {
	for _, used := range b.pages() {
		if used.scale == s.scale {
			used.owners = used.owners[:0]
			s.spare[cap(used.owners)] = append(s.spare[cap(used.owners)], used)
		}
	}
	*b = rowBuffer{}
}

func (b *rowBuffer) pages() []page { return append(b.full, b.page) }

// values returns the page's values, in room if they have to be unpacked.
func (p *page) values(width int, room *[]float64) []float64 {
	n := len(p.owners) * width
	if p.scale == 0 {
		return p.plain[:n]
	}
	values := slices.Grow((*room)[:0], n)[:n]
	for i, packed := range p.packed[:n] {
		values[i] = float64(packed) / p.scale
	}
	*room = values
	return values
}
