package output

import (
	"bytes"
	"strconv"

	"example.com/nearish/sqlfuncs"
)

// csv is RFC 4180 with plain line feeds. NULL is an empty field and empty text is "".
type csv Options

func (c csv) header(text []byte, columns []string) ([]byte, error) {
	if c.NoHeader {
		return text, nil
	}
	cells := make([]sqlfuncs.Cell, len(columns))
	for i, name := range columns {
		cells[i] = sqlfuncs.Cell{Type: sqlfuncs.Text, Bytes: []byte(name)}
	}
	return c.row(text, cells)
}

func (c csv) row(text []byte, cells []sqlfuncs.Cell) ([]byte, error) {
	for i := range cells {
		if i > 0 {
			text = append(text, ',')
		}
		switch cell := &cells[i]; cell.Type {
		case sqlfuncs.Integer:
			text = strconv.AppendInt(text, cell.Int, 10)
		case sqlfuncs.Real:
			text = appendReal(text, cell.Real, -1)
		case sqlfuncs.Text:
			text = c.field(text, cell.Bytes)
		case sqlfuncs.Blob:
			if form := objectJSON(cell.Bytes); form != nil {
				text = c.field(text, form)
			} else {
				text = append(text, blobLiteral(cell.Bytes)...)
			}
		}
	}
	return append(text, '\n'), nil
}

func (csv) end(text []byte) []byte { return text }

func (c csv) field(text, value []byte) []byte {
	if !c.Verbatim && isFormula(value) {
		value = append([]byte{'\''}, value...)
	}
	if !needsQuotes(value) {
		return append(text, value...)
	}
	text = append(text, '"')
	for _, b := range value {
		text = append(text, b)
		if b == '"' {
			text = append(text, '"')
		}
	}
	return append(text, '"')
}

func needsQuotes(value []byte) bool {
	for _, b := range value {
		if b < ' ' || b == '"' || b == ',' || b == ';' {
			return true
		}
	}
	return len(value) == 0 || value[0] == ' ' || value[len(value)-1] == ' '
}

// isFormula reports whether a spreadsheet would run the text instead of showing it.
func isFormula(value []byte) bool {
	for len(value) > 0 && value[0] <= ' ' {
		value = value[1:]
	}
	if len(value) < 2 {
		return false
	}
	switch value[0] {
	case '=', '@':
		return true
	case '+', '-':
		// A signed number, or an id made of numbers, can call nothing.
		return len(bytes.Trim(value, "+-0123456789.e/: ")) > 0
	}
	return false
}
