package output

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/nearish/core/object"
	"example.com/nearish/core/region"
	"example.com/nearish/sqlfuncs"
)

// Safe spells out control characters and invalid bytes, so that text cannot
// steer a terminal.
func Safe(text string) string {
	var safe strings.Builder
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == utf8.RuneError && size == 1 {
			quoted := strconv.QuoteToASCII(text[i : i+size])
			safe.WriteString(quoted[1 : len(quoted)-1])
		} else {
			safe.WriteString(text[i : i+size])
		}
		i += size
	}
	return safe.String()
}

// SafeLines is Safe for text whose line breaks are its own.
func SafeLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Safe(line)
	}
	return strings.Join(lines, "\n")
}

// appendReal writes a number that reads back as a real. digits is -1 for as many
// as it takes to read back exactly.
func appendReal(text []byte, x float64, digits int) []byte {
	if math.IsInf(x, 0) {
		// JSON has no infinity, but every parser takes this for one.
		if x < 0 {
			text = append(text, '-')
		}
		return append(text, "9e999"...)
	}
	start, style := len(text), byte('g')
	if size := math.Abs(x); digits < 0 && 1e-4 <= size && size < 1e15 {
		style = 'f'
	}
	text = strconv.AppendFloat(text, x, style, digits, 64)
	if bytes.IndexByte(text[start:], '.') < 0 && bytes.IndexByte(text[start:], 'e') < 0 {
		text = append(text, ".0"...)
	}
	return text
}

func blobLiteral(data []byte) string { return fmt.Sprintf("x'%x'", data) }

// Readable is a cell as people want to see it.
func Readable(cell *sqlfuncs.Cell) string {
	switch cell.Type {
	case sqlfuncs.Integer:
		return strconv.FormatInt(cell.Int, 10)
	case sqlfuncs.Real:
		if math.IsInf(cell.Real, 0) {
			return strings.TrimPrefix(fmt.Sprint(cell.Real), "+")
		}
		return string(appendReal(nil, cell.Real, 15))
	case sqlfuncs.Text:
		return Safe(string(cell.Bytes))
	case sqlfuncs.Blob:
		const longest = 32
		if o, err := object.Decode(cell.Bytes); err == nil {
			return o.String()
		}
		if g, err := region.Decode(cell.Bytes); err == nil {
			return describeGeometry(g)
		}
		if len(cell.Bytes) > longest {
			return fmt.Sprintf("%s… (%d bytes)", blobLiteral(cell.Bytes[:longest]), len(cell.Bytes))
		}
		return blobLiteral(cell.Bytes)
	}
	return ""
}

// objectJSON is the JSON form of a BLOB that is an object, or nil.
func objectJSON(data []byte) []byte {
	o, err := object.Decode(data)
	if err != nil {
		return nil
	}
	text, _ := o.MarshalJSON() // nil on failure, which leaves the BLOB as it is
	return text
}
