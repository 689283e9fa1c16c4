package tabular

import (
	"fmt"
	"slices"
	"strings"

	"example.com/nearish/loader/internal/value"
)

// A row is one of the first rows of a file, as its layout is guessed from them.
type row struct {
	cells   []string
	looks   []value.Look
	comment bool
	broken  bool // its quotes are wrong
	line    int64
	offset  int
}

func newRow(cells []string, line int64) row {
	r := row{cells: cells, line: line}
	for _, cell := range cells[:min(len(cells), MaxColumns+1)] {
		r.looks = append(r.looks, value.LookOf([]byte(cell)))
	}
	return r
}

// span is the number of cells up to the last that is not empty.
func (r *row) span() int {
	n := len(r.cells)
	for n > 0 && r.cells[n-1] == "" {
		n--
	}
	return n
}

func (r *row) filled() (n int) {
	for _, cell := range r.cells {
		if cell != "" {
			n++
		}
	}
	return n
}

func (r *row) isBody() bool { return !r.comment && r.span() > 0 }

// mode is the commonest measure of the rows that are not blank or comments, the
// greatest if several are.
func mode(rows []row, measure func(*row) int) (most int) {
	counts := map[int]int{}
	for i := range rows {
		if rows[i].isBody() {
			n := measure(&rows[i])
			counts[n]++
			if counts[n] > counts[most] || counts[n] == counts[most] && n > most {
				most = n
			}
		}
	}
	return most
}

// A layout says which of a file's first rows is its header, and where its data starts.
type layout struct {
	header int // -1 if there is none
	data   int
}

// A surveyor tells rows of data from the rows above them.
type surveyor struct {
	rows         []row
	typed        []bool // whether each column mostly holds numbers or times
	filled, span int    // of a usual row
}

func newSurveyor(rows []row) *surveyor {
	body := slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return !r.isBody() })
	body = body[len(body)/2:]
	s := &surveyor{rows: rows, filled: mode(body, (*row).filled), span: mode(body, (*row).span)}
	var balance []int
	for _, r := range body {
		balance = append(balance, make([]int, max(0, len(r.looks)-len(balance)))...)
		for i, look := range r.looks {
			balance[i] += map[value.Look]int{value.Typed: 2, value.Word: -1}[look]
		}
	}
	for _, lead := range balance {
		s.typed = append(s.typed, lead > 0)
	}
	return s
}

// fit counts the numbers or times, and the words, that a row has in typed columns.
func (s *surveyor) fit(r *row) (typed, words int) {
	for i, look := range r.looks[:min(len(r.looks), len(s.typed))] {
		if s.typed[i] && look == value.Typed {
			typed++
		} else if s.typed[i] && look == value.Word {
			words++
		}
	}
	return typed, words
}

// isFull reports whether a row has enough cells to be a header, and not a title.
func (s *surveyor) isFull(r *row) bool {
	return r.filled() >= min(s.filled, max(2, (s.filled+1)/2)) && r.span() > 0
}

func (s *surveyor) firstData() int {
	hasTypes := slices.Contains(s.typed, true)
	named := false
	for i := range s.rows {
		r := &s.rows[i]
		if !r.isBody() {
			continue
		}
		switch typed, words := s.fit(r); {
		case named && (typed > 0 || words == 0 && !isUnits(r) && len(r.cells) >= s.span):
			return i
		case typed > 0 && words == 0 && (s.isFull(r) || len(r.cells) >= s.span && s.startsData(i+1)):
			return i
		case s.isFull(r) && r.span() >= s.span-1 && (typed == 0 && (words > 0 || !hasTypes)):
			named = true
		}
	}
	return len(s.rows)
}

// startsData reports whether no header comes before the next data, from a row on.
func (s *surveyor) startsData(from int) bool {
	for i := from; i < len(s.rows); i++ {
		if r := &s.rows[i]; r.isBody() && s.isFull(r) {
			_, words := s.fit(r)
			return words == 0
		}
	}
	return true
}

// findLayout guesses where the table starts. fits says whether a comment has the
// right number of names to be its header.
func (f *File) findLayout(rows []row, fits func(*row) bool) layout {
	first := slices.IndexFunc(rows, func(r row) bool { return r.isBody() })
	if first < 0 {
		return layout{-1, len(rows)}
	}
	s := newSurveyor(rows)
	l := layout{-1, s.firstData()}
	expected := slices.IndexFunc(rows[:min(l.data+1, len(rows))], func(r row) bool {
		return s.names(&r, f.reader.expect) && (!r.comment || fits(&r))
	})
	switch {
	case f.options.NoHeader:
		return layout{-1, first}
	case f.options.Header:
		l.header = first
		if first > 0 && rows[first-1].comment && first == l.data {
			l.header--
		}
	case expected >= 0:
		l.header = expected
	case l.data == len(rows): // nothing looks like data, and nothing may be lost
		l.header = max(first, slices.IndexFunc(rows, func(r row) bool { return r.isBody() && s.isFull(&r) }))
	default:
		l.header = s.headerAbove(l.data, fits)
	}
	if l.header >= 0 {
		l.data = s.dataBelow(l.header)
	}
	return l
}

// dataBelow returns the first row under a header that is not blank, a comment or units.
func (s *surveyor) dataBelow(header int) int {
	hasTypes := slices.Contains(s.typed, true)
	for i := header + 1; i < len(s.rows); i++ {
		r := &s.rows[i]
		if typed, _ := s.fit(r); r.isBody() && (typed > 0 || !isUnits(r) || !hasTypes) {
			return i
		}
	}
	return len(s.rows)
}

// names reports whether a row has every one of some names.
func (s *surveyor) names(r *row, names []string) bool {
	for _, name := range names {
		same := func(cell string) bool { return Fold(cell) == Fold(name) || Fold(withoutUnit(cell)) == Fold(name) }
		if !slices.ContainsFunc(r.cells, same) {
			return false
		}
	}
	return len(names) > 0 && s.isFull(r)
}

// headerAbove returns the last full row before the data that is not one of units.
// A comment counts only if there is no other.
func (s *surveyor) headerAbove(data int, fits func(*row) bool) int {
	for _, comment := range []bool{false, true} {
		header := -1
		for i := data - 1; i >= 0; i-- {
			if header >= 0 && !isUnits(&s.rows[header]) && (comment || !s.mayBeData(header)) {
				break
			}
			r := &s.rows[i]
			typed, _ := s.fit(r)
			candidate := r.comment == comment && s.isFull(r) && (!comment || fits(r) && typed == 0)
			if candidate && (header < 0 || r.span() >= s.span) {
				header = i
			} else if header >= 0 {
				break
			}
		}
		if header >= 0 {
			return header
		}
	}
	return -1
}

// mayBeData reports whether a row of words could be one of data, under the row above.
// Rows of two cells must repeat a value to count, as "Station,North" may be a preamble.
func (s *surveyor) mayBeData(at int) bool {
	r := &s.rows[at]
	if at == 0 || s.rows[at-1].filled() < r.span() || len(s.rows[at-1].cells) != len(r.cells) {
		return false
	}
	for i := range s.rows {
		for column, cell := range s.rows[i].cells[:min(r.span(), len(s.rows[i].cells))] {
			if cell != "" && cell == r.cells[column] && !slices.Equal(s.rows[i].cells, r.cells) {
				return true
			}
		}
	}
	return r.span() > 2
}

var units = strings.Fields(`
	- m mm cm km ft mi nmi in s ms us ns sec min mn h hr d dy mo yr deg degt degc degf rad c f k
	pa hpa kpa mbar mb bar psi ppm ppb g kg mg v mv a ma w kw hz khz db dbm lux l ml kt kts knots mph rpm psu
	percent utc gmt none unit units unitless count text string ts rn smp avg tot max std
	metre metres meter meters second seconds degree degrees celsius kelvin degrees_north degrees_east`)

// isUnits reports whether most of a row's cells are units.
func isUnits(r *row) bool {
	count := 0
	for _, cell := range r.cells {
		if cell != "" && isUnit(strings.ToLower(cell)) {
			count++
		}
	}
	return 2*count > r.filled()
}

// isUnit takes a known unit, one in brackets, a date's pattern, or a short word such as m/s.
func isUnit(cell string) bool {
	if slices.Contains(units, cell) || strings.ContainsAny(cell[:1], "([") || strings.Contains(cell, "yy") {
		return true
	}
	return len(cell) <= 12 && strings.ContainsAny(cell, "/%°µ^²³") && !strings.ContainsAny(cell, "([") &&
		value.LookOf([]byte(cell)) == value.Word
}

// adopt gives the file the columns of a layout, at least width of them, and
// reports its guesses.
func (f *File) adopt(l layout, rows []row, width int) error {
	var names []string
	above := l.data
	if l.header >= 0 {
		names, above = rows[l.header].cells, l.header
		if !f.options.Header {
			what := fmt.Sprintf("the header is %s %d", f.unit, rows[l.header].line)
			f.guess(what, "--skip-lines, --header, --no-header")
		}
		for _, r := range rows[l.header+1 : l.data] {
			if r.isBody() || r.comment && isUnits(&r) {
				f.guess(fmt.Sprintf("%s %d holds units", f.unit, r.line), "--no-header")
			}
		}
	} else if !f.options.NoHeader && l.data < len(rows) {
		f.guess("there is no header, so the columns are c1, c2, …", "--header")
	}
	if l.data < len(rows) && l.header < 0 && slices.ContainsFunc(rows[:above], func(r row) bool { return r.isBody() }) {
		f.guess(fmt.Sprintf("the table starts at %s %d", f.unit, rows[l.data].line), "--no-header")
	}
	if l.data < len(rows) {
		f.firstRow = rows[l.data].line
	}
	return f.addColumns(append(slices.Clone(names), make([]string, max(0, width-len(names)))...)...)
}

// named is the number of columns up to the last that has a name, or all if none has.
func (f *File) named() int {
	for i, c := range slices.Backward(f.columns) {
		if c.written != "" {
			return i + 1
		}
	}
	return len(f.columns)
}
