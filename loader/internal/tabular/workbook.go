package tabular

import (
	"archive/zip"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A workbook is the little of an xlsx file (ECMA-376) that its values depend on.
//
// It is written by hand because excelize, which read workbooks before, added a quarter
// to every start of the program, and did not say which numbers of a streamed sheet
// are dates. The tests still write their workbooks with it.
type workbook struct {
	archive *zip.Reader
	sheets  []sheetEntry
	strings []string
	styles  []dateStyle
	epoch   time.Time // of day 0
}

type sheetEntry struct {
	Name  string `xml:"name,attr"`
	State string `xml:"state,attr"`
	ID    string `xml:"id,attr"`
	part  string
}

// A dateStyle says what a style shows of a number.
type dateStyle struct{ date, clock bool }

var errLargeWorkbook = fmt.Errorf("unpacked, it is larger than %d MiB, which is the limit", MaxWorkbookBytes>>20)

func openWorkbook(contents *io.SectionReader) (*workbook, error) {
	archive, err := zip.NewReader(contents, contents.Size())
	if err != nil {
		return nil, err
	}
	left := uint64(MaxWorkbookBytes)
	for _, member := range archive.File {
		if member.UncompressedSize64 > left { // reading one checks that it is true
			return nil, errLargeWorkbook
		}
		left -= member.UncompressedSize64
	}
	w := &workbook{archive: archive, epoch: time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)}
	var book struct {
		Properties struct {
			From1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []sheetEntry `xml:"sheets>sheet"`
	}
	var links struct {
		Relationship []struct {
			ID     string `xml:"Id,attr"`
			Type   string `xml:",attr"`
			Target string `xml:",attr"`
		}
	}
	err = cmp.Or(w.decode("xl/workbook.xml", &book), w.decode("xl/_rels/workbook.xml.rels", &links))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("it is some other zip archive; unpack it, or save it as xlsx or CSV")
	}
	if err != nil {
		return nil, err
	}
	w.sheets = book.Sheets
	if book.Properties.From1904 {
		w.epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	for _, link := range links.Relationship {
		part, absolute := strings.CutPrefix(link.Target, "/")
		if !absolute {
			part = path.Join("xl", part)
		}
		switch at := slices.IndexFunc(w.sheets, func(s sheetEntry) bool { return s.ID == link.ID }); {
		case at >= 0:
			w.sheets[at].part = part
		case path.Base(link.Type) == "sharedStrings":
			err = cmp.Or(err, w.readStrings(part))
		case path.Base(link.Type) == "styles":
			err = cmp.Or(err, w.readStyles(part))
		}
	}
	return w, err
}

func (w *workbook) decode(part string, into any) error {
	return w.read(part, func(decoder *xml.Decoder) error { return decoder.Decode(into) })
}

func (w *workbook) read(part string, use func(*xml.Decoder) error) error {
	file, err := w.archive.Open(part)
	if err != nil {
		return err
	}
	defer file.Close()
	return use(xml.NewDecoder(file))
}

// walk passes each element's start to start, and its end, with the text of the
// latest <v> or run of <t>, to end.
func (w *workbook) walk(part string, start func(xml.StartElement), end func(name string, text []byte) error) error {
	return w.read(part, func(decoder *xml.Decoder) error {
		var text []byte
		var inValue, phonetic bool
		for {
			token, err := decoder.RawToken()
			switch token := token.(type) {
			case xml.StartElement:
				name := token.Name.Local
				inValue = name == "v" || name == "t" && !phonetic
				phonetic = phonetic || name == "rPh"
				if name == "c" || name == "si" {
					text = text[:0]
				}
				start(token)
			case xml.CharData:
				if inValue {
					text = append(text, token...)
				}
			case xml.EndElement:
				inValue = false
				phonetic = phonetic && token.Name.Local != "rPh"
				err = end(token.Name.Local, text)
			}
			if errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
		}
	})
}

func (w *workbook) readStrings(part string) error {
	return w.walk(part, func(xml.StartElement) {}, func(name string, text []byte) error {
		if name == "si" {
			w.strings = append(w.strings, strings.ReplaceAll(string(text), "_x000D_", "\r"))
		}
		return nil
	})
}

func (w *workbook) readStyles(part string) error {
	type format struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var styles struct {
		Formats []format `xml:"numFmts>numFmt"`
		Cells   []format `xml:"cellXfs>xf"`
	}
	err := w.decode(part, &styles)
	// The formats that are built in have only a number. "d" stands for a date, and "h" for a clock.
	codes := map[int]string{22: "d h"}
	for _, builtIn := range []struct {
		from, to int
		code     string
	}{{14, 17, "d"}, {18, 21, "h"}, {27, 31, "d"}, {32, 35, "h"}, {36, 36, "d"}, {45, 47, "h"}, {50, 58, "d"}} {
		for id := builtIn.from; id <= builtIn.to; id++ {
			codes[id] = builtIn.code
		}
	}
	for _, custom := range styles.Formats {
		codes[custom.ID] = custom.Code
	}
	for _, cell := range styles.Cells {
		w.styles = append(w.styles, styleOf(codes[cell.ID]))
	}
	return err
}

// styleOf looks for the letters of a date in a number format, outside its literal text.
func styleOf(code string) (style dateStyle) {
	for code = strings.ToLower(code); code != ""; code = code[min(1, len(code)):] {
		switch code[0] {
		case '"':
			code = code[1+max(0, strings.IndexByte(code[1:], '"')):]
		case '[':
			code = code[max(0, strings.IndexByte(code, ']')):]
		case '\\', '_', '*':
			code = code[1:]
		case 'd', 'y':
			style.date = true
		case 'h', 's':
			style.clock = true
		}
	}
	return style
}

// rows passes each row of a sheet to use, as text.
func (w *workbook) rows(sheet sheetEntry, use func(number int, cells []string) error) error {
	var cells []string
	var number, column, style int
	var kind string
	start := func(element xml.StartElement) {
		switch element.Name.Local {
		case "row":
			number++
			column = -1
			cells = cells[:0]
		case "c":
			column++
			style, kind = 0, ""
		default:
			return
		}
		for _, attribute := range element.Attr {
			switch element.Name.Local + attribute.Name.Local {
			case "rowr":
				number, _ = strconv.Atoi(attribute.Value)
			case "cr":
				column = columnOf(attribute.Value)
			case "cs":
				style, _ = strconv.Atoi(attribute.Value)
			case "ct":
				kind = attribute.Value
			}
		}
	}
	return w.walk(sheet.part, start, func(name string, text []byte) error {
		switch {
		case name == "row":
			return use(number, cells)
		case name != "c" || len(text) == 0:
		case column < 0 || column >= MaxColumns:
			return errManyColumns
		default:
			cells = append(cells, make([]string, max(0, column+1-len(cells)))...)
			cells[column] = strings.TrimSpace(w.cellText(string(text), kind, style))
		}
		return nil
	})
}

// columnOf is 0 for A1 and 26 for AA1.
func columnOf(reference string) (column int) {
	for _, letter := range strings.TrimRight(reference, "0123456789") {
		column = min(26*column+int(letter-'A')+1, MaxColumns+1)
	}
	return column - 1
}

func (w *workbook) cellText(text, kind string, style int) string {
	const lastDay = 2958466 // of the year 9999
	x, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil:
	case kind == "s" && 0 <= x && x < float64(len(w.strings)):
		return w.strings[int(x)]
	case kind == "b":
		return strconv.FormatBool(x != 0)
	case (kind == "" || kind == "n") && w.showsTime(style) && 0 <= x && x < lastDay:
		return w.timeText(x, w.styles[style])
	}
	return text
}

func (w *workbook) showsTime(style int) bool {
	return 0 <= style && style < len(w.styles) && w.styles[style] != dateStyle{}
}

// timeText writes a number of days since the epoch, to the millisecond.
func (w *workbook) timeText(serial float64, style dateStyle) string {
	days, fraction := math.Modf(serial)
	t := w.epoch.AddDate(0, 0, int(days))
	t = t.Add(time.Duration(math.Round(fraction*86400e3)) * time.Millisecond)
	switch {
	case days == 0:
		return t.Format("15:04:05.999")
	case fraction == 0 && !style.clock:
		return t.Format(time.DateOnly)
	}
	return t.Format("2006-01-02T15:04:05.999")
}
