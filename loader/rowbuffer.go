package loader

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"example.com/nearish/core/arena"
)

// A rowBuffer holds the rows that wait for the objects of one block, in pages.
type rowBuffer struct {
	page    // being filled
	full    []page
	rows    int        // in full
	objects arena.List // of each row, if they come from Options.Object
}

// A page has, for each row, its object in the block and its values.
type page struct {
	owners []uint8
	// One of these has room for as many rows as owners has.
	plain  []float64
	packed packed
}

const smallestPage, largestPage = 32, 1024 // rows

// A pageStock gives row buffers their pages, and fills them.
type pageStock struct {
	width int
	scale float64 // of the rows that are being added
	// Allocating each page by itself makes a large load about 4% slower.
	plains  arena.Arena[float64]
	packs   arena.Arena[int32]
	spare   [largestPage + 1][]page // by size
	written int                     // rows, in full pages
}

// add adds some of the rows of s, from one on. numbers are those of their objects.
func (p *pageStock) add(b *rowBuffer, numbers []int32, s *samples, from int) {
	if s.packed.scale != p.scale {
		p.scale = s.packed.scale
		clear(p.spare[:])
	}
	if s.objects != nil {
		for _, encoded := range s.objects[from:][:len(numbers)] {
			b.objects.Append(encoded)
		}
	}
	for len(numbers) > 0 {
		if len(b.owners) == cap(b.owners) || b.packed.scale != p.scale {
			p.turnPage(b)
		}
		at := len(b.owners)
		rows := min(len(numbers), cap(b.owners)-at)
		b.owners = b.owners[:at+rows]
		owners := b.owners[at:]
		for i, number := range numbers[:len(owners)] {
			owners[i] = uint8(number) % blockObjects
		}
		if p.scale > 0 {
			copy(b.packed.values[at*p.width:], s.packed.values[from*p.width:][:rows*p.width])
		} else {
			copy(b.plain[at*p.width:], s.values[from*p.width:][:rows*p.width])
		}
		numbers = numbers[rows:]
		from += rows
	}
}

// turnPage starts a page about as large as all before it.
func (p *pageStock) turnPage(b *rowBuffer) {
	if len(b.owners) > 0 {
		b.full = append(b.full, b.page)
		b.rows += len(b.owners)
		p.written += len(b.owners)
	}
	size := min(1<<bits.Len(uint(max(b.rows, smallestPage)-1)), largestPage)
	spare := p.spare[size]
	switch {
	case len(spare) > 0:
		b.page = spare[len(spare)-1]
		p.spare[size] = spare[:len(spare)-1]
	case p.scale > 0:
		b.page = page{owners: make([]uint8, 0, size), packed: packed{p.packs.Take(size * p.width), p.scale}}
	default:
		b.page = page{owners: make([]uint8, 0, size), plain: p.plains.Take(size * p.width)}
	}
}

// recycle empties a buffer, and keeps its pages for others.
func (p *pageStock) recycle(b *rowBuffer) {
	for _, used := range append(b.full, b.page) {
		if used.packed.scale == p.scale {
			used.owners = used.owners[:0]
			p.spare[cap(used.owners)] = append(p.spare[cap(used.owners)], used)
		}
	}
	*b = rowBuffer{}
}

// touch reads the start of a row of the last page, and returns something of no meaning.
func (b *rowBuffer) touch(row, width int) (sum uint64) {
	if row >= len(b.owners) {
		return 0
	}
	sum = uint64(b.owners[row])
	if row*width < len(b.packed.values) {
		sum += uint64(b.packed.values[row*width])
	}
	if row*width < len(b.plain) {
		sum += uint64(b.plain[row*width])
	}
	if b.objects.Bytes() > 0 {
		sum += uint64(b.objects.At(b.rows + row)[0])
	}
	return sum
}

// ownRows is the rows of one object, copied out of a buffer.
type ownRows struct {
	values []float64
	places []int // of each in the buffer
}

// set takes the rows of one of a buffer's objects. Each has width values.
func (r *ownRows) set(b *rowBuffer, owner uint8, width int) {
	r.values = r.values[:0]
	r.places = r.places[:0]
	before := 0
	for i := range b.full {
		r.take(&b.full[i], owner, width, before)
		before += len(b.full[i].owners)
	}
	r.take(&b.page, owner, width, before)
}

func (r *ownRows) take(p *page, owner uint8, width, before int) {
	from := len(r.places)
	r.places = appendPlaces(r.places, p.owners, owner)
	rows, at := r.places[from:], len(r.values)
	r.values = slices.Grow(r.values, len(rows)*width)[:at+len(rows)*width]
	for k := range min(width, len(r.values)-at) {
		values, scale := r.values[at+k:], p.packed.scale
		if scale == 0 {
			for i, row := range rows {
				values[i*width] = p.plain[row*width+k]
			}
			continue
		}
		for i, row := range rows {
			values[i*width] = float64(p.packed.values[row*width+k]) / scale
		}
	}
	for i := range rows {
		rows[i] += before
	}
}

// appendPlaces appends the places of one owner among those of a page. It tests eight at once:
// a byte under 0x80 leaves the top bit of 0x80 set, when taken from it, only if it is 0.
func appendPlaces(places []int, owners []uint8, owner uint8) []int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	from, wanted := len(places), ones*uint64(owner)
	for at := 0; at < len(owners); at += 8 {
		others := binary.LittleEndian.Uint64(owners[at:at+8]) ^ wanted
		for same := (highs - others) & highs; same != 0; same &= same - 1 {
			places = append(places, at+bits.TrailingZeros64(same)/8)
		}
	}
	for len(places) > from && places[len(places)-1] >= len(owners) { // from the page's spare room
		places = places[:len(places)-1]
	}
	return places
}
