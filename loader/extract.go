package loader

import (
	"fmt"
	"slices"
	"sync"

	"example.com/nearish/core/object"
	"example.com/nearish/loader/tabular"
	"example.com/nearish/loader/value"
)

// samples is what a batch's rows add to their objects.
type samples struct {
	batch *tabular.Batch
	skips []Skip
	// By row of the batch. Those of a row that is left out mean nothing.
	leftOut []bool
	values  []float64 // one for each of the recipe's numbers
	keys    []key
	objects []object.Object // from Options.Object

	ids   []byte // the text of the keys that are not short
	rows  []int
	typed tabular.Rows // for the SQL expressions
}

var sampleBuffers = sync.Pool{New: func() any { return new(samples) }}

func newSamples(b *tabular.Batch) *samples {
	s := sampleBuffers.Get().(*samples)
	*s = samples{batch: b, leftOut: append(s.leftOut[:0], make([]bool, b.Len())...), values: s.values, ids: s.ids[:0], keys: s.keys[:0], rows: s.rows}
	return s
}

// skip leaves a row out for the first reason that is found.
func (s *samples) skip(row int, reason Reason, detail string) {
	s.leaveOut(row, Skip{Place: s.batch.Place(row), Reason: reason, Detail: detail})
}

func (s *samples) leaveOut(row int, why Skip) {
	if !s.leftOut[row] {
		s.leftOut[row], s.skips = true, append(s.skips, why)
	}
}

// An extractor takes the ids and the numbers out of one file's batches.
type extractor struct {
	recipe       *recipe
	ids, numbers []tabular.Field
	bucket       *bucket // of the last id, if any
}

func (l *load) newExtractor(f *tabular.File, r *recipe) (*extractor, error) {
	names := l.idColumns()
	for _, n := range r.numbers {
		names = append(names, n.column)
	}
	fields, err := f.Fields(names)
	if fields == nil {
		return &extractor{recipe: new(recipe)}, err
	}
	e := &extractor{recipe: r, ids: fields[:len(names)-len(r.numbers)], numbers: fields[len(names)-len(r.numbers):], bucket: l.bucket}
	for i, field := range fields {
		if field.Column == nil && (i >= len(e.ids) || l.bucket != nil && i == len(e.ids)-1) {
			return nil, fmt.Errorf("%s is text, and can only be part of --id", tabular.FileColumn)
		}
	}
	return e, nil
}

func (e *extractor) extract(s *samples) {
	width := len(e.numbers)
	s.values = slices.Grow(s.values[:0], width*s.batch.Len())[:width*s.batch.Len()]
	for i := range e.numbers {
		e.extractNumber(s, i)
	}
	for row := 0; (e.recipe.weighted || e.recipe.check != nil) && row < s.batch.Len(); row++ {
		if values := s.values[row*width:][:width]; e.recipe.weight(values) == 0 {
			s.skip(row, ZeroWeight, "")
		} else if e.recipe.check != nil && !s.leftOut[row] {
			if err := e.recipe.check(values); err != nil {
				s.leaveOut(row, skipOf(&tabular.BadRowError{Place: s.batch.Place(row), Problem: err.Error()}))
			}
		}
	}
	if len(e.ids) > 0 {
		e.extractIDs(s)
	}
}

func (e *extractor) extractNumber(s *samples, i int) {
	b, field, n, width := s.batch, &e.numbers[i], &e.recipe.numbers[i], len(e.numbers)
	position := field.Position(b)
	if position < 0 {
		for row := range b.Len() {
			s.skip(row, n.missing, field.Column.Name)
		}
		return
	}
	refuse := func(row int, problem string) {
		s.leaveOut(row, skipOf(b.BadCell(row, position, problem+" name it with --missing if it stands for no value")))
	}
	values := s.values[min(i, len(s.values)):]
	s.rows = b.ShortNumbers(position, field.Mark, values, width, s.rows[:0])
	for _, row := range s.rows {
		var status value.Status
		if values[row*width], status = field.Number(b.Cell(row, position)); status == value.Absent {
			s.skip(row, n.missing, field.Column.Name)
		} else if status == value.Bad {
			refuse(row, "is not a number; check --decimal, or")
		}
	}
	for row := range b.Len() {
		x := values[row*width]
		if values[row*width] = x * n.unit; field.Missing.HasNumber(x) {
			s.skip(row, n.missing, field.Column.Name)
		} else if x *= n.unit; x < n.low || x > n.high {
			refuse(row, "is not "+n.want+";")
		}
	}
}

func (e *extractor) extractIDs(s *samples) {
	b := s.batch
	positions := make([]int, len(e.ids))
	for i := range e.ids {
		positions[i] = e.ids[i].Position(b)
	}
	s.keys = slices.Grow(s.keys[:0], b.Len())[:b.Len()]
	asWritten := len(e.ids) == 1 && e.bucket == nil && positions[0] >= 0 && e.ids[0].Kind != value.Times && e.ids[0].Missing == nil
	for row := range s.keys {
		if asWritten {
			// No spelling of missing has a digit at its end.
			if cell := b.Cell(row, positions[0]); len(cell.Bytes) > 0 && cell.Bytes[len(cell.Bytes)-1]-'0' <= 9 {
				if s.keys[row] = shortKey(cell.Bytes); s.keys[row] != 0 {
					continue
				}
			}
		}
		from := len(s.ids)
		e.appendID(s, row, positions)
		if s.keys[row] = shortKey(s.ids[from:]); s.keys[row] == 0 {
			s.keys[row] = longKey(from, len(s.ids))
		}
	}
}

func (e *extractor) appendID(s *samples, row int, positions []int) {
	b, last := s.batch, len(e.ids)-1
	for i, position := range positions {
		if i > 0 {
			s.ids = append(s.ids, '/')
		}
		field, from, status := &e.ids[i], len(s.ids), value.Absent
		switch {
		case field.Column == nil:
			s.ids, status = append(s.ids, b.File.Path...), value.OK
		case position < 0:
		case i == last && e.bucket != nil:
			s.ids, status = e.bucket.appendStart(s.ids, field, b.Cell(row, position))
		default:
			s.ids, status = field.AppendText(s.ids, b.Cell(row, position))
		}
		switch {
		case status == value.Absent:
			s.skip(row, MissingID, field.Column.Name)
		case status == value.Bad:
			s.leaveOut(row, skipOf(b.BadCell(row, position, "is not a time; check --date-order or, for plain numbers, give --bucket a width without a unit")))
		case last > 0:
			s.ids = escapeID(s.ids, from)
		}
	}
}
