package tabular

import (
	"fmt"
	"slices"
	"strings"

	"example.com/nearish/loader/internal/value"
)

// A sheet is one sheet of a workbook. Reading one is slow and its size is
// limited, so its rows are kept.
type sheet struct {
	file *File
	text strings.Builder
	ends []uint32 // of each cell in text
	rows []sheetRow
}

type sheetRow struct{ number, firstCell, cells int }

func openSheet(f *File, o *opened) (source, error) {
	contents, err := o.seekable()
	if err != nil {
		return nil, err
	}
	book, err := openWorkbook(contents)
	if err != nil {
		return nil, fmt.Errorf("it is not a readable xlsx workbook: %w", err)
	}
	f.unit = "row"
	var names []string
	for _, entry := range book.sheets {
		names = append(names, entry.Name)
	}
	s, chosen := &sheet{file: f}, ""
	for _, entry := range book.sheets {
		if !entry.isWanted(f.options.Sheet) {
			continue
		}
		next := &sheet{file: f}
		if err := book.rows(entry, next.add); err != nil {
			return nil, err
		}
		// A sheet of one column is a cover or notes, if there is a wider one.
		isTable := slices.ContainsFunc(next.rows, func(r sheetRow) bool { return r.cells > 1 })
		if isTable || len(s.rows) == 0 {
			s, chosen = next, entry.Name
		}
		if isTable {
			break
		}
	}
	if chosen == "" {
		return nil, fmt.Errorf("choose one of its sheets with --sheet: %s", strings.Join(names, ", "))
	}
	if len(names) > 1 && f.options.Sheet == "" {
		f.guess(fmt.Sprintf("of the sheets %s, the table is in %q", strings.Join(names, ", "), chosen), "--sheet")
	}
	return s, s.findTable()
}

// isWanted reports whether the sheet has the name or, if that is "", is not hidden.
func (e sheetEntry) isWanted(name string) bool {
	if name == "" {
		return !strings.Contains(strings.ToLower(e.State), "hidden")
	}
	return strings.EqualFold(e.Name, name)
}

func (s *sheet) add(number int, cells []string) error {
	if number > s.file.options.SkipLines && slices.ContainsFunc(cells, func(cell string) bool { return cell != "" }) {
		s.rows = append(s.rows, sheetRow{number, len(s.ends), len(cells)})
		for _, cell := range cells {
			s.text.WriteString(cell)
			s.ends = append(s.ends, uint32(s.text.Len()))
		}
	}
	// A shared string or a far column can make a sheet much larger than its file.
	if s.text.Len()+4*len(s.ends) > MaxWorkbookBytes {
		return errLargeWorkbook
	}
	return s.file.reader.ctx.Err()
}

func (s *sheet) cells(r sheetRow) []string {
	cells, from := make([]string, r.cells), uint32(0)
	if r.firstCell > 0 {
		from = s.ends[r.firstCell-1]
	}
	for i, to := range s.ends[r.firstCell:][:r.cells] {
		cells[i] = s.text.String()[from:to]
		from = to
	}
	return cells
}

func (s *sheet) findTable() error {
	var rows []row
	for _, r := range s.rows[:min(len(s.rows), sampleRows)] {
		rows = append(rows, newRow(s.cells(r), int64(r.number)))
	}
	l := s.file.findLayout(rows, nil)
	s.rows = s.rows[l.data:]
	width := 0
	for _, r := range s.rows {
		width = max(width, r.cells)
	}
	return s.file.adopt(l, rows, width)
}

func (s *sheet) chunks(_ *pass, yield func(chunk) bool) error {
	for rows := range slices.Chunk(s.rows, 1+batchCells/max(1, len(s.file.columns))) {
		more := yield(func() (*Batch, error) {
			b := s.file.newBatch(0)
			b.Columns = s.file.columns
			for _, r := range rows {
				for _, cell := range append(s.cells(r), make([]string, len(b.Columns)-r.cells)...) {
					b.cells = append(b.cells, b.addText(cell, value.Plain))
				}
				b.lines = append(b.lines, int32(r.number))
			}
			if rows[len(rows)-1] == s.rows[len(s.rows)-1] {
				b.dropTotal()
			}
			return b, nil
		})
		if !more {
			break
		}
	}
	return nil
}
