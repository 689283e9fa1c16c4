package tabular

import (
	"bytes"
	"math/bits"
	"slices"

	"example.com/nearish/loader/internal/delimiters"
)

// A dialect is how delimited text is cut into records and fields. Quoting is
// that of RFC 4180; a quote in the middle of a field is an ordinary character.
type dialect struct {
	separator byte   // a space stands for any run of spaces and tabs
	comment   string // starts a line that is left out
	lineEnd   byte   // the one that is counted; any ends a record
}

// padding follows the text that a cutter reads, so that it can read whole words.
var padding = append([]byte{'\n'}, make([]byte, 71)...)

// A cutter cuts text into fields. It removes quotes in place.
type cutter struct {
	dialect
	text    []byte   // ends in padding
	marks   []uint64 // see delimiters.Mark
	at, end int
	line    int32  // how many line ends lie before at
	broken  string // what is wrong with the last record's quotes
}

// newCutter takes over text, and may use the room in marks.
func (d dialect) newCutter(text []byte, marks []uint64) *cutter {
	words := len(text)/64 + 1
	c := &cutter{dialect: d, text: append(text, padding...), end: len(text)}
	c.marks = slices.Grow(marks[:0], words)[:words]
	delimiters.Mark(c.marks, c.text, d.separator)
	return c
}

func (c *cutter) more() bool { return c.at < c.end }

// isComment reports whether the next line starts with prefix.
func (c *cutter) isComment(prefix string) bool {
	return prefix != "" && bytes.HasPrefix(bytes.TrimLeft(c.text[c.at:c.end], " \t"), []byte(prefix))
}

// restOfLine returns what is left of the line, and moves past it.
func (c *cutter) restOfLine() []byte {
	rest := c.text[c.at:]
	rest = rest[:bytes.IndexAny(rest, "\r\n")]
	c.at += len(rest)
	c.endLine()
	return rest
}

func (c *cutter) endLine() {
	if c.text[c.at] == '\r' && c.text[c.at+1] == '\n' {
		c.at++
	}
	c.at++
	c.line++
}

// record appends the fields of the next record, without the spaces around them.
func (c *cutter) record(fields []span) []span {
	c.broken = ""
	if c.separator != ' ' {
		fields, done := c.plainFields(fields)
		for !done {
			field, _ := c.carefulField()
			fields = append(fields, field)
			done = c.passEnd()
			if !done {
				fields, done = c.plainFields(fields)
			}
		}
		return fields
	}
	for {
		if field, found := c.carefulField(); found {
			fields = append(fields, field)
		}
		if c.passEnd() {
			return fields
		}
	}
}

// passEnd moves past what ends a field, and reports whether it ended the record.
func (c *cutter) passEnd() bool {
	if b := c.text[c.at]; b == '\n' || b == '\r' {
		c.endLine()
		return true
	}
	c.at++
	return false
}

// plainFields appends fields by jumping from mark to mark, up to the record's end
// or to a field with a quote or a space at its edge.
func (c *cutter) plainFields(fields []span) (_ []span, done bool) {
	text, from := c.text, c.at
	word := from >> 6
	// The shifts clear the marks before from, and marks & (marks − 1) clears the lowest.
	for marks := c.marks[word] >> (from & 63) << (from & 63); ; marks &= marks - 1 {
		for marks == 0 {
			word++
			marks = c.marks[word]
		}
		at := word<<6 + bits.TrailingZeros64(marks)
		switch b := text[at]; {
		case b == c.separator:
			fields = append(fields, span{uint32(from), uint32(at)})
			from = at + 1
		case b == '\n' || b == '\r':
			c.at = at
			c.endLine()
			return append(fields, span{uint32(from), uint32(at)}), true
		case at == from || c.endsField(text[at+1]):
			c.at = from
			return fields, false
		}
	}
}

func (c *cutter) isBlank(b byte) bool { return b == ' ' || b == '\t' && c.separator != '\t' }

func (c *cutter) endsField(b byte) bool {
	return b == c.separator || b == '\n' || b == '\r' || b == '\t' && c.separator == ' '
}

// carefulField reads a field that may be indented or quoted, up to what ends it.
// Where spaces separate, there is none at the end of a line.
func (c *cutter) carefulField() (field span, found bool) {
	for c.isBlank(c.text[c.at]) {
		c.at++
	}
	if c.text[c.at] == '"' {
		return c.quotedField(), true
	}
	from, to := c.at, c.at
	for ; !c.endsField(c.text[c.at]); c.at++ {
		if !c.isBlank(c.text[c.at]) {
			to = c.at + 1
		}
	}
	return span{uint32(from), uint32(to)}, to > from || c.separator != ' '
}

func (c *cutter) quotedField() span {
	c.at++
	from, to := c.at, c.at
	for {
		length := bytes.IndexByte(c.text[c.at:c.end], '"')
		if length < 0 {
			c.at, c.broken = c.end, "a quote is never closed"
			return span{}
		}
		piece := c.text[c.at : c.at+length+1]
		c.line += int32(bytes.Count(piece, []byte{c.lineEnd}))
		if to != c.at {
			copy(c.text[to:], piece)
		}
		c.at += len(piece)
		to += len(piece)
		if c.text[c.at] != '"' {
			break
		}
		c.at++ // the second of two quotes that stand for one
	}
	for ; !c.endsField(c.text[c.at]); c.at++ {
		if !c.isBlank(c.text[c.at]) {
			c.broken = "text follows a closing quote; a quote inside quotes must be doubled"
		}
	}
	return span{uint32(from), uint32(to - 1)}
}

// lastBoundary returns where the last whole record in text ends, or 0. It visits
// only the quotes, and agrees with a cutter on which of them open a field.
func (d dialect) lastBoundary(text []byte) (boundary int) {
	blanks := cutter{dialect: d}
	text = bytes.TrimSuffix(text, []byte("\r")) // its \n may be yet to come
	for at := 0; ; {
		quote := bytes.IndexByte(text[at:], '"')
		if quote < 0 {
			quote = len(text) - at
		}
		if end := lastLineEnd(text[at : at+quote]); end >= 0 {
			boundary = at + end + 1
		}
		at += quote + 1
		if at > len(text) {
			return boundary
		}
		before := at - 2
		for before >= boundary && d.separator != ' ' && blanks.isBlank(text[before]) {
			before--
		}
		inField := before >= boundary && !blanks.endsField(text[before])
		if inField || d.comment != "" && bytes.HasPrefix(bytes.TrimLeft(text[boundary:], " \t"), []byte(d.comment)) {
			continue
		}
		for doubled := true; doubled; {
			closing := bytes.IndexByte(text[at:], '"')
			if closing < 0 {
				return boundary
			}
			at += closing + 1
			doubled = at < len(text) && text[at] == '"'
			if doubled {
				at++
			}
		}
	}
}

func lastLineEnd(text []byte) int {
	for i := len(text) - 1; i >= 0; i-- {
		if text[i] == '\n' || text[i] == '\r' {
			return i
		}
	}
	return -1
}
