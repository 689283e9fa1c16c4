package paged

import (
	"encoding/binary"
	"math"
	"math/rand/v2"

	"example.com/nearish/core/internal/bound"
	"example.com/nearish/core/internal/record"
)

// A page is 8-byte words. docs/storage.md has this layout too, and it must not change.
//
//	uint32   the number of entries
//	uint32   the level, which is 0 for a leaf
//	uint64   its version
//	         the entries, and zeros
//
// An entry of a leaf is a point, a bound.Packed and a row. That of another node is the low and the high
// corner of a box around points, the version of a page, a bound.Packed and that page. A point is an object's
// centre, then its size, and then its row as a float64. The size sets large objects apart, and the row many
// that are at one place.
const (
	sizeAxis, rowAxis, extraAxes = 0, 1, 2 // after those of the centre

	// usualWords is what fits in a page of SQLite's usual size.
	usualWords    = 504
	fewestEntries = 16
)

// A layout is that of the entries at one level of a tree.
type layout struct{ axes, level int }

func (l layout) pointWords() int { return l.axes + extraAxes }

func (l layout) words() int {
	if l.level == 0 {
		return l.pointWords() + 2
	}
	return 2*l.pointWords() + 3
}

func (l layout) capacity() int { return max(usualWords/l.words(), fewestEntries) }

func (l layout) above() layout { return layout{l.axes, l.level + 1} }

// An entry is a view of one.
type entry []float64

func (l layout) low(e entry) []float64 { return e[:l.pointWords()] }

func (l layout) high(e entry) []float64 { return e[min(l.level, 1)*l.pointWords():][:l.pointWords()] }

func (l layout) extent(e entry) bound.Extent { return e.packed().Unpack(l.high(e)[l.axes+sizeAxis]) }

func (e entry) packed() bound.Packed { return bound.Packed(math.Float64bits(e[len(e)-2])) }

// target is the entry's row or page.
func (e entry) target() int64 { return int64(math.Float64bits(e[len(e)-1])) }

// link is where an entry that is not in a leaf leads.
func (e entry) link() link { return link{e.target(), math.Float64bits(e[len(e)-3])} }

// A link is a page and, unless that is a leaf, its version: a random number that changes whenever it does.
type link struct {
	page    int64
	version uint64
}

// endEntry appends what follows a point or a box.
func endEntry(words []float64, extent bound.Packed, target int64) []float64 {
	return append(words, math.Float64frombits(uint64(extent)), math.Float64frombits(uint64(target)))
}

// A run is some entries of one layout.
type run struct {
	layout
	entries []float64
}

func (r *run) len() int { return len(r.entries) / r.words() }

func (r *run) at(i int) entry { return r.entries[i*r.words():][:r.words()] }

// remove puts the last entry in the place of another.
func (r *run) remove(i int) {
	copy(r.at(i), r.at(r.len()-1))
	r.entries = r.entries[:len(r.entries)-r.words()]
}

// A node is a run that has a page.
type node struct {
	run
	link
	changed bool
}

func (n *node) change() {
	n.changed = true
	if n.level > 0 {
		n.version = rand.Uint64() | 1
	}
}

// appendSummary appends the entry that stands for the node in its parent.
func (n *node) appendSummary(words []float64) []float64 {
	first, from := n.at(0), len(words)
	words = append(append(words, n.low(first)...), n.high(first)...)
	low, high := words[from:][:n.pointWords()], words[from+n.pointWords():]
	var extent bound.Packed
	for size, rest := len(first), n.entries; len(rest) > 0; rest = rest[size:] {
		e := entry(rest[:size])
		ownLow, ownHigh := n.low(e), n.high(e)
		for k := range low {
			if ownLow[k] < low[k] {
				low[k] = ownLow[k]
			}
			if ownHigh[k] > high[k] {
				high[k] = ownHigh[k]
			}
		}
		extent = extent.Cover(e.packed())
	}
	return endEntry(append(words, math.Float64frombits(n.version)), extent, n.page)
}

const headBytes = 16

// appendPage appends the node's page. It always has the same length, so it can be written over in place.
func (n *node) appendPage(data []byte) []byte {
	data = binary.LittleEndian.AppendUint32(data, uint32(n.len()))
	data = binary.LittleEndian.AppendUint32(data, uint32(n.level))
	data = binary.LittleEndian.AppendUint64(data, n.version)
	data = append(data, record.View[byte](n.entries)...)
	return append(data, make([]byte, (n.capacity()*n.words()-len(n.entries))*record.WordBytes)...)
}

// anyLevel is that of a root, which its parent cannot vouch for.
const anyLevel, mostLevels = -1, 64

// read fills the node from a page, which must be of a layout.
func (n *node) read(pages Pages, from link, want layout) error {

	data, err := pages.Read(from.page)
	if err != nil {
		return err
	}
	if len(data) < headBytes {
		return ErrDamaged
	}
	count, level := int(binary.LittleEndian.Uint32(data)), int(binary.LittleEndian.Uint32(data[4:]))
	if level < 0 || level > mostLevels || want.level != anyLevel && level != want.level {
		return ErrDamaged
	}
	n.layout = layout{want.axes, level}
	n.link = link{from.page, binary.LittleEndian.Uint64(data[8:])} // which is newer, if a walk has been overtaken
	n.changed = false
	if count < 1 || count > n.capacity() || len(data) != headBytes+n.capacity()*n.words()*record.WordBytes {
		return ErrDamaged
	}
	n.entries = append(n.entries[:0], make([]float64, count*n.words())...)
	copy(record.View[byte](n.entries), data[headBytes:])
	return nil
}
