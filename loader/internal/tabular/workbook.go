package tabular

import (
	"archive/zip"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A workbook is the little of an xlsx file (ECMA-376) that its values depend on.
//
// It is written by hand because excelize adds a quarter to every start of the program,
// and does not say which numbers of a streamed sheet are dates. The tests write
// workbooks with it.
type workbook struct {
	parts   map[string]*zip.File // by name, in lower case
	sheets  []sheetEntry
	strings []string
	styles  []numberStyle

	from1904     bool // day 0 is the first of that year
	uncalculated bool // its writer left the formulas to whoever opens it
}

type sheetEntry struct {
	Name, State string
	part        string
}

var errLargeWorkbook = fmt.Errorf("unpacked, it is larger than %d MiB, which is the limit", MaxWorkbookBytes>>20)

func openWorkbook(contents *io.SectionReader) (*workbook, error) {
	archive, err := zip.NewReader(contents, contents.Size())
	if err != nil {
		return nil, err
	}
	w := &workbook{parts: map[string]*zip.File{}}
	left := uint64(MaxWorkbookBytes)
	for _, member := range archive.File {
		if member.UncompressedSize64 > left { // reading one checks that it is true
			return nil, errLargeWorkbook
		}
		left -= member.UncompressedSize64
		w.parts[partKey(member.Name)] = member
	}
	_, roots, err := w.links("")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	main := cmp.Or(roots["officeDocument"], "xl/workbook.xml")
	if path.Ext(main) == ".bin" {
		return nil, errors.New("it is a binary workbook (xlsb); save it as xlsx or CSV")
	}
	err = w.readMain(main)
	if len(w.sheets) == 0 && (err == nil || errors.Is(err, fs.ErrNotExist)) {
		return nil, errors.New("it is some other zip archive; unpack it, or save it as xlsx or CSV")
	}
	return w, err
}

// partKey is the same for all the spellings of a part's name.
func partKey(name string) string {
	return strings.ToLower(path.Join("/", strings.ReplaceAll(unescape(name), `\`, "/")))
}

// links returns the parts that a part refers to, by id and by kind. The archive's own are those of "".
func (w *workbook) links(from string) (byID, byKind map[string]string, err error) {
	byID, byKind = map[string]string{}, map[string]string{}
	folder, name := path.Split(from)
	err = w.walk(folder+"_rels/"+name+".rels", func(_ *xmlReader, element xml.StartElement) error {
		part := attribute(element, "Target")
		if !path.IsAbs(part) {
			part = path.Join(folder, part)
		}
		byID[attribute(element, "Id")] = part
		byKind[path.Base(attribute(element, "Type"))] = part
		return nil
	})
	return byID, byKind, err
}

func (w *workbook) readMain(part string) error {
	byID, byKind, err := w.links(part)
	if err != nil {
		return err
	}
	isTrue := func(element xml.StartElement, name string) bool {
		truth, _ := strconv.ParseBool(attribute(element, name))
		return truth
	}
	err = w.walk(part, func(_ *xmlReader, element xml.StartElement) error {
		switch element.Name.Local {
		case "workbookPr":
			w.from1904 = w.from1904 || isTrue(element, "date1904")
		case "calcPr":
			w.uncalculated = isTrue(element, "fullCalcOnLoad")
		case "sheet":
			w.sheets = append(w.sheets, sheetEntry{
				attribute(element, "name"), attribute(element, "state"), partKey(byID[attribute(element, "id")]),
			})
		}
		return nil
	})
	return cmp.Or(err, w.readStrings(byKind["sharedStrings"]), w.readStyles(byKind["styles"]))
}

// walk passes the start of each element of a part to use, which may read on.
func (w *workbook) walk(part string, use func(*xmlReader, xml.StartElement) error) error {
	member := w.parts[partKey(part)]
	if member == nil {
		return fmt.Errorf("its part %q: %w", part, fs.ErrNotExist)
	}
	file, err := member.Open()
	if err != nil {
		return err
	}
	defer file.Close()
	x := newXMLReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), false)
	for err == nil {
		var token xml.Token
		x.renew()
		token, err = x.next()
		if element, starts := token.(xml.StartElement); starts {
			err = use(x, element)
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (w *workbook) readStrings(part string) error {
	if part == "" {
		return nil
	}
	return w.walk(part, func(x *xmlReader, element xml.StartElement) error {
		if element.Name.Local != "si" {
			return nil
		}
		content, err := readCellContent(x)
		w.strings = append(w.strings, unescapeCell(string(content.text)))
		return err
	})
}

func (w *workbook) readStyles(part string) error {
	if part == "" {
		return nil
	}
	custom := map[string]numberStyle{}
	return w.walk(part, func(x *xmlReader, element xml.StartElement) error {
		if len(x.open) != 3 {
			return nil
		}
		id := attribute(element, "numFmtId")
		switch x.open[1] {
		case "numFmts":
			custom[id] = styleOf(attribute(element, "formatCode"))
		case "cellXfs":
			style, isCustom := custom[id]
			if !isCustom {
				style = builtInStyle(id)
			}
			w.styles = append(w.styles, style)
		}
		return nil
	})
}

// rows passes each row of a sheet to use, up to its last cell that holds anything.
func (w *workbook) rows(sheet sheetEntry, use func(number int, cells []sheetCell) error) error {
	var cells []sheetCell
	var number, column int
	err := w.walk(sheet.part, func(x *xmlReader, element xml.StartElement) error {
		switch element.Name.Local {
		case "row":
			if err := use(number, cells); err != nil {
				return err
			}
			stated, _ := strconv.Atoi(attribute(element, "r"))
			number, column, cells = cmp.Or(max(0, stated), number+1), -1, cells[:0]
		case "c":
			column++
			if reference := attribute(element, "r"); reference != "" {
				column = columnOf(reference)
			}
			cell, err := w.readCell(x, element)
			switch {
			case err != nil:
				return fmt.Errorf("row %d: %w", number, err)
			case cell == sheetCell{}:
				return nil
			case column < 0 || column >= MaxColumns:
				return errManyColumns
			}
			cells = append(cells, make([]sheetCell, max(0, column+1-len(cells)))...)
			cells[column] = cell
		}
		return nil
	})
	if err != nil {
		return err
	}
	return use(number, cells)
}

// columnOf is 0 for A1 and 26 for AA1.
func columnOf(reference string) (column int) {
	for _, letter := range strings.TrimRight(reference, "0123456789") {
		column = min(26*column+int(letter-'A')+1, MaxColumns+1)
	}
	return column - 1
}

// cellName is AA1 for column 26 of row 1.
func cellName(column, row int) string {
	name := strconv.Itoa(row)
	for ; column >= 0; column = column/26 - 1 {
		name = string(rune('A'+column%26)) + name
	}
	return name
}
