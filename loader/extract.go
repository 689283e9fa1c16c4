package loader

import (
	"fmt"
	"slices"

	"example.com/nearish/loader/internal/tabular"
	"example.com/nearish/loader/internal/value"
)

// An extractor takes the ids and the numbers out of one file's batches.
type extractor struct {
	recipe       *recipe
	ids, numbers []tabular.Field
	bucket       *bucket // of the last id, if any
	timed        bool    // the last id is the time of a fix
}

func newExtractor(f *tabular.File, p *plan, r *recipe) (*extractor, error) {
	names := slices.Clone(p.idColumns)
	for _, n := range r.numbers {
		names = append(names, n.column)
	}
	fields, err := f.Fields(names)
	if fields == nil {
		return &extractor{recipe: new(recipe)}, err
	}
	for _, field := range fields[len(p.ID):] {
		if field.Column == nil {
			return nil, fmt.Errorf("%s is text, and can only be part of --id", tabular.FileColumn)
		}
	}
	ids := len(p.idColumns)
	if p.LatLon {
		fields[ids].Hemispheres, fields[ids+1].Hemispheres = "NS", "EW"
	}
	return &extractor{recipe: r, ids: fields[:ids], numbers: fields[ids:], bucket: p.bucket, timed: p.Time != ""}, nil
}

func (e *extractor) extract(s *samples) {
	size := len(e.numbers) * s.batch.Len()
	s.values = slices.Grow(s.values[:0], size)[:size]
	for i := range e.numbers {
		e.extractNumber(s, i)
	}
	if e.recipe.weighted || e.recipe.check != nil {
		e.checkRows(s)
	}
	if len(e.ids) > 0 {
		e.extractIDs(s)
	}
	s.compact(len(e.numbers))
}

// checkRows leaves out the rows that have no weight, or whose numbers are wrong together.
func (e *extractor) checkRows(s *samples) {
	width := len(e.numbers)
	for row := range s.batch.Len() {
		values := s.values[row*width:][:width]
		if e.recipe.weight(values) == 0 {
			s.skip(row, ZeroWeight, "")
		} else if e.recipe.check != nil && !s.leftOut[row] {
			if err := e.recipe.check(values); err != nil {
				s.skip(row, BadRow, err.Error())
			}
		}
	}
}

func (e *extractor) extractNumber(s *samples, i int) {
	b, width := s.batch, len(e.numbers)
	field, n := &e.numbers[i], &e.recipe.numbers[i]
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
	s.slow = field.Numbers(b, position, values, width, n.low, n.high, s.slow[:0])
	for _, row := range s.slow {
		switch _, status := field.Number(b.Cell(row, position)); status {
		case value.Absent:
			s.skip(row, n.missing, field.Column.Name)
		case value.Bad:
			refuse(row, "is not a number; check --decimal, or")
		default:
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
	asWritten := len(e.ids) == 1 && e.bucket == nil && positions[0] >= 0 &&
		e.ids[0].Kind != value.Times && e.ids[0].Missing == nil
	for row := range s.keys {
		if asWritten {
			// No spelling of missing has a digit at its end.
			if cell := b.Cell(row, positions[0]); len(cell.Bytes) > 0 && cell.Bytes[len(cell.Bytes)-1]-'0' <= 9 {
				if k := shortKey(cell.Bytes); k != 0 {
					s.keys[row] = k
					continue
				}
			}
		}
		if s.leftOut[row] {
			continue
		}
		from := len(s.ids)
		e.appendID(s, row, positions)
		s.keys[row], s.ids = keyOfEnd(s.ids, from)
	}
}

func (e *extractor) appendID(s *samples, row int, positions []int) {
	b, last := s.batch, len(e.ids)-1
	for i, position := range positions {
		if i > 0 {
			s.ids = append(s.ids, '/')
		}
		field, from := &e.ids[i], len(s.ids)
		isTime := i == last && e.timed
		status := value.OK
		switch {
		case field.Column == nil:
			s.ids = append(s.ids, b.File.Path...)
		case position < 0:
			status = value.Absent
		case i == last && e.bucket != nil:
			s.ids, status = e.bucket.appendStart(s.ids, field, b.Cell(row, position), &s.doubts.zones)
		case isTime:
			s.ids, status = appendFixTime(s.ids, field, b.Cell(row, position), &s.doubts.zones)
		default:
			s.ids, status = field.AppendText(s.ids, b.Cell(row, position))
			if status == value.Absent && field.GuessesMissing(b.Cell(row, position)) {
				s.doubts.addMarker(i, string(b.Cell(row, position).Bytes))
			}
		}
		switch {
		case status == value.Absent && isTime:
			s.skip(row, MissingTime, field.Column.Name)
		case status == value.Bad && isTime:
			s.leaveOut(row, skipOf(b.BadCell(row, position, "is not a time; check --date-order and --missing")))
		case status == value.Absent:
			s.skip(row, MissingID, field.Column.Name)
		case status == value.Bad:
			const problem = "is not a time; check --date-order (ymd reads 2022090106), say --type COLUMN=integer " +
				"for a count since 1970 or, for plain numbers, give --bucket a width without a unit"
			s.leaveOut(row, skipOf(b.BadCell(row, position, problem)))
		case last > 0:
			s.ids = escapeID(s.ids, from)
		}
	}
}
