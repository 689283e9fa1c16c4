package paged

import (
	"cmp"
	"context"
	"io"
	"math"
	"math/rand/v2"
	"slices"

	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/object"
)

// Scratch is room outside memory, such as a temporary file.
type Scratch interface {
	io.ReaderAt
	io.WriterAt
}

// A Builder writes a whole index at once, which is many times faster than a row at a time and gives a
// better one. Its memory does not grow with the rows: it halves them in its scratch room until they fit.
type Builder struct {
	index *Index
	piles []*pile // by tree

	scratch    Scratch
	mostWords  int     // in memory, for one pile
	chunkWords int     // that go to the scratch room at a time
	chunks     int64   // in the scratch room
	freeChunks []int64 // among those
}

// NewBuilder returns a builder for some empty pages.
func NewBuilder(pages Pages, scratch Scratch) *Builder {
	return &Builder{index: New(pages), scratch: scratch, mostWords: 2 << 20, chunkWords: 8 << 10}
}

// A pile is entries that wait to be grouped.
type pile struct {
	run            // those in memory
	chunks []int64 // of the others
	sample run     // the largest, and one of each chunk
}

func newPile(l layout) *pile { return &pile{run: run{layout: l}, sample: run{layout: l}} }

// Add adds the object of a row, and appends the row's place to another.
func (b *Builder) Add(place Place, row int64, o object.Object) (Place, error) {
	err := eachEntry(row, o, func(s sort, e entry) error {
		number, err := b.index.treeFor(s, func(int) bool { return false })
		if err != nil {
			return err
		}
		if number == len(b.piles) {
			b.piles = append(b.piles, newPile(b.index.trees[number].layout(0)))
		}
		place = place.with(number, e)
		return b.push(b.piles[number], e, b.mostWords/len(b.piles))
	})
	return place, err
}

// chunkOf is the words of as many whole entries as a chunk holds.
func (b *Builder) chunkOf(l layout) int { return b.chunkWords / l.words() * l.words() }

// push adds an entry to a pile, and moves a chunk of them out if there are more than room words in memory.
func (b *Builder) push(p *pile, e entry, room int) error {
	p.entries = append(p.entries, e...)
	if sizeAt := p.axes + sizeAxis; len(p.sample.entries) == 0 {
		p.sample.entries = slices.Clone(e)
	} else if largest := p.sample.at(0); p.high(e)[sizeAt] > p.high(largest)[sizeAt] {
		copy(largest, e)
	}
	size := b.chunkOf(p.layout)
	if len(p.entries) < max(room, size) {
		return nil
	}
	if len(b.freeChunks) == 0 {
		b.freeChunks = append(b.freeChunks, b.chunks)
		b.chunks++
	}
	chunk := b.freeChunks[len(b.freeChunks)-1]
	b.freeChunks = b.freeChunks[:len(b.freeChunks)-1]
	leaving := p.entries[len(p.entries)-size:]
	p.entries = p.entries[:len(p.entries)-size]
	p.chunks = append(p.chunks, chunk)
	p.sample.entries = append(p.sample.entries, e...)
	_, err := b.scratch.WriteAt(record.View[byte](leaving), chunk*int64(b.chunkWords)*record.WordBytes)
	return err
}

// pull brings a pile's last chunk back into memory.
func (b *Builder) pull(p *pile) error {
	chunk, from, size := p.chunks[len(p.chunks)-1], len(p.entries), b.chunkOf(p.layout)
	p.chunks = p.chunks[:len(p.chunks)-1]
	b.freeChunks = append(b.freeChunks, chunk)
	p.entries = slices.Grow(p.entries, size)[:from+size]
	_, err := b.scratch.ReadAt(record.View[byte](p.entries[from:]), chunk*int64(b.chunkWords)*record.WordBytes)
	return err
}

// Finish writes the pages.
func (b *Builder) Finish(ctx context.Context) error {
	for number, p := range b.piles {
		b.piles[number] = nil
		for p.level == 0 || len(p.chunks) > 0 || p.len() > 1 {
			above := newPile(p.above())
			if err := b.pack(ctx, p, above); err != nil {
				return err
			}
			p = above
		}
		b.index.trees[number].root = p.at(0).link()
	}
	b.index.shape = rand.Uint64()
	return b.index.writeHead()
}

// pack makes nodes of a pile, and adds their summaries to the one above.
func (b *Builder) pack(ctx context.Context, p, above *pile) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if axis, limit, ok := b.planHalves(p); ok {
		halves, err := b.halve(ctx, p, axis, limit)
		for i := 0; i < len(halves) && err == nil; i++ {
			err = b.pack(ctx, halves[i], above)
			halves[i] = nil
		}
		return err
	}
	for len(p.entries) > 0 || len(p.chunks) > 0 {
		for len(p.chunks) > 0 && len(p.entries) < 2*b.mostWords {
			if err := b.pull(p); err != nil {
				return err
			}
		}
		if err := b.packRun(&p.run, above); err != nil {
			return err
		}
		p.entries = nil
	}
	return nil
}

// planHalves returns where to cut a pile that is too large for memory: at some limit on one axis of its points.
func (b *Builder) planHalves(p *pile) (axis int, limit float64, ok bool) {
	if len(p.chunks)*b.chunkWords <= b.mostWords {
		return 0, 0, false
	}
	points := p.sample.points()
	first, axis := p.cut(points, 1)
	lowest, highest := points.Range(axis)
	limit, _ = points.Slice(first, len(points.Rows)).Range(axis)
	if axis == p.axes+sizeAxis { // the sample may have no other that is large
		limit = highest / 4
	}
	if limit == lowest {
		limit = math.Nextafter(limit, math.Inf(1))
	}
	return axis, limit, lowest < highest
}

// halve empties a pile into two: those under a limit on an axis, and the others.
func (b *Builder) halve(ctx context.Context, p *pile, axis int, limit float64) (halves [2]*pile, err error) {
	halves = [2]*pile{newPile(p.layout), newPile(p.layout)}
	var point []float64
	for {
		for e := range slices.Chunk(p.entries, p.words()) {
			half := halves[1]
			point = p.appendPoint(point[:0], e)
			if point[axis] < limit {
				half = halves[0]
			}
			if err := b.push(half, e, 0); err != nil {
				return halves, err
			}
		}
		p.entries = p.entries[:0]
		if len(p.chunks) == 0 {
			p.entries = nil
			return halves, nil
		}
		if err := cmp.Or(b.pull(p), ctx.Err()); err != nil {
			return halves, err
		}
	}
}

func (b *Builder) packRun(r *run, above *pile) error {
	fill := r.capacity() * 7 / 8 // so that the first changes split little
	var n node
	var page []byte
	var summary []float64
	return r.group(r.points(), r.capacity(), fill, func(rows []int32) error {
		n.take(r, rows)
		n.page = b.index.newPage()
		n.change()
		page = n.appendPage(page[:0])
		summary = n.appendSummary(summary[:0])
		return cmp.Or(b.index.pages.Write(n.page, page), b.push(above, summary, b.mostWords))
	})
}
