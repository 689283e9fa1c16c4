package tabular

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/xuri/excelize/v2"

	"example.com/nearish/loader/value"
)

// A sheet is one sheet of a workbook. Reading one is slow and its size is
// limited, so its rows are kept.
type sheet struct {
	file *File
	text strings.Builder
	ends []int // of each cell in text
	rows []sheetRow
}

type sheetRow struct{ number, firstCell, cells int }

func openSheet(f *File, o *opened) (source, error) {
	archive, err := o.seekable()
	if err != nil {
		return nil, err
	}
	if err := checkUnpackedSize(archive); err != nil {
		return nil, err
	}
	book, err := excelize.OpenReader(archive, excelize.Options{UnzipSizeLimit: MaxWorkbookBytes})
	if err != nil {
		return nil, fmt.Errorf("it is not a readable xlsx workbook: %w", err)
	}
	defer book.Close()
	f.unit = "row"
	names := book.GetSheetList()
	for _, name := range names {
		visible, _ := book.GetSheetVisible(name)
		if wanted := f.options.Sheet; wanted == "" && !visible || wanted != "" && !strings.EqualFold(name, wanted) {
			continue
		}
		s := &sheet{file: f}
		if err := s.read(book, name); err != nil {
			return nil, err
		}
		// A sheet of one column, before others, is a cover or notes.
		if isTable := slices.ContainsFunc(s.rows, func(r sheetRow) bool { return r.cells > 1 }); isTable || f.options.Sheet != "" || name == names[len(names)-1] {
			if len(names) > 1 && f.options.Sheet == "" {
				f.guess(fmt.Sprintf("of the sheets %s, the table is in %q", strings.Join(names, ", "), name), "--sheet")
			}
			return s, s.findTable()
		}
	}
	return nil, fmt.Errorf("choose one of its sheets with --sheet: %s", strings.Join(names, ", "))
}

func checkUnpackedSize(archive *io.SectionReader) error {
	contents, err := zip.NewReader(archive, archive.Size())
	if err != nil {
		return fmt.Errorf("it is not a readable xlsx workbook: %w", err)
	}
	left := uint64(MaxWorkbookBytes)
	for _, member := range contents.File {
		if member.UncompressedSize64 > left {
			return fmt.Errorf("unpacked, it is larger than %d MiB, which is the limit", MaxWorkbookBytes>>20)
		}
		left -= member.UncompressedSize64
	}
	if !slices.ContainsFunc(contents.File, func(member *zip.File) bool { return strings.HasPrefix(member.Name, "xl/") }) {
		return errors.New("it is a zip archive but not an xlsx workbook; unpack it, or save it as xlsx or CSV")
	}
	return nil
}

// read keeps the sheet's values. A date is a number with a format, so the rows are
// also read as they are shown, until every column has shown what it holds.
func (s *sheet) read(book *excelize.File, name string) error {
	raw, errRaw := book.Rows(name)
	shown, errShown := book.Rows(name)
	properties, errProperties := book.GetWorkbookProps()
	if err := errors.Join(errRaw, errShown, errProperties); err != nil {
		return err
	}
	defer raw.Close()
	defer shown.Close()
	dates := dateColumns{from1904: properties.Date1904 != nil && *properties.Date1904}
	for number, shownRows := 1, 0; raw.Next(); number++ {
		cells, err := raw.Columns(excelize.Options{RawCellValue: true})
		if err = cmp.Or(err, s.file.reader.ctx.Err()); err != nil {
			return err
		}
		if len(cells) > MaxColumns {
			return errManyColumns
		}
		if strings.TrimSpace(strings.Join(cells, "")) == "" || number <= s.file.options.SkipLines {
			continue
		}
		if early := len(s.rows) < sampleRows; early || dates.undecided(cells) {
			for ; shownRows < number; shownRows++ {
				shown.Next()
			}
			formatted, err := shown.Columns()
			if err != nil {
				return err
			}
			dates.learn(cells, formatted, !early)
		}
		s.rows = append(s.rows, sheetRow{number, len(s.ends), len(cells)})
		for i, cell := range cells {
			s.text.WriteString(dates.convert(i, strings.TrimSpace(cell)))
			s.ends = append(s.ends, s.text.Len())
		}
	}
	return raw.Error()
}

// dateColumns knows how each column showed its latest number.
type dateColumns struct {
	from1904 bool
	columns  [MaxColumns]struct{ decided, date, clock bool }
}

func (d *dateColumns) undecided(cells []string) bool {
	for i, cell := range cells {
		if cell != "" && !d.columns[i].decided {
			return true
		}
	}
	return false
}

var shownAsDate = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\d:\d|\d[-/.]\d\d?[-/.]\d+(\s|$)|\d[- ]\pL{3}|\pL{3}[- ]\d\d?(\D|$)|\d年`)
})

func (d *dateColumns) learn(cells, formatted []string, decide bool) {
	for i, cell := range cells[:min(len(cells), len(formatted))] {
		column := &d.columns[i]
		if column.decided = column.decided || decide && cell != ""; cell != "" {
			hasUnit := strings.HasPrefix(formatted[i], strings.Split(cell, ".")[0]+" ") // as in 12 kWh
			column.date = formatted[i] != cell && shownAsDate().MatchString(formatted[i]) && !hasUnit
			column.clock = strings.Contains(formatted[i], ":")
		}
	}
}

func (d *dateColumns) convert(column int, cell string) string {
	if !d.columns[column].date {
		return cell
	}
	days, err := strconv.ParseFloat(cell, 64)
	const lastDay = 2958466 // of the year 9999
	if err != nil || !(0 <= days && days < lastDay) {
		return cell
	}
	whole, milliseconds := math.Floor(days), math.Round((days-math.Floor(days))*86400e3)
	midnight, _ := excelize.ExcelDateToTime(whole, d.from1904) // fails only below 0
	t := midnight.Add(time.Duration(milliseconds) * time.Millisecond)
	switch {
	case days < 1:
		return t.Format("15:04:05.999")
	case milliseconds == 0 && !d.columns[column].clock:
		return t.Format(time.DateOnly)
	}
	return t.Format("2006-01-02T15:04:05.999")
}

func (s *sheet) cells(r sheetRow) []string {
	cells, from := make([]string, r.cells), 0
	if r.firstCell > 0 {
		from = s.ends[r.firstCell-1]
	}
	for i, to := range s.ends[r.firstCell:][:r.cells] {
		cells[i], from = s.text.String()[from:to], to
	}
	return cells
}

func (s *sheet) findTable() error {
	var rows []row
	for _, r := range s.rows[:min(len(s.rows), sampleRows)] {
		rows = append(rows, newRow(s.cells(r), int64(r.number)))
	}
	l, width := findLayout(rows, s.file.options, nil), 0
	s.rows = s.rows[l.data:]
	for _, r := range s.rows {
		width = max(width, r.cells)
	}
	return s.file.adopt(l, rows, width)
}

func (s *sheet) chunks(yield func(chunk) bool) error {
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
