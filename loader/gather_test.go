package loader_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"example.com/nearish/loader"
)

func (d database) run(statements string) {
	d.Helper()
	if _, err := d.ExecContext(d.Context(), statements); err != nil {
		d.Fatal(err)
	}
}

// files writes each text to a file, and returns their paths.
func (d database) files(texts ...string) (paths []string) {
	d.Helper()
	folder := d.TempDir()
	for i, text := range texts {
		paths = append(paths, filepath.Join(folder, fmt.Sprint(i)))
		if err := os.WriteFile(paths[i], []byte(text), 0o666); err != nil {
			d.Fatal(err)
		}
	}
	return paths
}

func (d database) mustLoadFiles(paths []string, options loader.Options) {
	d.Helper()
	options.Table = "t"
	if _, err := loader.Load(d.Context(), d.Conn, paths, options); err != nil {
		d.Fatal(err)
	}
}

func (d database) expectRefusal(text string, options loader.Options, want string) {
	d.Helper()
	if _, err := d.load(text, options); err == nil || !strings.Contains(err.Error(), want) {
		d.Errorf("got  %v\nwant %s", err, want)
	}
}

// dirtyRows returns three files. Some rows lack a value or weigh nothing, and the last file cannot be packed.
func dirtyRows(rng *rand.Rand, rows int, idOf func(row int) string) (texts []string) {
	for file, decimals := range []int{1, 3, 15} {
		var text strings.Builder
		text.WriteString("id,x,y,s,w\n")
		for row := file * rows / 3; row < (file+1)*rows/3; row++ {
			x := fmt.Sprintf("%.*f", decimals, 50*rng.NormFloat64())
			if rng.IntN(20) == 0 {
				x = "NA"
			}
			fmt.Fprintf(&text, "%s,%s,%.2f,%.1f,%d\n", idOf(row), x, rng.NormFloat64(), 1+rng.Float64(), rng.IntN(5))
		}
		texts = append(texts, text.String())
	}
	return texts
}

// expectMoments compares the weighted mean and the variance of each object of t with sums over the table raw.
func (d database) expectMoments(weight, sd, condition string) {
	d.Helper()
	d.run(fmt.Sprintf(`CREATE TABLE truth AS
		SELECT CAST(id AS TEXT) AS name, count(*) AS n, sum(k * x) / sum(k) AS mx, sum(k * y) / sum(k) AS my,
			sum(k * (x * x + y * y + 2 * %[2]s * %[2]s)) / sum(k) AS square
		FROM (SELECT *, 1.0 * %[1]s AS k FROM raw) WHERE x IS NOT NULL AND k > 0 AND %[3]s GROUP BY id;
		CREATE INDEX names ON truth (name)`, weight, sd, condition))
	const agrees = `(SELECT dist_count(obj) = n AND abs(dist_center(obj, 1) - mx) + abs(dist_center(obj, 2) - my) < 1e-9
		AND abs(dist_mean(obj, '[0,0]') / square - 1) < 1e-6 FROM truth WHERE name = CAST(id AS TEXT))`
	d.expect("(count(*) - total("+agrees+")) || ' ' || (count(*) - (SELECT count(*) FROM truth))", "0.0 0")
}

func TestLoadEqualsGroupBy(t *testing.T) {
	const rows, objects = 1500, 150
	rng := rand.New(rand.NewPCG(2, 2))
	orders := map[string]func(row int) int{
		"shuffled":    func(int) int { return rng.IntN(objects) },
		"grouped":     func(row int) int { return row * objects / rows },
		"interleaved": func(row int) int { return row % objects },
		"single":      func(row int) int { return row * 7919 % rows },
	}
	spellings := []func(int) string{
		func(n int) string { return fmt.Sprint(n - 70) },
		func(n int) string { return fmt.Sprint(int64(n-70) * 1e12) },
		func(n int) string { return fmt.Sprint([]string{"a", "é", "seven-", "a long name "}[n%4], n) },
	}
	const gaussian = "dist_gaussian(dist_point(x, y), s)"
	xy := columns("x,y")
	for i, c := range []struct {
		options               loader.Options
		weight, sd, condition string
	}{
		{loader.Options{Coords: xy}, "1", "0", "1"},
		{loader.Options{Coords: xy, Weight: "w", Where: "y > -1"}, "w", "0", "y > -1"},
		{loader.Options{Coords: xy, SD: columns("s")}, "1", "s", "1"},
		{loader.Options{Coords: xy, SD: columns("s"), Weight: "w"}, "w", "s", "1"},
		{loader.Options{Object: gaussian}, "1", "s", "1"},
		{loader.Options{Object: gaussian, Weight: "w", Where: "y < 1"}, "w", "s", "y < 1"},
	} {
		for j, order := range []string{"shuffled", "grouped", "interleaved", "single"} {
			t.Run(fmt.Sprint(i, order), func(t *testing.T) {
				d, spell := newDatabase(t), spellings[(i+j)%len(spellings)]
				paths := d.files(dirtyRows(rng, rows, func(row int) string { return spell(orders[order](row)) })...)
				if _, err := loader.Import(t.Context(), d.Conn, paths, loader.Common{Table: "raw"}); err != nil {
					t.Fatal(err)
				}
				options := c.options
				options.ID = columns("id")
				d.mustLoadFiles(paths[1:], options)
				options.Append = true
				d.mustLoadFiles(paths[:1], options)
				d.expectMoments(c.weight, c.sd, c.condition)
			})
		}
	}
}

func TestWeightsAndErrorBarsSurviveADrain(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes over half a million rows")
	}
	// Each object has as many rows at its id − 1 with a weight of 3 as at its id + 3 with a weight of 1.
	var cycle strings.Builder
	for id := range 40 {
		fmt.Fprintf(&cycle, "%d,%d,2,3\n%[1]d,%[3]d,2,1\n", id, id-1, id+3)
	}
	d := newDatabase(t)
	options := loader.Options{ID: columns("id"), Coords: columns("x"), SD: columns("s"), Weight: "w"}
	d.mustLoad("id,x,s,w\n"+strings.Repeat(cycle.String(), 7500), options)
	const variance = "(3 * 1 + 1 * 9) / 4.0 + 2 * 2"
	d.expect("sum(dist_count(obj) = 15000 AND abs(dist_center(obj, 1) - id) < 1e-9 AND "+
		"abs(dist_mean(obj, dist_point(id)) - ("+variance+")) < 1e-6)", "40")
}

func TestALateWordAmongIDsPutsNAInDoubt(t *testing.T) {
	numbers := "id,x\n" + strings.Repeat("1,1\n", 5000) + "NA,2\n"
	options := loader.Options{ID: columns("id"), Coords: columns("x")}
	options.Replace = true
	d := newDatabase(t)
	d.mustLoad(numbers, options)
	d.expect("id", "1")
	d.expectRefusal(numbers+"ZA,3\n", options, `--missing "id"=NA or --type "id"=text`)
	options.Reading = loader.Reading{Types: []string{"id=text"}}
	d.mustLoad(numbers+"ZA,3\n", options)
	d.expect("group_concat(id ORDER BY id)", "1,NA,ZA")
	options.Reading = loader.Reading{Missing: []string{"id=NA"}}
	d.mustLoad(numbers+"ZA,3\n", options)
	d.expect("group_concat(id ORDER BY id)", "1,ZA")
}

func TestALateDecimalCommaIsReadOrRefused(t *testing.T) {
	d, options := newDatabase(t), loader.Options{ID: columns("id"), Coords: columns("x")}
	d.expectRefusal("id,x\n"+strings.Repeat("1,1\n", 5000)+"2,\"1,5\"\n", options, "--decimal")
	d.mustLoad("id;x\n"+strings.Repeat("1;1\n", 5000)+"2;1,5\n", options)
	d.expect("dist_center(obj)", "[1] [1.5]")
}

func TestTimesWithAndWithoutAZoneNeedAFlag(t *testing.T) {
	text := "id,t,x\n" + strings.Repeat("a,2021-03-01T10:00:00+02:00,1\n", 5000) + "a,2021-03-01 08:00:00,2\n"
	for _, c := range []struct {
		options          loader.Options
		expression, want string
	}{
		{loader.Options{Time: "t"}, "DISTINCT time", "2021-03-01 08:00:00"},
		{loader.Options{Bucket: "t=1d"}, "id || ' ' || dist_count(obj)", "a/2021-03-01 5001"},
		{loader.Options{Bucket: "t=1h"}, "", "first import it"}, // as one hour would have two ids
	} {
		d, options := newDatabase(t), c.options
		options.ID, options.Coords = columns("id"), columns("x")
		d.expectRefusal(text, options, "times with a zone and times without")
		options.Reading.Types = []string{"t=time"}
		if c.expression == "" {
			d.expectRefusal(text, options, c.want)
			continue
		}
		d.mustLoad(text, options)
		d.expect(c.expression, c.want)
	}
}

func TestAFloatIDKeepsItsDigits(t *testing.T) {
	type row struct{ ID, X float64 }
	var file strings.Builder
	if err := parquet.Write(&file, []row{{1234567, 1}, {21e6, 2}}); err != nil {
		t.Fatal(err)
	}
	d := newDatabase(t)
	d.mustLoadFiles(d.files(file.String()), byID(false))
	d.expect("quote(id)", "1234567 21000000")
}
