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
	ends []uint32 // of each cell in text, with its form in the top bits
	rows []sheetRow

	unsaved         string    // the first cell whose formula has no result
	errors, elapsed bool      // whether it has cells of these sorts
	forms           []formSet // of each column
}

type formSet [value.Number + 1]bool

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
	tried := map[string]bool{}
	for _, entry := range book.sheets {
		if !entry.isWanted(f.options.Sheet) || tried[entry.part] {
			continue
		}
		tried[entry.part] = true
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
	if s.unsaved != "" {
		return nil, fmt.Errorf("the formula in cell %s has no saved result; "+
			"open the workbook in a spreadsheet program and save it", s.unsaved)
	}
	if s.errors {
		f.guess("cells that hold an error, such as #DIV/0!, are missing", "")
	}
	if s.elapsed {
		f.guess("elapsed times, such as 36:00:00, are numbers of seconds", "")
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

func (s *sheet) add(number int, cells []sheetCell) error {
	if number <= s.file.options.SkipLines || len(cells) == 0 {
		return nil
	}
	s.rows = append(s.rows, sheetRow{number, len(s.ends), len(cells)})
	for column, cell := range cells {
		// A shared string or a far column can make a sheet much larger than its file.
		if s.text.Len()+len(cell.text)+4*len(s.ends) >= MaxWorkbookBytes {
			return errLargeWorkbook
		}
		s.text.WriteString(cell.text)
		s.ends = append(s.ends, uint32(s.text.Len())|uint32(cell.form)<<formShift)
		s.errors = s.errors || cell.remark == errorCell
		s.elapsed = s.elapsed || cell.remark == elapsedCell
		if cell.remark == unsavedCell && s.unsaved == "" {
			s.unsaved = cellName(column, number)
		}
	}
	return s.file.reader.ctx.Err()
}

// cell returns the cell at a place in ends.
func (s *sheet) cell(at int) (string, value.Form) {
	const offset = 1<<formShift - 1
	from := uint32(0)
	if at > 0 {
		from = s.ends[at-1] & offset
	}
	return s.text.String()[from : s.ends[at]&offset], value.Form(s.ends[at] >> formShift)
}

func (s *sheet) cells(r sheetRow) []string {
	cells := make([]string, r.cells)
	for i := range cells {
		cells[i], _ = s.cell(r.firstCell + i)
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
	for _, r := range s.rows {
		s.forms = append(s.forms, make([]formSet, max(0, r.cells-len(s.forms)))...)
		for column := range r.cells {
			_, form := s.cell(r.firstCell + column)
			s.forms[column][form] = true
		}
	}
	return s.file.adopt(l, rows, len(s.forms))
}

// ofText is the form of all the text in a column. Among numeric cells, text is a number that was stored amiss.
func (f formSet) ofText() value.Form {
	if f[value.String] && !f[value.Number] {
		return value.String
	}
	return value.Plain
}

func (s *sheet) addRow(b *Batch, r sheetRow) {
	for column := range r.cells {
		text, form := s.cell(r.firstCell + column)
		if form != value.Number {
			form = s.forms[column].ofText()
		}
		b.cells = append(b.cells, b.addText(text, form))
	}
	b.cells = append(b.cells, make([]span, len(b.Columns)-r.cells)...)
	b.lines = append(b.lines, int32(r.number))
}

func (s *sheet) chunks(_ *pass, yield func(chunk) bool) error {
	for rows := range slices.Chunk(s.rows, 1+batchCells/max(1, len(s.file.columns))) {
		more := yield(func() (*Batch, error) {
			b := s.file.newBatch(0)
			b.Columns = s.file.columns
			for _, r := range rows {
				s.addRow(b, r)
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
