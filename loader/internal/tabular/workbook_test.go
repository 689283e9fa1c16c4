package tabular

import (
	"archive/zip"
	"io"
	"maps"
	"strings"
	"testing"
)

const bookStyles = `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="[h]:mm"/>
<numFmt numFmtId="165" formatCode="mmm"/><numFmt numFmtId="166" formatCode="[Red]0.0&quot; days&quot;"/></numFmts>
<cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs><xf numFmtId="0"/><xf numFmtId="46"/><xf numFmtId="164"/>
<xf numFmtId="165"/><xf numFmtId="166"/><xf numFmtId="22"/><xf numFmtId="20"/>
<xf numFmtId="49"/></cellXfs></styleSheet>`

// bookOf returns a workbook whose parts have unusual names, with some of them replaced.
func bookOf(replaced map[string]string) string {
	parts := map[string]string{
		"_rels/.rels": `<r><Relationship Type="x/officeDocument" Target="/data/main.xml"/></r>`,
		"data/_rels/main.xml.rels": `<r><Relationship Id="1" Type="x/worksheet" Target="../My%20Sheet.xml"/>
			<Relationship Type="x/styles" Target="styles.xml"/>
			<Relationship Type="x/sharedStrings" Target="s.xml"/></r>`,
		"data/main.xml":   `<workbook><sheets><sheet name="S" r:id="1"/></sheets></workbook>`,
		"data/styles.xml": bookStyles,
		"data/s.xml":      `<sst><si><t>x</t></si><si><r><t>1.</t></r><r><t>10</t></r><rPh><t>no</t></rPh></si></sst>`,
		"my sheet.xml":    sheetOf(`<c><v>1</v></c>`),
	}
	maps.Copy(parts, replaced)
	var book strings.Builder
	archive := zip.NewWriter(&book)
	for name, text := range parts {
		part, _ := archive.CreateHeader(&zip.FileHeader{Name: name})
		_, _ = io.WriteString(part, text)
	}
	_ = archive.Close()
	return book.String()
}

// sheetOf has the header x, and a row for each cell.
func sheetOf(cells ...string) string {
	return `<worksheet><sheetData><row><c t="s"><v>0</v></c></row><row>` + strings.Join(cells, "</row><row>") +
		"</row></sheetData></worksheet>"
}

var cellCases = map[string]string{
	`<c><v>1.234567E6</v></c>`:                               "x=1234567",
	`<c><v>0.10000000000000001</v></c>`:                      "x=0.1",
	`<c><v>12345678901234567</v></c>`:                        "x=12345678901234567",
	`<c s="1"><v>1.5</v></c>`:                                "x=129600",
	`<c s="2"><v>-0.5</v></c>`:                               "x=-43200",
	`<c s="3"><v>45123</v></c>`:                              "x=<2023-07-16>",
	`<c s="3"><v>1</v></c>`:                                  "x=<1900-01-01>",
	`<c s="4"><v>45123</v></c>`:                              "x=45123",
	`<c s="5"><v>45123.500005787</v></c>`:                    "x=<2023-07-16T12:00:00.5>",
	`<c s="6"><v>0.75</v></c>`:                               "x=<18:00:00>",
	`<c s="6"><v>1.5</v></c>`:                                "x=<36:00:00>",
	`<c t="d"><v>2020-01-02T03:04:05</v></c>`:                "x=<2020-01-02T03:04:05>",
	`<c t="str" s="7"><v>12</v></c>`:                         "x='12'",
	`<c t="str"><v>0,125</v></c>`:                            "x=<0,125>",
	`<c t="b"><v>1</v></c>`:                                  "x=1",
	`<c t="e"><f>1/0</f><v>#DIV/0!</v></c>`:                  "",
	`<c t="s"><v>1</v></c>`:                                  "x='1.10'",
	`<c t="s"><v>2</v></c>`:                                  "error: shared string",
	`<c t="inlineStr"><v>7</v><is><t>a_x000D_b</t></is></c>`: "x=<a\rb>",
	`<c><v>7</v><is><t>seven</t></is></c>`:                   "x=7",
	`<c><f>1+1</f><v>2</v></c>`:                              "x=2",
	`<c><f>1-1</f><v>0</v></c>`:                              "x=0",
	`<c t="str"><f>""</f><v/></c>`:                           "",
	`<c><f>1+1</f><v/></c>`:                                  "error: the formula in cell A2 has no saved result",
	`<c r="AB2" t="str"><f>A1</f></c>`:                       "error: the formula in cell AB2",
	`<c r="XFD2"><v>1</v></c>`:                               "error: which is the limit",
	`<c><v>1</c>`:                                            "error: XML syntax error",
}

func TestWorkbookCells(t *testing.T) {
	for cell, want := range cellCases {
		checkCells(t, Options{Header: true}, bookOf(map[string]string{"my sheet.xml": sheetOf(cell)}), want)
	}
}

func TestWorkbookProperties(t *testing.T) {
	for _, c := range []struct{ property, sheet, want string }{
		{`<workbookPr date1904="1"/>`, sheetOf(`<c s="3"><v>0</v></c>`, `<c s="3"><v>43661</v></c>`),
			"x=<1904-01-01> | x=<2023-07-16>"},
		{`<calcPr fullCalcOnLoad="1"/>`, sheetOf(`<c><f>1+1</f><v>0</v></c>`), "error: no saved result"},
		{"", sheetOf(`<c><v>2.125</v></c>`, `<c t="str"><v>1,5</v></c>`), "x=2.125 | x=<1,5>"},
		{"", strings.TrimSuffix(sheetOf(`<c><v>1</v></c>`), "</worksheet>"), "error: cut short"},
	} {
		main := `<workbook>` + c.property + `<sheets><sheet name="S" r:id="1"/></sheets></workbook>`
		checkCells(t, Options{}, bookOf(map[string]string{"data/main.xml": main, "my sheet.xml": c.sheet}), c.want)
	}
}

func TestANumericCellAmongDecimalCommas(t *testing.T) {
	sheet := sheetOf(`<c t="str"><v>1,5</v></c>`, `<c t="str"><v>2,25</v></c>`, `<c><v>2.125</v></c>`)
	if got := dumpText(t, Options{}, bookOf(map[string]string{"my sheet.xml": sheet})); got != "x\n1.5\n2.25\n2.125" {
		t.Error(got)
	}
}

// The parts are fuzzed inside a sound archive, whose checksums would otherwise stop every change.
func FuzzWorkbook(f *testing.F) {
	for cell := range cellCases {
		f.Add(sheetOf(cell), bookStyles)
	}
	f.Fuzz(func(t *testing.T, sheet, styles string) {
		book := bookOf(map[string]string{"my sheet.xml": sheet, "data/styles.xml": styles})
		_, _ = fuzzCells(t, Options{}, book)
		rows, _ := fuzzCells(t, Options{NoHeader: true}, book)
		if len(rows) > 1+strings.Count(sheet, "row") {
			t.Fatalf("got the rows %q", rows)
		}
	})
}
