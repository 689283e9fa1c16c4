package tabular

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"
)

// dump returns a table as a line of names, then a line for each row or bad row.
func dump(t testing.TB, options Options, stdin io.Reader, paths ...string) (string, error) {
	r, err := Open(t.Context(), paths, stdin, options, nil)
	if err != nil {
		return "", err
	}
	defer r.Close()
	table, err := r.Table(nil)
	if err != nil {
		return "", err
	}
	lines := []string{strings.Join(table.Names, " ")}
	for rows, err := range table.Rows() {
		if err != nil {
			return "", err
		}
		for row := range rows.Len() {
			if bad := rows.Invalid[row]; bad != nil {
				return "", bad
			}
			values := rows.Values[row*len(table.Names):][:len(table.Names)]
			lines = append(lines, strings.TrimSpace(fmt.Sprintln(values...)))
		}
		for _, bad := range rows.Bad {
			if bad.Ending == NoEnding {
				return "", bad
			}
			lines = append(lines, fmt.Sprintf("(%s %d is left out)", bad.Unit, bad.Number))
		}
	}
	return strings.Join(lines, "\n"), nil
}

func dumpText(t testing.TB, options Options, text string) string {
	result, err := dump(t, options, strings.NewReader(text), Stdin)
	if err != nil {
		return "error: " + err.Error()
	}
	return result
}

const (
	clean = "id,day,x\na,2020-04-13,1.5\nb,2020-04-03,-20.25\n"
	want  = "id day x\na 2020-04-13 1.5\nb 2020-04-03 -20.25"
)

func compressed(newWriter func(io.Writer) io.WriteCloser) string {
	var buffer bytes.Buffer
	w := newWriter(&buffer)
	_, _ = io.WriteString(w, clean)
	_ = w.Close()
	return buffer.String()
}

func workbookText(t *testing.T) string {
	book := excelize.NewFile()
	date, _ := book.NewStyle(&excelize.Style{NumFmt: 14})
	_, _ = book.NewSheet("Data")
	for cell, row := range map[string][]any{
		"B1": {"Survey"}, "B3": {"id", "day", "x"},
		"B4": {"a", 43934, 1.5}, "B6": {"b", 43924, -20.25},
	} {
		_ = book.SetSheetRow("Data", cell, &row)
	}
	_ = book.SetCellStyle("Data", "C4", "C6", date)
	buffer, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return buffer.String()
}

func parquetOf[T any](t *testing.T, rows ...T) string {
	var buffer bytes.Buffer
	if err := parquet.Write(&buffer, rows); err != nil {
		t.Fatal(err)
	}
	return buffer.String()
}

func TestOneTableSavedInManyWays(t *testing.T) {
	type row struct {
		ID  string  `parquet:"id,dict"`
		Day int32   `parquet:"day,date"`
		X   float32 `parquet:"x"`
	}
	encoder := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	utf16, _ := encoder.String(strings.ReplaceAll(clean, ",", "\t"))
	const secondRecord = `{"id":"b","day":"2020-04-03","x":-20.25}`
	for name, text := range map[string]string{
		"clean":         clean,
		"unended":       strings.TrimSpace(clean),
		"crlf":          "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"cr":            strings.ReplaceAll(clean, "\n", "\r"),
		"utf-16":        utf16,
		"bars":          strings.ReplaceAll(clean, ",", " | "),
		"spaces":        "  id  day   x \n a 2020-04-13 1.5\n  b\t2020-04-03  -20.25  \n",
		"german":        "sep=;\nid;day;x;;\n;;;;\na;13.04.2020;1,5;;\nb;03.04.2020;-20,25;;\n;;;;\n",
		"quoted":        `"id","day","x"` + "\n" + `"a", "4/13/2020", "1,5"` + "\n" + `"b","4/3/2020","-20,25"`,
		"title":         "Survey, spring,\nMade by hand\n\n" + clean,
		"units":         "id,day,x\n,yyyy-mm-dd,m/s\n" + clean[9:],
		"comments":      "# it's a \"survey\n#\n" + strings.Replace(clean, "\nb", "\n# \"moved\nb", 1),
		"header-hidden": "% made today\n% id day x\n% - - m\na 2020-04-13 1.5\nb 2020-04-03 -20.25\n",
		"joined":        strings.Replace(clean, "\nb", "\n\ufeffid,day,x\nb", 1),
		"json-lines":    `{"id":"a","day":"2020-04-13","x":1.5}` + "\n\n" + `{"x":-20.25,"day":"2020-04-03","id":"b"}`,
		"json-array":    "[\n" + `{"id":"a",` + "\n" + `"day":"2020-04-13","x":1.5},` + secondRecord + "]",
		"json-wrapped":  `{"n":2,"data":[{"id":"a","day":"2020-04-13","x":1.5},` + secondRecord + "]}",
		"gzip":          compressed(func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) }),
		"zstd":          compressed(func(w io.Writer) io.WriteCloser { z, _ := zstd.NewWriter(w); return z }),
		"xlsx":          workbookText(t),
		"parquet":       parquetOf(t, row{"a", 18365, 1.5}, row{"b", 18355, -20.25}),
	} {
		if got := dumpText(t, Options{}, text); got != want {
			t.Errorf("%s:\n%s", name, got)
		}
	}
}

func TestAwkwardTables(t *testing.T) {
	type nested struct {
		At   time.Time `parquet:"at,timestamp(millisecond)"`
		Big  uint64    `parquet:"big"`
		Code *string   `parquet:"code,optional"`
		List []float64 `parquet:"list,list"`
	}
	gzipped := compressed(func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) })
	for _, c := range []struct {
		options    Options
		text, want string
	}{
		{Options{}, "1 2\n3 4\n", "c1 c2\n1 2\n3 4"},
		{Options{}, "x\n1,5\n2,25\n", "x\n1.5\n2.25"},
		{Options{}, "name,city\nAna,New York\nBo,Oslo\n", "name city\nAna New York\nBo Oslo"},
		{Options{}, "#id,x\n#1,2\n#3,4\n", "#id x\n#1 2\n#3 4"},
		{Options{}, "MM,mm,,mm\n1,2,3,4\n", "MM mm_2 c3 mm_3\n1 2 3 4"},
		{Options{}, "id,x\na,ERR\na,1.5\nb,2.5\nb,3.5\n", "id x\na ERR\na 1.5\nb 2.5\nb 3.5"},
		{Options{}, "Rate,10\nx,y\n1,2\n3,4\n", "x y\n1 2\n3 4"},
		{Options{}, "% GPST x\n2023/07/11 06:04:32.0 1\n", "GPST x\n2023-07-11 06:04:32 1"},
		{Options{}, "a,b\n5\" disk,1\n\"x \"\"y\"\"\",2\n", "a b\n5\" disk 1\nx \"y\" 2"},
		{Options{}, "a,b,c\n1,2,3\n4,5,6\n7,8", "a b c\n1 2 3\n4 5 6\n(line 4 is left out)"},
		{Options{}, "a,b\nx,1\ny,2\nTotal,3\n", "a b\nx 1\ny 2\n(line 4 is left out)"},
		{Options{}, "a,b,c\n1,2,3\n4,5\n7,8,9\n", "line 3: only 2 of its 3 fields"},
		{Options{PadRows: true}, "a,b,c\n1,2,3\n4,5\n7,8,9\n", "a b c\n1 2 3\n4 5 <nil>\n7 8 9"},
		{Options{}, "a,b\n1,2\n3,4\n5,6,7\n", "line 4: 3 fields where there are 2"},
		{Options{}, "a,b\n1,2\n3,\"4\n5,6\n7,8\n", "line 3: a quote is never closed"},
		{Options{}, "a,b\n1,caf\xe9\n",
			`line 2: column "b": "caf\xe9" is not valid UTF-8; name the file's encoding with --encoding`},
		{Options{Encoding: "latin1"}, "a,\xb0C\n1,caf\xe9\n", "a °C\n1 café"},
		{Options{}, "a\x00,\x00b\x00\n\x00", "--encoding utf-16le"},
		{Options{Missing: []string{"b=99", "-1"}}, "a,B\n99,99.0\n-1,2\n", "a B\n99 <nil>\n<nil> 2"},
		{Options{Missing: []string{"tmep=99"}}, "temp\n1\n", `did you mean "temp"?`},
		{Options{}, `{"p":{"x":1},"id":"12"}` + "\n" + `{"late":[1, 2]}` + "\n" + `{"p":`,
			"p.x id late\n1 12 <nil>\n<nil> <nil> [1, 2]\n(line 3 is left out)"},
		{Options{}, `[{"a":1},{"a":2}`, "the array is not closed"},
		{Options{}, gzipped[:len(gzipped)-9], "cut short"},
		{Options{}, "PAR1 and no more", "not a readable Parquet file"},
		{Options{}, parquetOf(t,
			nested{time.UnixMilli(1500), 1 << 63, new("12"), []float64{1, 2.5}}, nested{At: time.Unix(0, 0)}),
			"at big code list\n1970-01-01 00:00:01.500 9223372036854775808 12 [1,2.5]\n" +
				"1970-01-01 00:00:00 0 <nil> []"},
		{Options{Format: "tsv"}, clean, `--format is "tsv"; want csv, geojson, json, `},
		{Options{Format: "csv"}, "PAR1,b\n1,2\n", "PAR1 b\n1 2"},
		{Options{}, "SQLite format 3\x00", "it is a database"},
	} {
		got := dumpText(t, c.options, c.text)
		if got != c.want && (!strings.HasPrefix(got, "error: ") || !strings.Contains(got, c.want)) {
			t.Errorf("%.60q\ngot  %s\nwant %s", c.text, got, c.want)
		}
	}
}

type endless byte

func (e endless) Read(buffer []byte) (int, error) {
	for i := range buffer {
		buffer[i] = byte(e)
	}
	return len(buffer), nil
}

func TestLimits(t *testing.T) {
	var bomb bytes.Buffer
	archive := zip.NewWriter(&bomb)
	_, _ = archive.CreateRaw(&zip.FileHeader{Name: "xl/sheet.xml", UncompressedSize64: MaxWorkbookBytes + 1})
	_ = archive.Close()
	startingWith := func(start string, then byte) io.Reader {
		return io.MultiReader(strings.NewReader(start), endless(then))
	}
	rows := "a,b\n" + strings.Repeat("1,2\n", 50_000)
	for i, input := range []io.Reader{
		endless('a'), startingWith(rows, '1'), startingWith(rows+`1,"`, '\n'), startingWith(`[{"a":"`, 'a'),
		strings.NewReader(strings.Repeat(strings.Repeat("1,", MaxColumns)+"1\n", 3)),
		strings.NewReader(`{"a":` + strings.Repeat("[", MaxJSONDepth) + strings.Repeat("]", MaxJSONDepth) + "}"),
		&bomb,
	} {
		_, err := dump(t, Options{}, input, Stdin)
		if err == nil || !strings.Contains(err.Error(), "which is the limit") {
			t.Errorf("input %d: got %v", i, err)
		}
	}
}

func TestQuotedLineBreaksAcrossChunks(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var text bytes.Buffer
	expected := []string{"n note"}
	w := csv.NewWriter(&text)
	_ = w.Write([]string{"n", "note"})
	for n := 0; text.Len() < 5*chunkBytes; n++ {
		note := "a"
		for range rng.IntN(12) {
			note += []string{"\n", "\n7,", `"`, ",", "b c", `""`}[rng.IntN(6)]
		}
		_ = w.Write([]string{fmt.Sprint(n), note + "z"})
		expected = append(expected, fmt.Sprint(n, " ", note, "z"))
	}
	w.Flush()
	if got := dumpText(t, Options{}, text.String()); got != strings.Join(expected, "\n") {
		t.Errorf("got %.300s", got)
	}
	wantLine := fmt.Sprintf("line %d:", bytes.Count(text.Bytes(), []byte("\n"))+1)
	if got := dumpText(t, Options{}, text.String()+"1,2,3\n"); !strings.Contains(got, wantLine) {
		t.Errorf("got %.300s; want an error at %s", got, wantLine)
	}
}

func TestManyFilesAreMatchedByName(t *testing.T) {
	folder := t.TempDir()
	for name, text := range map[string]string{
		"a.csv": "Day,Wind Speed\n03/04/2020,1\n", "b.txt": "wind_speed;day;new\n2,5;13/04/2020;x\n",
		"empty.csv": "", "_SUCCESS": "?", "README.md": "about",
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for _, path := range []string{folder, filepath.Join(folder, "[ab].*")} {
		got, err := dump(t, Options{}, nil, path)
		if err != nil || got != "Day Wind Speed new\n2020-04-03 1 <nil>\n2020-04-13 2.5 x" {
			t.Errorf("got %s, %v", got, err)
		}
	}
}

func TestAPipeIsCopiedOnlyWhileItMayBeReadAgain(t *testing.T) {
	const rows = chunkBytes
	text := "a,b\n" + strings.Repeat("1,2\n", rows)
	count := func(*File) (func(*Batch) (int, error), error) {
		return func(b *Batch) (int, error) { return b.Len(), nil }, nil
	}
	for _, again := range []bool{true, false} {
		r, err := Open(t.Context(), []string{Stdin}, strings.NewReader(text), Options{}, nil)
		if err != nil {
			t.Fatal(err)
		}
		defer r.Close()
		read := 0
		for n, err := range Each(r, func() bool { return again }, count) {
			if err != nil {
				t.Fatal(err)
			}
			read += n
		}
		copied := r.files[0].stream.spooled
		if read != rows || (copied == int64(len(text))) != again || r.spoiled() == again {
			t.Errorf("with mayReread %v: read %d rows, and copied %d of %d bytes", again, read, copied, len(text))
		}
	}
}

func FuzzSniff(f *testing.F) {
	for _, seed := range []string{
		clean, "# a b\n# m s\n1 2\n", "sep=;\na;b\n\"1\n\";2,5", `[{"a":[1,{"b":2}]}]`, "{\"a\":1}\n{\"a\":",
		"% t x\n2023/07/11 06:04 1\r", toa5, mixedLog, "x y\n1 4.5 7\n2 5.5 8\n", "a,b\n1,2\n\x00\x003,4\n5,\x00",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, options := range []Options{{}, {Records: "Fix"}, {PadRows: true}} {
			got := dumpText(t, options, text)
			if strings.Contains(got, "internal error") && !strings.Contains(text, "internal error") {
				t.Fatal(got)
			}
			if !strings.HasPrefix(got, "error: ") && !utf8.ValidString(got) {
				t.Fatalf("invalid text was let through: %q", got)
			}
		}
	})
}
