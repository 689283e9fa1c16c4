package loader_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/nearish/loader"
)

func (d database) importText(text string, options loader.Common) error {
	options.Table = "t"
	options.Stdin = strings.NewReader(text)
	_, err := loader.Import(d.Context(), d.Conn, []string{"-"}, options)
	return err
}

func TestAColumnDecidesWhatIsAppendedToIt(t *testing.T) {
	const zoned = "2021-03-01 12:00:00.5+02:00"
	for _, c := range []struct{ declared, first, cells, want string }{
		{"TEXT", "'AB12'", "1.10\n12E3\n1,234\nNA", "'1.10' '12E3' '1,234' 'NA'"},
		{"VARCHAR(9)", "NULL", "1.10", "'1.10'"},
		{"TEXT", "'true'", "false", "'false'"},
		{"TEXT", "'13/04/2020'", "01/02/2020", "'01/02/2020'"},
		{"TEXT", "'2020-01-01 10:00:00'", zoned + "\n2021-03-02", "'2021-03-01 10:00:00.500' '2021-03-02 00:00:00'"},
		{"DATETIME", "'2020-01-01T10:00:00Z'", zoned, "'2021-03-01T10:00:00.5Z'"},
		{"TEXT", "'2020-01-01T10:00:00+01:00'", zoned, "'2021-03-01T12:00:00.5+02:00'"},
		{"TEXT", "'2020-01-01T10:00:00'", "13/04/2021 08:00", "'2021-04-13T08:00:00'"},
		{"REAL", "1.5", "M\nNA", "NULL NULL"},
		{"INTEGER", "1", "true", "1"},
		{"", "'AB12'", "1.10", "'1.10'"},
		{"INTEGER", "1", "007", "error: codes such as 007"},
		{"NUMERIC", "1", "12E3", "error: codes such as 007"},
		{"REAL", "1.5", "high", "error: are not numbers"},
		{"REAL", "1.5", "9007199254740993", "error: would round"},
	} {
		d := newDatabase(t)
		create := "CREATE TABLE t(v " + c.declared + "); INSERT INTO t VALUES (" + c.first + ")"
		if _, err := d.ExecContext(t.Context(), create); err != nil {
			t.Fatal(err)
		}
		reading := loader.Reading{Separator: "bar", Header: true}
		err := d.importText("V\n"+c.cells+"\n", loader.Common{Append: true, Reading: reading})
		if cause, refused := strings.CutPrefix(c.want, "error: "); refused && err != nil {
			if !strings.Contains(err.Error(), cause) {
				t.Errorf("%v: got %v", c, err)
			}
		} else if err != nil {
			t.Errorf("%v: %v", c, err)
		} else {
			d.expect("quote(v)", c.first+" "+c.want)
		}
	}
}

func TestImportedValuesWorkInSQL(t *testing.T) {
	d := newDatabase(t)
	const text = "t,seen,class\n2021-03-01T08:00,true,3\n2021-03-01T13:00,false,2\n2021-03-02,true,A\n"
	if err := d.importText(text, loader.Common{}); err != nil {
		t.Fatal(err)
	}
	d.expect("(t >= datetime('2021-03-01 12:00')) || (t = datetime(t)) || seen || (class IN ('3', 'A'))",
		"0111 1100 1111")
}

func TestAnImportOfNoUsableRowFails(t *testing.T) {
	for _, text := range []string{"a,b\n", "a,b\n\"x\"y,1\n\"z\"w,2\n"} {
		err := newDatabase(t).importText(text, loader.Common{SkipBad: true, Reading: loader.Reading{Separator: ","}})
		if err == nil || !strings.Contains(err.Error(), "no row can be used") {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestDigitsOfADateAreNotSeconds(t *testing.T) {
	for _, digits := range []string{"2022090107", "202209010700", "20220901070000"} {
		d, text := newDatabase(t), "t,x\n"+digits+",1\n"
		options := loader.Options{Bucket: "t=6h", Coords: columns("x")}
		if _, err := d.load(text, options); err == nil || !strings.Contains(err.Error(), "--date-order") {
			t.Errorf("%s: got %v", digits, err)
		}
		options.Reading.DateOrder = "ymd"
		d.mustLoad(text, options)
		d.expect("id", "2022-09-01T06:00:00")
	}
}

func TestCellsOfALoad(t *testing.T) {
	many := func(row string) string { return strings.Repeat(row, 5000) }
	tenths := loader.Common{Reading: loader.Reading{Factors: []string{"x=0.1"}, Missing: []string{"999", "0.3"}}}
	for _, c := range []struct {
		options    loader.Options
		text, want string
	}{
		{loader.Options{Coords: columns("a,b"), LatLon: true}, "a,b\n48.5N,9°15′W\n", "1=[48.5,-9.25]"},
		{loader.Options{Common: tenths, Coords: columns("x")}, "x\n282N\n999\n3\n", "1=[28.2] 3=[0.3]"},
		{loader.Options{ID: columns("t"), Coords: columns("x")},
			"t,x\n2020-01-01 10:00:00.50+01:00,1\n", "2020-01-01T10:00:00.50+01:00=[1]"},
		{loader.Options{ID: columns("id"), Coords: columns("x")}, "id,x\n" + many("1,1\n") + "M,2\n", "1=[1] M=[2]"},
		{loader.Options{ID: columns("id"), Coords: columns("x")},
			"id;x\n" + many("1;1\n") + "2;2,5\n", "1=[1] 2=[2.5]"},
	} {
		d := newDatabase(t)
		d.mustLoad(c.text, c.options)
		d.expect("id || '=' || dist_center(obj)", c.want)
	}
}

func TestANameWithACommaIsRejoined(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.csv")
	if err := os.WriteFile(path, []byte("x,y,\"Air, C\"\n1,2,3\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	options := loader.Options{Coords: columns("x, y,Air, C")}
	options.RejoinNames(t.Context(), []string{path})
	if got := strings.Join(options.Coords, "|"); got != "x| y|Air, C" {
		t.Errorf("got %s", got)
	}
}
