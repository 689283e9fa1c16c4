package loader_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jmoiron/sqlx"

	"example.com/nearish/loader"
	"example.com/nearish/sqlfuncs"
)

type database struct {
	testing.TB
	*sqlx.Conn
	path string
}

func newDatabase(t testing.TB) database {
	path := filepath.Join(t.TempDir(), "test.db")
	db := sqlx.MustOpen(sqlfuncs.DriverName, path+"?_sync=off")
	conn, err := db.Connx(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		conn.Close()
		db.Close()
	})
	return database{t, conn, path}
}

func (d database) load(text string, options loader.Options) (*loader.Report, error) {
	options.Table = "t"
	options.Stdin = strings.NewReader(text)
	return loader.Load(d.Context(), d.Conn, []string{"-"}, options)
}

func (d database) mustLoad(text string, options loader.Options) *loader.Report {
	d.Helper()
	report, err := d.load(text, options)
	if err != nil {
		d.Fatal(err)
	}
	return report
}

// expect compares an expression over the rows of t, joined by spaces.
func (d database) expect(expression, want string) {
	d.Helper()
	var got []string
	err := d.SelectContext(d.Context(), &got, "SELECT "+expression+" FROM t")
	if err != nil || strings.Join(got, " ") != want {
		d.Errorf("%s\ngot  %s, %v\nwant %s", expression, got, err, want)
	}
}

func columns(names string) []string { return strings.Split(names, ",") }

func TestLoadEqualsDistCloud(t *testing.T) {
	d, rng := newDatabase(t), rand.New(rand.NewPCG(1, 1))
	var text strings.Builder
	text.WriteString("id,x,y\n")
	rows := 600_000 // enough to drain the row buffers on the way
	if testing.Short() {
		rows = 2000
	}
	for row := range rows {
		id, decimals := rng.IntN(1+rng.IntN(70)), 2
		if row > rows/10*9 { // too many to pack
			decimals = 17
		}
		x := 100*rng.NormFloat64() + 1e3
		y := rng.NormFloat64() + 9
		fmt.Fprintf(&text, "%s%d,%.3f,%.*f\n", strings.Repeat("long-id", id%2), id, x, decimals, y)
	}
	d.mustLoad(text.String(), loader.Options{ID: columns("id"), Coords: columns("x,y")})
	raw := loader.Common{Table: "raw", Stdin: strings.NewReader(text.String())}
	if _, err := loader.Import(t.Context(), d.Conn, []string{"-"}, raw); err != nil {
		t.Fatal(err)
	}
	const clouds = "SELECT CAST(id AS TEXT), dist_cloud(x, y) FROM raw GROUP BY id"
	const allEqual = "count(*) = sum((CAST(id AS TEXT), obj) IN (" + clouds + "))"
	d.expect(allEqual+" AND sum(dist_count(obj)) = "+fmt.Sprint(rows), "1")
}

func TestWhatARowBecomes(t *testing.T) {
	const center = "id || '=' || dist_center(obj)"
	for _, c := range []struct {
		options                loader.Options
		text, expression, want string
	}{
		{loader.Options{ID: columns("a,b"), Coords: columns("x")},
			"a,b,x\np/q,r,1\np,q/r,2\np,q/r,4\n", center + " || a", `p\/q/r=[1]p/q p/q\/r=[3]p`},
		{loader.Options{ID: columns("ID"), Coords: columns("x")}, "id,x\n7,1\n007,2\n", "quote(id)", "'007' '7'"},
		{loader.Options{ID: columns("_file"), Coords: columns("c2")}, "1 2\n3 4\n", center, "-=[3]"},
		{loader.Options{Coords: columns("x")},
			"x,obj,Mag\n1,a,2.5\nNA,b,3\n5,c,\n", "id || obj_2 || quote(mag)", "1a2.5 3cNULL"},
		{loader.Options{ID: columns("id"), Coords: columns("x"), Weight: "w"},
			"id,x,w\n1,0,3\n1,4,1\n2,1,0\n", center, "1=[1]"},
		{loader.Options{Bucket: "t=1h", Coords: columns("x")},
			"t,x\n2020-01-01 10:59+01:00,1\n2020-01-01T09:00Z,3\n", center, "2020-01-01T09:00:00Z=[2]"},
		{loader.Options{Bucket: "t=1w", Coords: columns("x")},
			"t,x\n1578268799000,1\n1578268800000,3\n", "id", "2019-12-30 2020-01-06"},
		{loader.Options{Bucket: "t=3mo", Coords: columns("x")},
			"t,x\n20200630,1\n20200401,3\n", center, "2020-04-01=[2]"},
		{loader.Options{Bucket: "t=0.1", Coords: columns("x")}, "t,x\n0.3,1\n0.39,3\n", center, "0.3=[2]"},
		{loader.Options{Bucket: "t=1d", Coords: columns("x")},
			"t,x\n" + strings.Repeat("01/01/2020,1\n", 5000) + "01/02/2020,1\n01/13/2020,1\n",
			"id", "2020-01-01 2020-01-02 2020-01-13"},
		{loader.Options{Coords: columns("x,y"), SD: columns("s,4"), Scale: columns("3,1")},
			"x,y,s\n1,1,1\n2,2,\n", center + " || dist_spread(obj)", "1=[1,1]5.0"},
		{loader.Options{Coords: columns("x,y"), Scale: columns("standard")},
			"x,y\n0,7\n4,7\n", center + " || dist_mean(obj, '[0,8]')", "1=[0,7]1.0 2=[4,7]5.0"},
		{loader.Options{Coords: columns("lat,lon"), LatLon: true, SD: columns("3,4")},
			"lat,lon\n52,-5\n", center + " || round(dist_spread(obj), 9)", "1=[52,-5]5.0"},
		{loader.Options{ID: columns("id"), Object: `dist_box(dist_point(2 * "X Pos"), e) -- ±`, Where: "id != 'b'"},
			"id,X Pos,e\na,1,1\nb,oops,1\na,2,1\nc,3,\nd,4,1\n", center, "a=[3] d=[8]"},
	} {
		d := newDatabase(t)
		d.mustLoad(c.text, c.options)
		d.expect(c.expression, c.want)
	}
}

func TestSkippedRowsAreCountedAndListed(t *testing.T) {
	var listed []string
	options := loader.Options{ID: columns("id"), Coords: columns("x"), SD: columns("s")}
	options.SkipBad = true
	options.OnSkip = func(skip loader.Skip) error {
		listed = append(listed, fmt.Sprint(skip.Number, " ", skip.Reason))
		return nil
	}
	report := newDatabase(t).mustLoad("id,x,s\na,1,1\n,1,1\na,NA,1\n\na,1,\na,1,-1\na,1,1,1\na,2,1\na,1,1e", options)
	const want = "3 missing id, 4 missing coordinate, 6 missing error, 7 bad row, 8 bad row, 10 last line cut short"
	if got := strings.Join(listed, ", "); got != want || report.RowsRead != 8 || report.RowsSkipped() != 6 {
		t.Errorf("got %s; %s", got, report.Summary())
	}
}

func TestAppendPoolsOnTheRecordedScales(t *testing.T) {
	d := newDatabase(t)
	options := loader.Options{ID: columns("id"), Coords: columns("x,y"), Scale: columns("standard"), KeepSamples: true}
	d.mustLoad("id,x,y\n1,0,0\n1,4,20\n", options)
	options.Append, options.KeepSamples = true, false
	d.mustLoad("y,x,ID\n40,8,1\n10,2,2\n", options)
	d.expect("id || '=' || dist_center(obj) || dist_count(obj)", "1=[4,20]3 2=[2,10]1")
	d.expect("round(dist_mean(obj, '[0,0]'), 3)", "13.333 2")
	options.Append, options.Replace = false, true
	d.mustLoad("id,x,y\nz,1,1\n", options)
	d.expect("id || (SELECT count(*) FROM nearish_sources)", "z1")
}

func TestAFailedLoadNamesItsCauseAndChangesNothing(t *testing.T) {
	d := newDatabase(t)
	base := loader.Options{ID: columns("id"), Coords: columns("x,y")}
	d.mustLoad("id,x,y\n1,0,0\n1,1,1\n", base)
	base.Append = true
	const good = "id,x,y\n1,5,5\n2,6,6\n2,7,7\n"
	var many strings.Builder
	for id := range 20_000 {
		fmt.Fprintf(&many, "%d,1,1\n", id)
	}
	for _, c := range []struct {
		change     func(*loader.Options)
		text, want string
	}{
		{func(o *loader.Options) { o.Append = false }, good, "already exists; use --append"},
		{nil, good + "3,abc,1\n", `-, line 5: column "x": "abc" is not a number`},
		{nil, good + "3,1,inf\n", `"inf" is not a finite number`},
		{nil, good + "007,1,1\n", `column "id" of table "t" is INTEGER`},
		{nil, "id,x,yy\n1,2,3\n", `no column "y"`},
		{func(o *loader.Options) { o.Coords = columns("y,x") }, good, "was loaded with --coords [x y]"},
		{func(o *loader.Options) { o.Scale = columns("2") }, good, "has the scales 1 and not 2"},
		{func(o *loader.Options) { o.LatLon = true }, good, "the new ones are geographic"},
		{func(o *loader.Options) { o.LatLon = true }, good + "3,91,0\n", "swapped"},
		{func(o *loader.Options) { o.Weight = "x" },
			good + "3,-1,0\n", `"-1" is not a finite number that is not negative`},
		{func(o *loader.Options) { o.Where = "xx > 1" }, good, `no such column: xx (did you mean "x"?)`},
		{func(o *loader.Options) { o.Coords, o.Object = nil, "dist_gaussian(dist_point(x, y), 6 - x)" },
			good, "line 4: dist_gaussian: a σ is -1"},
		{func(o *loader.Options) { o.Append, o.Replace = false, true }, good + many.String(), "disk is full"},
	} {
		options := base
		if c.change != nil {
			c.change(&options)
		}
		if _, err := d.ExecContext(t.Context(), "PRAGMA max_page_count = 30"); err != nil {
			t.Fatal(err)
		}
		if _, err := d.load(c.text, options); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got  %v\nwant %s", err, c.want)
		}
		d.expect("id || dist_center(obj) || (SELECT count(*) FROM nearish_sources)", "1[0.5,0.5]1")
	}
}

func TestATableThatChangesDuringALoadIsNotWritten(t *testing.T) {
	const rescale = "UPDATE t SET obj = dist_from_json(json_set(json_remove(dist_json(obj), '$.center'), " +
		"'$.scales', json('[4]')))"
	for change, center := range map[string]string{"UPDATE t SET id = 7": "[1]", rescale: "[0.25]"} {
		d := newDatabase(t)
		options := loader.Options{Coords: columns("x")}
		d.mustLoad("x\n1\n", options)
		options.Append = true
		options.OnSkip = func(loader.Skip) error {
			_, err := d.ExecContext(t.Context(), change)
			return err
		}
		_, err := d.load("x\n2\nNA\n3\n", options)
		if err == nil || !strings.Contains(err.Error(), "changed while the files were read") {
			t.Errorf("%s: got %v", change, err)
		}
		d.expect("dist_center(obj)", center)
	}
}

func TestReadersWorkDuringAnImportThatIsThenCancelled(t *testing.T) {
	d := newDatabase(t)
	d.mustLoad("x\n1\n", loader.Options{Coords: columns("x")})
	file := filepath.Join(t.TempDir(), "rows.csv")
	text := "a,b\n" + strings.Repeat("1,"+strings.Repeat("x", 400)+"\n", 20_000) + "1,2,3\n"
	if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	reader := sqlx.MustOpen("sqlite", d.path) // which does not wait for a lock
	defer reader.Close()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	seen := 0
	options := loader.Common{Table: "t", Replace: true, SkipBad: true}
	options.OnSkip = func(loader.Skip) error {
		cancel()
		return reader.Get(&seen, "SELECT count(obj) FROM t")
	}
	_, err := loader.Import(ctx, d.Conn, []string{file}, options)
	if !errors.Is(err, context.Canceled) || seen != 1 {
		t.Errorf("got %v, and the reader saw %d rows", err, seen)
	}
	d.expect("dist_center(obj)", "[1]")
}
