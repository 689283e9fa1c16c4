package tabular

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/nearish/loader/internal/value"
)

// sampleRows is how many rows, beside comments and blank lines, the layout is guessed from.
const sampleRows = 120

// noSeparator makes a file one column.
const noSeparator = 0x1f

// The separators that are tried, the likeliest last.
var separators = []struct {
	separator byte
	name      string
}{
	{' ', "runs of spaces"},
	{noSeparator, ""},
	{',', "commas"},
	{'|', "bars"},
	{';', "semicolons"},
	{'\t', "tabs"},
}

// sniffDelimited guesses the layout of delimited text from its start, which
// whole says is all of it.
func sniffDelimited(f *File, sample []byte, whole bool) (source, error) {
	if start := sample[:min(len(sample), 512)]; bytes.Count(start, []byte{0}) > len(start)/8 {
		return nil, errors.New("it is not text in UTF-8; " +
			"if it is UTF-16 without a byte-order mark, say --encoding utf-16le")
	}
	d := &delimited{file: f, firstLine: 1}
	d.dialect = dialect{separator: f.options.separator(), lineEnd: lineEndOf(sample)}
	if !whole {
		sample = sample[:lastLineEnd(sample)+1]
	}
	sample = d.skipPreamble(sample)
	switch f.options.Comment {
	case "":
		d.guessComment(sample)
	case "none":
	default:
		d.comment = f.options.Comment
	}
	if d.separator == 0 {
		d.guessSeparator(sample)
	}
	rows := d.rows(sample, sampleRows)
	fields := mode(rows, func(r *row) int { return len(r.cells) })
	fits := func(header *row) bool { return header.span() == fields || d.dateAndTime(rows, header, fields) > 0 }
	l := f.findLayout(rows, fits)
	if !whole && (l.data == len(rows) || !slices.ContainsFunc(rows[l.data:], func(r row) bool { return r.isBody() })) {
		return nil, errSampleTooShort
	}

	data := rows[l.data:]
	width := mode(data, func(r *row) int { return len(r.cells) })
	if l.header >= 0 {
		header := &rows[l.header]
		d.joinAt = d.dateAndTime(data, header, width)
		width = len(header.cells)
		for _, r := range rows[l.header:l.data] {
			if r.isBody() {
				d.header = append(d.header, r.cells[:r.span()])
			}
		}
	}
	if err := f.adopt(l, rows, width); err != nil {
		return nil, err
	}
	d.guessPadding(data)
	d.findUsualStarts()
	if len(data) == 0 {
		d.start += int64(len(sample))
	} else {
		d.start += int64(data[0].offset)
		d.firstLine = data[0].line
	}
	return d, nil
}

func lineEndOf(sample []byte) byte {
	if bytes.Count(sample, []byte("\r")) > 2*bytes.Count(sample, []byte("\n")) {
		return '\r'
	}
	return '\n'
}

// skipPreamble leaves out the lines that the options say to, and Excel's "sep=;".
func (d *delimited) skipPreamble(sample []byte) []byte {
	c := d.newCutter(slices.Clone(sample), nil)
	for c.more() && int(c.line) < d.file.options.SkipLines {
		c.restOfLine()
	}
	if c.more() && c.isComment("sep=") {
		if line := bytes.TrimSpace(c.restOfLine()); len(line) > len("sep=") {
			d.separator = cmp.Or(d.separator, line[len("sep=")])
		}
	}
	d.start = int64(min(c.at, len(sample)))
	d.firstLine = 1 + int64(c.line)
	return sample[d.start:]
}

// guessComment takes a marker for that of comments if the file starts with it,
// and does not go on so to its end.
func (d *delimited) guessComment(sample []byte) {
	lines := bytes.FieldsFunc(sample, func(r rune) bool { return r == '\n' || r == '\r' })
	for _, marker := range []string{"#", "%", "//"} {
		marked := func(line []byte) bool { return bytes.HasPrefix(bytes.TrimLeft(line, " \t"), []byte(marker)) }
		opening := slices.IndexFunc(lines, func(line []byte) bool { return !marked(line) })
		if len(lines) == 0 || opening == 0 || isNumberSign(lines[0], marker) {
			continue
		}
		later := 0
		for _, line := range lines[max(opening, 0):] {
			if marked(line) {
				later++
			}
		}
		lastLine := lines[len(lines)-1]
		endsInDigit := value.LookOf(lastLine[len(lastLine)-1:]) == value.Typed
		if opening < 0 && !endsInDigit || opening > 0 && 2*later <= len(lines)-opening {
			d.comment = marker
			d.file.guess("lines that start with "+marker+" are comments", "--comment")
			return
		}
	}
}

// isNumberSign reports whether a line starts with a column that is called # or %.
func isNumberSign(line []byte, marker string) bool {
	rest := bytes.TrimPrefix(line, []byte(marker))
	return len(rest) > 1 && bytes.ContainsAny(rest[:1], ",;|") && len(bytes.Trim(rest, ",;| ")) > 0
}

// rows cuts the start of a sample. A comment is cut too, as it may be the header.
func (d *delimited) rows(sample []byte, most int) (rows []row) {
	const mostComments = 100 // of a long run, the last are kept
	c := d.newCutter(slices.Clone(sample), nil)
	comments := 0
	var fields []span
	for body := 0; c.more() && body < most; {
		line := d.firstLine + int64(c.line)
		offset := c.at
		source := c
		comment := c.isComment(d.comment)
		if comment {
			source = d.newCutter(slices.Clone(bytes.TrimLeft(c.restOfLine(), " \t"+d.comment)), nil)
		}
		fields = source.record(fields[:0])
		var cells []string
		for _, field := range fields[:min(len(fields), MaxColumns+1)] {
			cells = append(cells, string(source.text[field.from:field.to]))
		}
		r := newRow(cells, line)
		r.comment, r.offset = comment, offset
		if r.isBody() {
			body++
			comments = 0
		} else {
			comments++
		}
		if comments > 2*mostComments {
			rows = slices.Delete(rows, len(rows)-2*mostComments, len(rows)-mostComments)
			comments = mostComments + 1
		}
		rows = append(rows, r)
	}
	return rows
}

// guessSeparator picks the separator that gives rows of one width, and cells that
// are numbers or times.
func (d *delimited) guessSeparator(sample []byte) {
	const judgedRows, beyondDoubt = 40, 3.5 // of at most 3.7
	best, most := 0, -1.0
	for i, candidate := range slices.Backward(separators) {
		if most > beyondDoubt && (candidate.separator == ' ' || candidate.separator == noSeparator) {
			break
		}
		d.separator = candidate.separator
		if d.separator != noSeparator && d.separator != ' ' && bytes.IndexByte(sample, d.separator) < 0 {
			continue
		}
		if score := d.score(d.rows(sample, judgedRows)) + 1e-3*float64(i); score > most {
			best, most = i, score
		}
	}
	d.separator = separators[best].separator
	if d.separator == noSeparator {
		d.file.guess("there is one column", "--separator")
	} else {
		d.file.guess("fields are separated by "+separators[best].name, "--separator")
	}
}

func (d *delimited) score(rows []row) float64 {
	rows = slices.DeleteFunc(rows, func(r row) bool { return !r.isBody() })
	width := mode(rows, func(r *row) int { return len(r.cells) })
	if len(rows) == 0 || width == 1 && d.separator != noSeparator {
		return -1
	}
	var regular, typed, clean, cells float64
	for _, r := range rows {
		if len(r.cells) == width {
			regular++
		} else if len(r.cells) > 1 {
			regular += 0.5
		}
		for i, look := range r.looks {
			cells++
			if look != value.Word {
				typed++
			}
			if look != value.Word || !strings.ContainsAny(r.cells[i], ",;\t|") {
				clean++
			}
		}
	}
	score := 2*regular/float64(len(rows)) + typed/cells/2 + clean/cells
	if len(rows[0].cells) == width {
		score += 0.2
	}
	if d.separator == noSeparator { // it is always regular
		score += 2 * (clean/cells - 1)
	}
	return score
}

// dateAndTime returns the field, counting from 1, that holds a date whose time
// follows after a space, if the header has one name for both. Otherwise it is 0.
func (d *delimited) dateAndTime(rows []row, header *row, fields int) int {
	if d.separator != ' ' || len(header.cells) != fields-1 {
		return 0
	}
	for _, r := range rows {
		for i := 1; r.isBody() && len(r.cells) == fields && i < fields; i++ {
			if !strings.Contains(r.cells[i], ":") || r.looks[i-1] != value.Typed {
				continue
			}
			if value.LookOf([]byte(r.cells[i-1]+" "+r.cells[i])) == value.Typed {
				return i
			}
		}
	}
	return 0
}

// guessPadding allows short rows if the file has several.
func (d *delimited) guessPadding(data []row) {
	named, short := d.file.named(), 0
	for _, r := range data[:max(0, len(data)-1)] {
		if r.isBody() && len(r.cells) < named && len(r.cells) > 1 && !strings.HasPrefix(r.cells[0], "#") {
			short++
		}
	}
	if d.file.options.PadRows {
		return
	}
	d.required = named
	if short >= 2 && d.separator != ' ' {
		d.required = 2
		d.file.guess(fmt.Sprintf("rows of fewer than %d fields leave out their last", named), "--separator")
	}
}
