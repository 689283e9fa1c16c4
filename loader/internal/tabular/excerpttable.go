package tabular

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sort"

	"example.com/nearish/core/parallel"
	"example.com/nearish/loader/internal/value"
)

// Table decides the types of an excerpt's columns. Nothing can be added afterwards.
func (e *Excerpt) Table() (*Table, error) {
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
	const groupsPerTask = 1 << 14
	newWorker := func() parallel.Worker[parallel.Span, map[*Column]*value.Profile] {
		return func(_ context.Context, groups parallel.Span) (map[*Column]*value.Profile, error) {
			return e.profilesOf(groups), nil
		}
	}
	totals := map[*Column]*value.Profile{}
	for profiles, err := range parallel.Ordered(e.reader.ctx, parallel.Spans(e.groups, groupsPerTask), newWorker) {
		if err != nil {
			return err
		}
		for c, profile := range profiles {
			if totals[c] == nil {
				c.rank = e.strandOf[c].number
				totals[c] = new(value.Profile)
			}
			totals[c].Merge(profile)
		}
	}
	e.reader.adopt(totals)
	return nil
}

func (e *Excerpt) profilesOf(groups parallel.Span) map[*Column]*value.Profile {
	all := map[*Column]*value.Profile{}
	for groups.From < groups.To {
		file, end := e.fileOf(groups.From)
		columns, profiles := make([]*Column, len(e.strands)), make([]value.Profile, len(e.strands))
		for number, s := range e.strands {
			if c := s.columns[file]; c != nil && !s.dropped {
				columns[number] = c
				all[c] = &profiles[number]
			}
		}
		for ; groups.From < min(end, groups.To); groups.From++ {
			var cell value.Cell
			rest := excerptRow(e.rows.At(groups.From))
			for number := 0; len(rest) > 0; number++ {
				cell, rest = rest.next()
				if c := columns[number]; c != nil {
					profiles[number].Add(cell, c.stated.Missing)
				}
			}
		}
	}
	return all
}

// fileOf returns the file of a group's first row, and the end of that file's groups.
func (e *Excerpt) fileOf(group int) (file *File, end int) {
	next := sort.Search(len(e.starts), func(i int) bool { return e.starts[i].group > group })
	if next == len(e.starts) {
		return e.starts[next-1].file, e.groups
	}
	return e.starts[next-1].file, e.starts[next].group
}

// checkReadable returns an error if a column cannot be read. Where rows are pooled it is only
// left out, since the table is then not expected to hold the files' rows.
func (e *Excerpt) checkReadable(s *strand) error {
	problem := s.unreadable
	for _, start := range e.starts {
		if f, c := start.file, s.columns[start.file]; c != nil && !s.dropped {
			_, err := f.storedField(c)
			problem = cmp.Or(problem, f.fail(err))
		}
	}
	if problem == nil || s.dropped {
		return nil
	}
	if !e.repeats || s.varied != nil {
		return problem
	}
	s.dropped = true
	e.starts[0].file.guess(fmt.Sprintf("column %q is left out: %v", s.first.Name, problem), "")
	return nil
}

// Fill sets the values of some groups for the columns of the Table. Those of groups[i] start at
// values[i*stride]. It is safe for concurrent use.
func (e *Excerpt) Fill(values []any, stride int, groups []int32) {
	if len(e.table.Names) == 0 {
		return
	}
	// The groups may be in any order. In loops as short as these, their cache misses overlap.
	cells, rests := make([]value.Cell, len(groups)), make([]excerptRow, len(groups))
	for i, group := range groups {
		rests[i] = e.rows.At(int(group))
	}
	for i := range groups {
		cells[i], rests[i] = rests[i].next()
	}
	var file *File
	var columnOf []int
	for i, group := range groups {
		if own, _ := e.fileOf(int(group)); own != file {
			file, columnOf = own, e.columnsIn(own)
		}
		fields := e.table.fields[file]
		for number, column := range columnOf {
			if varied := e.strands[number].varied; column >= 0 && (varied == nil || !varied[group]) {
				values[i*stride+column], _ = fields[column].Typed(cells[i]) // which checkReadable has seen to
			}
			cells[i], rests[i] = rests[i].next()
		}
	}
}

// columnsIn returns the column of the Table that each strand has for a file, or −1.
func (e *Excerpt) columnsIn(f *File) []int {
	columnOf := slices.Repeat([]int{-1}, len(e.strands))
	for column, field := range e.table.fields[f] {
		if field.Column != nil {
			columnOf[e.strandOf[field.Column].number] = column
		}
	}
	return columnOf
}
