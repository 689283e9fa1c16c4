package tabular

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strconv"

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
	if isWide(sample[:min(len(sample), 512)]) {
		return nil, errors.New("it is not text in UTF-8; " +
			"if it is UTF-16 without a byte-order mark, say --encoding utf-16le")
	}
	d, sample := newDelimited(f, sample, whole)
	if kinds, isLog := kindsOf(sample); isLog && f.options.Comment != "none" || f.options.Records != "" {
		return d, d.chooseKind(kinds)
	}
	switch f.options.Comment {
	case "":
		d.guessComment(sample)
	case "none":
	default:
		d.comment = f.options.Comment
	}
	if d.separator == 0 {
		if err := d.guessSeparator(sample); err != nil {
			return nil, err
		}
	}
	rows := d.rows(sample, sampleRows)
	fields := mode(rows, func(r *row) int { return len(r.cells) })
	fits := func(header *row) bool { return header.span() == fields || d.dateAndTime(rows, header, fields) > 0 }
	l := f.findLayout(rows, fits)
	if !whole && (l.data == len(rows) || !slices.ContainsFunc(rows[l.data:], func(r row) bool { return r.isBody() })) {
		return nil, errSampleTooShort
	}

	return d, d.adopt(l, rows, sample)
}

// isWide reports whether text has the scattered NULs of UTF-16 or of binary data, and not just a run of them.
func isWide(text []byte) bool {
	runs := len(bytes.FieldsFunc(text, func(r rune) bool { return r != 0 }))
	return runs > 1 && runs > len(bytes.Trim(text, "\x00"))/16
}

// newDelimited returns a file whose layout is yet to be found, and the whole lines of the sample to find it from.
func newDelimited(f *File, sample []byte, whole bool) (*delimited, []byte) {
	d := &delimited{file: f, firstLine: 1}
	d.dialect = dialect{separator: f.options.separator(), lineEnd: lineEndOf(sample)}
	if !whole || bytes.HasSuffix(sample, []byte{0}) {
		sample = sample[:lastLineEnd(sample)+1]
	}
	return d, d.skipPreamble(sample)
}

// adopt gives the file the columns of a layout.
func (d *delimited) adopt(l layout, rows []row, sample []byte) (err error) {
	data := rows[l.data:]
	width := mode(data, func(r *row) int { return len(r.cells) })
	if l.header >= 0 {
		header := &rows[l.header]
		d.noteHeader(rows[l.header:l.data])
		d.joinAt = d.dateAndTime(data, header, width)
		if d.joinAt == 0 && len(header.cells) == width-1 && d.hasRowLabels(data, sample) {
			d.file.guess("the first column holds row labels, and the header has no name for it", "--no-header")
			header.cells = slices.Insert(slices.Clone(header.cells), 0, "")
		}
		width = len(header.cells)
	}
	d.startAt(data, sample)
	if l.header < 0 && d.file.options.PadRows {
		width, err = d.widest()
	}
	return cmp.Or(err, d.file.adopt(l, rows, min(width, MaxColumns+1)))
}

// noteHeader keeps the rows above the data, to know them if they come again.
func (d *delimited) noteHeader(rows []row) {
	for _, r := range rows {
		if r.isBody() {
			d.header = append(d.header, r.cells[:r.span()])
		}
	}
}

// startAt makes the first of a sample's rows of data the start of the file.
func (d *delimited) startAt(data []row, sample []byte) {
	d.findUsualStarts()
	if len(data) == 0 {
		d.start += int64(len(sample))
		d.firstLine += int64(bytes.Count(sample, []byte{d.lineEnd}))
		return
	}
	d.start += int64(data[0].offset)
	d.firstLine = data[0].line
}

// hasRowLabels reports whether rows start as R's write.table starts them: with labels that
// differ and are quoted, or that count from 1. With commas, the extra field could be decimals.
func (d *delimited) hasRowLabels(data []row, sample []byte) bool {
	seen := map[string]bool{}
	for _, r := range data {
		if !r.isBody() {
			continue
		}
		label := r.cells[0]
		isQuoted := sample[r.offset] == '"' && (d.separator != ',' || r.looks[0] == value.Typed)
		counts := d.separator != ',' && label == strconv.Itoa(len(seen)+1)
		if seen[label] || !isQuoted && !counts {
			return false
		}
		seen[label] = true
	}
	// A separator at the end of each line makes no field.
	return slices.ContainsFunc(data, func(r row) bool { return r.isBody() && r.span() == len(r.cells) })
}

func isLineEnd(r rune) bool { return r == '\n' || r == '\r' }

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
	lines := bytes.FieldsFunc(sample, isLineEnd)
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
		r.comment, r.broken, r.offset = comment, source.broken != "", offset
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
