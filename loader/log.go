package loader

import (
	"math"
	"math/bits"
	"slices"

	"example.com/nearish/core/arena"
)

// A log holds rows that wait for their objects, in pages.
type log struct {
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

// A logger writes logs. They are most of a load's memory, and touching that
// memory is much of its time. So for as long as the values are short decimals,
// as a sensor's mostly are, it packs them into half the room, exactly.
type logger struct {
	width   int
	scale   float64 // 0 when not packing
	plains  arena.Arena[float64]
	packs   arena.Arena[int32]
	spare   [largestPage + 1][]page // by size
	written int                     // rows, in full pages
}

// chooseScale starts packing, if some power of ten suits these values.
func (g *logger) chooseScale(values []float64) {
	packed := make([]int32, len(values))
	for g.scale = 1; !pack(packed, values, g.scale); g.scale *= 10 {
		if g.scale == 1e9 {
			g.scale = 0
			return
		}
	}
}

func pack(packed []int32, values []float64, scale float64) (exact bool) {
	const rounder = 0x1.8p52 // adding it leaves a rounded number in the low bits
	for i, x := range values {
		if packed[i] = int32(math.Float64bits(x*scale + rounder)); float64(packed[i])/scale != x {
			return false
		}
	}
	return true
}

func (g *logger) add(l *log, owner uint8, values []float64) {
	if len(l.owners) == cap(l.owners) {
		g.turnPage(l)
	}
	at := len(l.owners) * len(values)
	if l.scale > 0 && !pack(l.packed[at:at+len(values)], values, l.scale) {
		g.scale, g.spare = 0, [largestPage + 1][]page{}
		g.turnPage(l)
		at = 0
	}
	if l.scale == 0 {
		copy(l.plain[at:], values)
	}
	l.owners = append(l.owners, owner)
}

// turnPage starts a page about as large as all before it.
func (g *logger) turnPage(l *log) {
	if len(l.owners) > 0 {
		l.full, l.rows, g.written = append(l.full, l.page), l.rows+len(l.owners), g.written+len(l.owners)
	}
	size := min(1<<bits.Len(uint(max(l.rows, smallestPage)-1)), largestPage)
	switch spare := g.spare[size]; {
	case len(spare) > 0:
		l.page, g.spare[size] = spare[len(spare)-1], spare[:len(spare)-1]
	case g.scale > 0:
		l.page = page{owners: make([]uint8, 0, size), packed: g.packs.Take(size * g.width), scale: g.scale}
	default:
		l.page = page{owners: make([]uint8, 0, size), plain: g.plains.Take(size * g.width)}
	}
}

// recycle empties a log, and keeps its pages for others.
func (g *logger) recycle(l *log) {
	for _, used := range l.pages() {
		if used.owners = used.owners[:0]; used.scale == g.scale {
			g.spare[cap(used.owners)] = append(g.spare[cap(used.owners)], used)
		}
	}
	*l = log{}
}

func (l *log) pages() []page { return append(l.full, l.page) }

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
