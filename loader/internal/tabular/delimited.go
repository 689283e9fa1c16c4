package tabular

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// chunkBytes is about how much text one task parses.
const chunkBytes = 1 << 19

// cutText yields text in chunks that end where boundary says a record does.
func (f *File) cutText(
	text io.Reader, firstLine int64, lineEnd byte, boundary func([]byte) int, yield func(*Batch) bool,
) error {
	var carried []byte
	for {
		b := f.newBatch(firstLine)
		b.text = append(b.text, carried...)
		end, err := f.readRecords(text, b, boundary)
		if err != nil {
			return err
		}
		carried = append(carried[:0], b.text[end:]...)
		b.text = b.text[:end]
		b.unended = end > 0 && lastLineEnd(b.text[end-1:]) < 0
		firstLine += int64(bytes.Count(b.text, []byte{lineEnd}))
		final := b.final // the batch is not ours once it is yielded
		if !yield(b) || final {
			return nil
		}
	}
}

// readRecords adds to a batch's text until it holds a whole record or the rest of the
// file, and returns where its last record ends.
func (f *File) readRecords(text io.Reader, b *Batch, boundary func([]byte) int) (end int, err error) {
	for end == 0 {
		size := len(b.text)
		if size > f.longestRecord() {
			return 0, &BadRowError{Place: f.place(b.firstLine), Problem: errLongerThan(f.longestRecord()).Error()}
		}
		more := max(size, f.readBytes())
		b.text = slices.Grow(b.text, more+len(padding))
		n, err := readFull(text, b.text[size:size+more])
		b.text = b.text[:size+n]
		if errors.Is(err, io.EOF) {
			b.final = true
			return len(b.text), nil
		}
		if err != nil {
			return 0, err
		}
		end = boundary(b.text)
	}
	return end, nil
}

var errLongLine = errLongerThan(MaxLineBytes)

func errLongerThan(limit int) error {
	return fmt.Errorf("it is longer than %d MiB, which is the limit, or a quote in it is never closed", limit>>20)
}

// readBytes is how much to read at a time, which for a small file is less.
func (f *File) readBytes() int {
	if f.size > 0 {
		return int(min(chunkBytes, max(2*f.size, 4096)))
	}
	return chunkBytes
}

// readFull is io.ReadFull, except that it tells a short file from a damaged one.
func readFull(from io.Reader, buffer []byte) (n int, err error) {
	for more := 0; n < len(buffer) && err == nil; n += more {
		more, err = from.Read(buffer[n:])
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the compressed data is cut short")
	}
	return n, err
}

// delimited is a file of delimited text, as sniffed.
type delimited struct {
	dialect
	file      *File
	start     int64 // bytes of text before the first row
	firstLine int64
	header    [][]string // rows that are left out if they come again
	kind      string     // what starts the lines to read, in a mixed log
	joinAt    int        // the field, counting from 1, that goes on over a space; or 0
	// usualStarts holds the first bytes that show a row of the right width to be ordinary.
	usualStarts [256]bool
}

func (d *delimited) findUsualStarts() {
	const byteOrderMark = 0xef
	for b := range d.usualStarts {
		first := string([]byte{byte(b)})
		starts := func(row []string) bool { return strings.HasPrefix(row[0], first) }
		startsHeader := slices.ContainsFunc(d.header, starts)
		d.usualStarts[b] = d.joinAt == 0 && b > '"' && b != int(d.separator) && b != byteOrderMark && !startsHeader
	}
}

func (d *delimited) chunks(p *pass, yield func(chunk) bool) error {
	return d.texts(p, func(b *Batch) bool {
		return yield(func() (*Batch, error) { return d.parse(b), nil })
	})
}

// texts yields batches that are not yet parsed.
func (d *delimited) texts(p *pass, yield func(*Batch) bool) error {
	o, err := d.file.open(p)
	if err != nil {
		return err
	}
	defer o.Close()
	text := d.file.text(o)
	if _, err := io.CopyN(io.Discard, text, d.start); err != nil {
		return err
	}
	return d.file.cutText(text, d.firstLine, d.lineEnd, d.chunkEnd, yield)
}

// chunkEnd holds the last rows back, so that those which end the file are always judged together.
func (d *delimited) chunkEnd(text []byte) int {
	if len(text) <= MaxLineBytes/2 {
		filled := len(bytes.TrimRight(text, "\x00\r\n \t"+string(d.separator)))
		return d.lastBoundary(text[:max(0, filled-2*totalReach)])
	}
	end := d.lastBoundary(text)
	if len(bytes.TrimLeft(text[end:], "\x00")) == 0 {
		return len(text)
	}
	return end
}

// widest reads the whole file to find how many fields its longest row has.
func (d *delimited) widest() (width int, err error) {
	var fields []span
	err = d.texts(peek(), func(b *Batch) bool {
		for c := d.newCutter(b.text, b.marks); c.more(); {
			if c.isComment(d.comment) {
				c.restOfLine()
				continue
			}
			fields = c.record(fields[:0])
			width = max(width, len(fields))
		}
		return width <= MaxColumns && d.file.reader.ctx.Err() == nil
	})
	return width, err
}

func (d *delimited) parse(b *Batch) *Batch {
	b.Columns = d.file.columns
	width := len(b.Columns)
	c := d.newCutter(b.text, b.marks)
	b.text, b.marks = c.text, c.marks
	hasNULs := bytes.IndexByte(c.text[:c.end], 0) >= 0
	mayPass := hasNULs || d.comment != ""
	for c.more() {
		if mayPass && (hasNULs && passNULs(b, c) || d.passLine(c)) {
			continue
		}
		line, begin := c.line, c.at
		start := len(b.cells)
		first := c.text[begin] // before quotes are removed in place
		b.cells = c.record(b.cells)
		if len(b.cells)-start == width && d.usualStarts[first] && c.broken == "" {
			b.lines = append(b.lines, line)
			continue
		}
		if !d.settle(b, c, start, line, begin, first) {
			b.cells = b.cells[:start]
			b.unended = b.unended && c.more()
		}
	}
	if b.final {
		b.dropTotal()
	}
	return b
}

// passLine moves past the next line if it is a comment, or a record of another kind.
func (d *delimited) passLine(c *cutter) bool {
	if !c.isComment(d.comment) && (d.kind == "" || c.isComment(d.kind)) {
		return false
	}
	c.restOfLine()
	return true
}

// passNULs moves past the NULs that a logger leaves when its power is cut, or past a line that they broke.
func passNULs(b *Batch, c *cutter) bool {
	rest := c.text[c.at:c.end]
	if run := len(rest) - len(bytes.TrimLeft(rest, "\x00")); run > 0 {
		c.at += run
		b.unended = b.unended && c.more()
		return true
	}
	at := bytes.IndexAny(rest, "\x00\r\n")
	if at < 0 || rest[at] != 0 {
		return false
	}
	last := b.final && len(bytes.TrimLeft(rest[at:], "\x00")) == 0
	b.addBad(b.firstLine+int64(c.line), "it is broken by NUL bytes, as a power cut leaves them", last)
	c.restOfLine()
	b.unended = b.unended && c.more()
	return true
}

// settle makes a row of the fields from start on, or reports that they are none.
func (d *delimited) settle(b *Batch, c *cutter, start int, line int32, begin int, first byte) bool {
	if at := start + d.joinAt; d.joinAt > 0 && at < len(b.cells) {
		b.cells[at-1].to = b.cells[at].to
		b.cells = slices.Delete(b.cells, at, at+1)
	}
	fields, width := b.cells[start:], len(b.Columns)
	filled := len(fields)
	for filled > 0 && fields[filled-1].from == fields[filled-1].to {
		filled--
	}
	const endOfFile = 0x1a // as DOS marks it
	last := b.unended && !c.more()
	problem := c.broken
	switch {
	case problem != "":
		last = last && lastLineEnd(c.text[begin:c.end]) < 0
	case filled == 0 || first == endOfFile || d.isHeader(b, fields):
		return false
	case (filled > width || len(fields) < width) && first == '#':
		return false
	case filled > width:
		last = false
		problem = fmt.Sprintf("%d fields where there are %d columns; check its quotes, --separator and --decimal, "+
			"or read rows of any width with --no-header --pad-rows", filled, width)
	case len(fields) < width && len(fields) < d.file.named() && (last && d.header != nil || !d.file.options.PadRows):
		problem = fmt.Sprintf("only %d of its %d fields are there; use --pad-rows if it is the last that are left out",
			len(fields), width)
	default:
		b.cells = append(b.cells, make([]span, max(0, width-len(fields)))...)[:start+width]
		b.lines = append(b.lines, line)
		return true
	}
	b.addBad(b.firstLine+int64(line), problem, last)
	return false
}

// isHeader reports whether fields repeat the header, as in files that were joined end to end.
func (d *delimited) isHeader(b *Batch, fields []span) bool {
	for _, row := range d.header {
		same := len(fields) >= len(row)
		for i := len(row) - 1; i >= 0 && same; i-- {
			field := b.text[fields[i].from:fields[i].to]
			same = string(field) == row[i] || i == 0 && string(field) == "\ufeff"+row[i]
		}
		if same {
			return true
		}
	}
	return false
}
