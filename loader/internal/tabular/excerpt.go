package tabular

import (
	"bytes"
	"encoding/binary"
	"slices"
	"unicode/utf8"

	"example.com/nearish/core/arena"
	"example.com/nearish/loader/internal/value"
)

// An Excerpt holds the first row of each group of a reader's rows, in the columns that are
// constant within every group. It drops a column as soon as that varies.
type Excerpt struct {
	reader *Reader
	wanted func(*File, *Column) bool

	strands  []*strand
	strandOf map[*Column]*strand // nil for a column that is not wanted
	rows     arena.List          // by group; each is an excerptRow
	row      excerptRow          // scratch space
	groups   int
	repeats  bool // some group has had a second row
	starts   []fileStart

	table *Table // once it is decided
}

// A fileStart is the first group whose first row is in some file.
type fileStart struct {
	file  *File
	group int
}

// A strand is one column of an excerpt.
type strand struct {
	number  int
	columns map[*File]*Column
	first   *Column
	dropped bool
	// varied is the groups in which the column varies. It is nil unless it is kept all the same.
	varied     map[int32]bool
	unreadable error // why a cell is not text
}

// An excerptRow has a cell for each strand that had started: its length and form, and then its bytes.
type excerptRow []byte

const formBits = 2

func (r excerptRow) with(c value.Cell) excerptRow {
	return append(binary.AppendUvarint(r, uint64(len(c.Bytes))<<formBits|uint64(c.Form)), c.Bytes...)
}

// next returns the first cell, which is empty if there is none.
func (r excerptRow) next() (c value.Cell, rest excerptRow) {
	head, size := binary.Uvarint(r)
	end := size + int(head>>formBits)
	return value.Cell{Form: value.Form(head & (1<<formBits - 1)), Bytes: r[size:end]}, r[end:]
}

// NewExcerpt returns an empty excerpt of the wanted columns. Those that have a Target stay
// although they vary, and are missing in the groups where they do.
func (r *Reader) NewExcerpt(wanted func(*File, *Column) bool) *Excerpt {
	return &Excerpt{reader: r, wanted: wanted, strandOf: map[*Column]*strand{}}
}

// Add adds some rows of a batch, each to its group. Groups are numbered as they first come.
func (e *Excerpt) Add(b *Batch, rows, groups []int32) {
	if len(rows) == 0 {
		return
	}
	if len(e.starts) == 0 || e.starts[len(e.starts)-1].file != b.File {
		e.starts = append(e.starts, fileStart{b.File, e.groups})
	}
	e.meet(b)
	positions := e.positionsIn(b)
	for i, group := range groups {
		if int(group) == e.groups {
			e.keep(b, int(rows[i]), positions)
			continue
		}
		e.repeats = true
		if len(positions) > 0 && !e.compare(b, int(rows[i]), group, positions) {
			positions = e.positionsIn(b)
		}
	}
}

// meet finds or starts the strands of the columns that are new.
func (e *Excerpt) meet(b *Batch) {
	var fresh []*Column
	for _, c := range b.Columns {
		if _, met := e.strandOf[c]; !met {
			e.strandOf[c] = nil
			fresh = append(fresh, c)
		}
	}
	fresh = slices.DeleteFunc(fresh, func(c *Column) bool { return !e.wanted(b.File, c) })
	if len(fresh) == 0 {
		return
	}
	free := slices.DeleteFunc(slices.Clone(e.strands), func(s *strand) bool { return s.columns[b.File] != nil })
	var known []*Column
	for _, s := range free {
		known = append(known, s.first)
	}
	for i, at := range match(known, fresh) {
		c := fresh[i]
		if at >= 0 {
			e.strandOf[c] = free[at]
		} else {
			e.strandOf[c] = e.startStrand(c)
		}
		e.strandOf[c].columns[b.File] = c
	}
}

func (e *Excerpt) startStrand(c *Column) *strand {
	s := &strand{number: len(e.strands), columns: map[*File]*Column{}, first: c}
	if e.reader.targetOf(c) != nil {
		s.varied = map[int32]bool{}
	}
	e.strands = append(e.strands, s)
	return s
}

// positionsIn returns the position in a batch of each strand, up to the last that is not dropped.
// It is −1 for one that is dropped, or is not there.
func (e *Excerpt) positionsIn(b *Batch) []int {
	live := len(e.strands)
	for live > 0 && e.strands[live-1].dropped {
		live--
	}
	positions := slices.Repeat([]int{-1}, live)
	for position, c := range b.Columns {
		if s := e.strandOf[c]; s != nil && !s.dropped {
			positions[s.number] = position
		}
	}
	return positions
}

func cellAt(b *Batch, row, position int) value.Cell {
	if position < 0 {
		return value.Cell{}
	}
	return b.Cell(row, position)
}

// keep starts a group.
func (e *Excerpt) keep(b *Batch, row int, positions []int) {
	e.row = e.row[:0]
	for _, position := range positions {
		e.row = e.row.with(cellAt(b, row, position))
	}
	e.rows.Append(e.row)
	e.groups++
	if !slices.ContainsFunc(e.row, func(c byte) bool { return c >= utf8.RuneSelf }) {
		return
	}
	for number, position := range positions {
		s, cell := e.strands[number], cellAt(b, row, position)
		if s.unreadable == nil && cell.Form != value.Binary && !utf8.Valid(cell.Bytes) {
			s.unreadable = b.BadCell(row, position, "")
		}
	}
}

// compare sets a row beside the first of its group, and reports whether that has dropped no strand.
func (e *Excerpt) compare(b *Batch, row int, group int32, positions []int) (allStay bool) {
	allStay = true
	var first value.Cell
	rest := excerptRow(e.rows.At(int(group)))
	for number, position := range positions {
		first, rest = rest.next()
		switch s := e.strands[number]; {
		case s.dropped || sameCell(first, cellAt(b, row, position)):
		case s.varied != nil:
			s.varied[group] = true
		default:
			s.dropped = true
			allStay = false
		}
	}
	return allStay
}

func sameCell(a, b value.Cell) bool {
	if a.Form == b.Form || len(a.Bytes) == 0 || len(b.Bytes) == 0 {
		return bytes.Equal(a.Bytes, b.Bytes)
	}
	return bytes.Equal(a.Text(), b.Text())
}
