package tabular

import (
	"encoding/xml"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/nearish/loader/internal/value"
)

// A sheetCell is a cell of a workbook. The zero value is empty.
type sheetCell struct {
	text   string
	form   value.Form
	remark cellRemark
}

// A cellRemark is something about a cell that the user should hear of.
type cellRemark uint8

const (
	errorCell   cellRemark = iota + 1 // such as #DIV/0!
	elapsedCell                       // its number is in seconds
	unsavedCell                       // a formula without its result
)

// cellContent is what is inside a cell or a shared string.
type cellContent struct {
	value, text          []byte // of <v>, and of all the runs <t>
	hasValue, hasFormula bool
}

// readCellContent reads to the end of the element that has just started.
func readCellContent(x *xmlReader) (content cellContent, err error) {
	for depth := len(x.open); len(x.open) >= depth && err == nil; {
		var token xml.Token
		token, err = x.next()
		switch token := token.(type) {
		case xml.StartElement:
			content.hasValue = content.hasValue || token.Name.Local == "v"
			content.hasFormula = content.hasFormula || token.Name.Local == "f"
		case xml.CharData:
			if x.inside() == "v" {
				content.value = append(content.value, token...)
			} else if x.inside() == "t" && !slices.Contains(x.open, "rPh") { // which is a guide to pronunciation
				content.text = append(content.text, token...)
			}
		}
	}
	return content, err
}

func (w *workbook) readCell(x *xmlReader, element xml.StartElement) (sheetCell, error) {
	content, err := readCellContent(x)
	if err != nil {
		return sheetCell{}, err
	}
	kind, stored := attribute(element, "t"), strings.TrimSpace(string(content.value))
	var style numberStyle
	if at, _ := strconv.Atoi(attribute(element, "s")); 0 <= at && at < len(w.styles) {
		style = w.styles[at]
	}
	switch {
	case len(content.text) > 0 && (kind == "inlineStr" || stored == ""):
		return textCell(unescapeCell(string(content.text)), style), nil
	case content.hasFormula && w.lacksResult(kind, stored, content.hasValue):
		return sheetCell{remark: unsavedCell}, nil
	case stored == "":
		return sheetCell{}, nil
	}
	switch kind {
	case "s":
		at, err := strconv.Atoi(stored)
		if err != nil || at < 0 || at >= len(w.strings) {
			return sheetCell{}, fmt.Errorf("a cell refers to the shared string %.20q, which is not there", stored)
		}
		return textCell(w.strings[at], style), nil
	case "str", "inlineStr":
		return textCell(unescapeCell(stored), style), nil
	case "b":
		return sheetCell{text: booleanText(stored != "0" && stored != "false"), form: value.Number}, nil
	case "e":
		return sheetCell{remark: errorCell}, nil
	case "d": // in ISO 8601
		return sheetCell{text: stored}, nil
	}
	return w.numberCell(stored, style), nil
}

// lacksResult tells of a formula. A result may be empty text, and XlsxWriter stores 0 in place of every one.
func (w *workbook) lacksResult(kind, stored string, hasValue bool) bool {
	isEmptyText := kind == "str" && hasValue
	return stored == "" && !isEmptyText || stored == "0" && w.uncalculated
}

// textCell is declared text if its style says so, or if it would lose its spelling as a number, as 1.10 would.
// Other text has no type, since spreadsheets store so whatever they fail to read, such as 1,5.
func textCell(text string, style numberStyle) sheetCell {
	cell := sheetCell{text: strings.TrimSpace(text)}
	x, err := strconv.ParseFloat(cell.text, 64)
	isRespelt := err == nil && !math.IsNaN(x) && strconv.FormatFloat(x, 'f', -1, 64) != cell.text
	if cell.text != "" && (style.text || isRespelt) {
		cell.form = value.String
	}
	return cell
}

// cellEscape is how a workbook writes a character that XML cannot hold.
var cellEscape = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

func unescapeCell(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return cellEscape.ReplaceAllStringFunc(text, func(escape string) string {
		code, _ := strconv.ParseUint(escape[2:6], 16, 16)
		return string(rune(code))
	})
}

// A numberStyle says what a style shows of a number.
type numberStyle struct{ date, clock, elapsed, text bool }

// builtInStyle returns a format that has only a number (ECMA-376, part 1, 18.8.30).
func builtInStyle(id string) numberStyle {
	n, _ := strconv.Atoi(id)
	among := func(from, to int) bool { return from <= n && n <= to }
	return numberStyle{
		date:    among(14, 17) || n == 22 || among(27, 31) || n == 36 || among(50, 58),
		clock:   among(18, 22) || among(32, 35) || among(45, 47),
		elapsed: n == 46,
		text:    n == 49,
	}
}

// styleOf looks for the letters of a time in a number format, outside its literal text.
func styleOf(code string) (style numberStyle) {
	style.text = code == "@"
	hasM := false // which is minutes beside hours or seconds, and otherwise months
	for code = strings.ToLower(code); code != ""; code = code[min(1, len(code)):] {
		switch code[0] {
		case '"':
			code = code[1+max(0, strings.IndexByte(code[1:], '"')):]
		case '[':
			inside, _, _ := strings.Cut(code[1:], "]")
			style.elapsed = style.elapsed || inside != "" && strings.Trim(inside, "hms") == ""
			code = code[1+len(inside):]
		case '\\', '_', '*':
			code = code[1:]
		case 'd', 'y':
			style.date = true
		case 'h', 's':
			style.clock = true
		case 'm':
			hasM = true
		}
	}
	style.date = style.date || hasM && !style.clock
	return style
}

func (w *workbook) numberCell(stored string, style numberStyle) sheetCell {
	const lastDay = 2958466 // of the year 9999
	x, err := strconv.ParseFloat(stored, 64)
	if err != nil {
		return sheetCell{text: stored}
	}
	if math.Abs(x) < lastDay {
		if cell, isTime := w.timeCell(x, style); isTime {
			return cell
		}
	}
	// Writers give 17 digits, as in 0.10000000000000001, or an exponent, as in 1.234567E6.
	if strings.ContainsAny(stored, ".eE") && (x == 0 || 1e-6 < math.Abs(x) && math.Abs(x) < 1<<53) {
		stored = strconv.FormatFloat(x, 'f', -1, 64)
	}
	return sheetCell{text: stored, form: value.Number}
}

// timeCell reads a number of days, to the millisecond, if its style shows a time.
func (w *workbook) timeCell(days float64, style numberStyle) (cell sheetCell, isTime bool) {
	const perDay = 86_400_000
	const leapDayOf1900 = 60 // which the calendar lacks, and the 1900 system counts
	milliseconds := int64(math.Round(days * perDay))
	day := milliseconds / perDay
	switch {
	case style.elapsed:
		return sheetCell{scaledText(strconv.FormatInt(milliseconds, 10), 3), value.Number, elapsedCell}, true
	case !style.date && !style.clock || milliseconds < 0:
		return cell, false
	case !style.date && day <= leapDayOf1900, day == 0 && !w.from1904:
		return sheetCell{text: clockText(time.Duration(milliseconds) * time.Millisecond)}, true
	}
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	switch {
	case w.from1904:
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	case day == leapDayOf1900:
		return cell, false
	case day < leapDayOf1900:
		epoch = epoch.AddDate(0, 0, 1)
	}
	layout := "2006-01-02T15:04:05.999"
	if milliseconds%perDay == 0 && !style.clock {
		layout = time.DateOnly
	}
	return sheetCell{text: time.UnixMilli(epoch.UnixMilli() + milliseconds).UTC().Format(layout)}, true
}
