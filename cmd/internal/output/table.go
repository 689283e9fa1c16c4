package output

import (
	"fmt"
	"strings"

	"github.com/rivo/uniseg"

	"example.com/nearish/sqlfuncs"
)

// A style is the characters of a table. Each rule is its left end, fill,
// crossing and right end.
type style struct {
	top, middle, bottom []string
	bar                 string
	escape              *strings.Replacer
}

var (
	boxStyle = style{
		top:    []string{"┌", "─", "┬", "┐"},
		middle: []string{"├", "─", "┼", "┤"},
		bottom: []string{"└", "─", "┴", "┘"},
		bar:    "│",
		escape: strings.NewReplacer(),
	}
	markdownStyle = style{
		middle: []string{"|", "-", "|", "|"},
		bar:    "|",
		escape: strings.NewReplacer(
			`\`, `\\`, "|", `\|`, "<", `\<`, "&", `\&`, "[", `\[`, "*", `\*`, "`", "\\`", "~", `\~`, " _", ` \_`),
	}
)

// sizingRows is how many rows set a table's widths. The rest are streamed.
const sizingRows = TerminalRows

// widestColumn keeps one long value from padding every other row.
const widestColumn = 200

type table struct {
	style
	noHeader bool
	waiting  [][]tableCell // the header, then the rows
	widths   []int
	flowing  bool
}

type tableCell struct {
	text   string
	width  int
	number bool
}

func (t *table) cell(text string, number bool) tableCell {
	text = t.escape.Replace(text)
	return tableCell{text, uniseg.StringWidth(text), number}
}

func (t *table) header(text []byte, columns []string) ([]byte, error) {
	t.widths = make([]int, len(columns))
	if !t.noHeader {
		var names []tableCell
		for _, name := range columns {
			names = append(names, t.cell(Safe(name), false))
		}
		t.waiting = append(t.waiting, names)
	}
	return text, nil
}

func (t *table) row(text []byte, cells []sqlfuncs.Cell) ([]byte, error) {
	row := make([]tableCell, len(cells))
	for i := range cells {
		row[i] = t.cell(Readable(&cells[i]), cells[i].Type == sqlfuncs.Integer || cells[i].Type == sqlfuncs.Real)
	}
	if t.flowing {
		return t.line(text, row), nil
	}
	t.waiting = append(t.waiting, row)
	if len(t.waiting) > sizingRows {
		return t.release(text), nil
	}
	return text, nil
}

func (t *table) end(text []byte) []byte {
	if !t.flowing {
		text = t.release(text)
	}
	return t.rule(text, t.bottom)
}

func (t *table) release(text []byte) []byte {
	for _, row := range t.waiting {
		for i, cell := range row {
			t.widths[i] = max(t.widths[i], min(cell.width, widestColumn))
		}
	}
	text = t.rule(text, t.top)
	for i, row := range t.waiting {
		text = t.line(text, row)
		if i == 0 && !t.noHeader {
			text = t.rule(text, t.middle)
		}
	}
	t.waiting, t.flowing = nil, true
	return text
}

func (t *table) rule(text []byte, rule []string) []byte {
	if rule == nil {
		return text
	}
	var fills []string
	for _, width := range t.widths {
		fills = append(fills, strings.Repeat(rule[1], width+2))
	}
	return append(text, rule[0]+strings.Join(fills, rule[2])+rule[3]+"\n"...)
}

func (t *table) line(text []byte, row []tableCell) []byte {
	for i, cell := range row {
		before, after := "", strings.Repeat(" ", max(0, t.widths[i]-cell.width))
		if cell.number {
			before, after = after, before
		}
		for _, piece := range [...]string{t.bar, " ", before, cell.text, after, " "} {
			text = append(text, piece...)
		}
	}
	return append(append(text, t.bar...), '\n')
}

// lines puts each value on a line of its own.
type lines struct {
	labels []string
	later  bool
}

func (l *lines) header(text []byte, columns []string) ([]byte, error) {
	width := 0
	for _, name := range columns {
		width = max(width, uniseg.StringWidth(Safe(name)))
	}
	for _, name := range columns {
		l.labels = append(l.labels, strings.Repeat(" ", width-uniseg.StringWidth(Safe(name)))+Safe(name))
	}
	return text, nil
}

func (l *lines) row(text []byte, cells []sqlfuncs.Cell) ([]byte, error) {
	if l.later {
		text = append(text, '\n')
	}
	l.later = true
	for i := range cells {
		text = fmt.Appendf(text, "%s = %s\n", l.labels[i], Readable(&cells[i]))
	}
	return text, nil
}

func (*lines) end(text []byte) []byte { return text }
