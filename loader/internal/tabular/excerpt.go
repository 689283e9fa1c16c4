package tabular

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"sort"
	"unicode/utf8"

	"example.com/nearish/core/arena"
	"example.com/nearish/core/parallel"
	"example.com/nearish/loader/internal/value"
)

// An Excerpt holds the first row of each group of a reader's rows, in the columns that are
// constant within every group. It drops a column as soon as that varies.
type Excerpt struct {
	reader *Reader
	wanted func(*File, *Column) bool

	groups   int
	repeats  bool // some group has had a second row
	starts   []fileStart
	strands  []*strand
	strandOf map[*Column]*strand // nil for a column that is not wanted
	cell     []byte              // scratch space

	table *Table
}

// A fileStart is the first group whose first row is in some file.
type fileStart struct {
	file  *File
	group int
}

// A strand is one column of an excerpt.
type strand struct {
	columns    map[*File]*Column
	first      *Column
	cells      arena.List // by group: its form and then its bytes, or nothing if it is missing
	length     int
	dropped    bool
	unreadable error // why a cell is not text
	// varied is the groups in which the column varies. It is nil unless it is kept all the same.
	varied map[int32]bool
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
	for _, s := range e.strands {
		if !s.dropped {
			e.follow(s, b, rows, groups)
		}
	}
	before := e.groups
	e.groups = max(e.groups, int(slices.Max(groups))+1)
	e.repeats = e.repeats || e.groups-before < len(rows)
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
	s := &strand{columns: map[*File]*Column{}, first: c, length: e.groups}
	if e.reader.targetOf(c) != nil {
		s.varied = map[int32]bool{}
	}
	for range e.groups {
		s.cells.Append(nil)
	}
	e.strands = append(e.strands, s)
	return s
}

// follow keeps the cells of new groups, and compares the others with those that it has.
func (e *Excerpt) follow(s *strand, b *Batch, rows, groups []int32) {
	position := slices.Index(b.Columns, s.columns[b.File])
	var cell value.Cell
	for i, group := range groups {
		if position >= 0 {
			cell = b.Cell(int(rows[i]), position)
		}
		switch {
		case int(group) == s.length:
			e.cell = append(append(e.cell[:0], byte(cell.Form)), cell.Bytes...)
			s.cells.Append(e.cell)
			s.length++
			if s.unreadable == nil && cell.Form != value.Binary && !utf8.Valid(cell.Bytes) {
				s.unreadable = b.BadCell(int(rows[i]), position, "")
			}
		case sameCell(cell, s.at(int(group))):
		case s.varied != nil:
			s.varied[group] = true
		default:
			s.dropped = true
			s.cells = arena.List{}
			return
		}
	}
}

func (s *strand) at(group int) value.Cell {
	stored := s.cells.At(group)
	if len(stored) == 0 {
		return value.Cell{}
	}
	return value.Cell{Form: value.Form(stored[0]), Bytes: stored[1:]}
}

func sameCell(a, b value.Cell) bool {
	if a.Form == b.Form || len(a.Bytes) == 0 || len(b.Bytes) == 0 {
		return bytes.Equal(a.Bytes, b.Bytes)
	}
	return bytes.Equal(a.Text(), b.Text())
}

// Table decides the types of the columns. Nothing can be added afterwards.
func (e *Excerpt) Table() (*Table, error) {
	e.strands = slices.DeleteFunc(e.strands, func(s *strand) bool { return s.dropped })
	if !e.reader.surveyed {
		if err := e.profile(); err != nil {
			return nil, err
		}
	}
	for _, s := range e.strands {
		if err := e.checkReadable(s); err != nil {
			return nil, err
		}
	}
	var err error
	e.table, err = e.reader.tableOf(func(c *Column) bool { return e.strandOf[c] != nil && !e.strandOf[c].dropped })
	return e.table, err
}

// profile finds what a survey would, since every other row repeats one of these.
func (e *Excerpt) profile() error {
	profiles := make([]map[*Column]*value.Profile, len(e.strands))
	err := parallel.Each(e.reader.ctx, len(e.strands), 1, func() func(int) error {
		return func(i int) error {
			profiles[i] = e.profilesOf(e.strands[i])
			return nil
		}
	})
	totals := map[*Column]*value.Profile{}
	for rank, some := range profiles {
		for c, profile := range some {
			c.rank = rank
			totals[c] = profile
		}
	}
	e.reader.adopt(totals)
	return err
}

func (e *Excerpt) profilesOf(s *strand) map[*Column]*value.Profile {
	profiles := map[*Column]*value.Profile{}
	for i, start := range e.starts {
		c, end := s.columns[start.file], e.groups
		if i+1 < len(e.starts) {
			end = e.starts[i+1].group
		}
		if c == nil {
			continue
		}
		profile := new(value.Profile)
		for group := start.group; group < end; group++ {
			profile.Add(s.at(group), c.stated.Missing)
		}
		profiles[c] = profile
	}
	return profiles
}

// checkReadable returns an error if a column cannot be read. Where rows are pooled it is only
// left out, since the table is then not expected to hold the files' rows.
func (e *Excerpt) checkReadable(s *strand) error {
	problem := s.unreadable
	for f, c := range s.columns {
		_, err := f.decide(c, e.reader.targetOf(c))
		problem = cmp.Or(problem, f.fail(cmp.Or(c.checkName(), err)))
	}
	if problem == nil || !e.repeats || s.varied != nil {
		return problem
	}
	s.dropped = true
	e.starts[0].file.guess(fmt.Sprintf("column %q is left out: %v", s.first.Name, problem), "")
	return nil
}

// Fill sets the values of some groups for the columns of the Table. Those of groups[i] start at
// values[i*stride]. It is safe for concurrent use.
func (e *Excerpt) Fill(values []any, stride int, groups []int32) {
	fields := make([][]Field, len(groups))
	for i, group := range groups {
		next := sort.Search(len(e.starts), func(i int) bool { return e.starts[i].group > int(group) })
		fields[i] = e.table.fields[e.starts[next-1].file]
	}
	cells := make([]value.Cell, len(groups))
	for column := range e.table.Names {
		// The groups may be in any order. In a loop as short as this, their cache misses overlap.
		var s *strand
		var of *Column
		for i, group := range groups {
			cells[i] = value.Cell{}
			if column < len(fields[i]) && fields[i][column].Column != of {
				of = fields[i][column].Column
				s = e.strandOf[of]
			}
			if column < len(fields[i]) && s != nil && (s.varied == nil || !s.varied[group]) {
				cells[i] = s.at(int(group))
			}
		}
		for i, cell := range cells {
			if len(cell.Bytes) > 0 {
				values[i*stride+column], _ = fields[i][column].Typed(cell) // which checkReadable has seen to
			}
		}
	}
}
