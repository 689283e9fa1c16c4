package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
)

// A desk is a folder of files and the database test.db, in which commands are run.
type desk struct{ *testing.T }

func newDesk(t *testing.T, files map[string]string) desk {
	t.Chdir(t.TempDir())
	d := desk{t}
	for path, text := range files {
		d.put(path, text)
	}
	return d
}

func (d desk) put(path, text string) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		d.Fatal(err)
	}
	write(d.T, path, text)
}

// words puts the database into a command line.
func words(command string) []string {
	all := strings.Fields(command)
	return append([]string{all[0], "test.db"}, all[1:]...)
}

func (d desk) run(command string) string {
	d.Helper()
	return nearish(d.T, words(command)...)
}

func (d desk) refuse(command, want string) {
	d.Helper()
	if _, stderr, status := try("", words(command)...); status == 0 || !strings.Contains(stderr, want) {
		d.Errorf("%s\ngot  %s\nwant %s", command, stderr, want)
	}
}

func (d desk) expect(sql, want string) {
	d.Helper()
	expect(d.T, "test.db", sql, want)
}

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return packed.String()
}

func parquetOf(t *testing.T, xs ...float64) string {
	type row struct {
		ID int64   `parquet:"id"`
		X  float64 `parquet:"x"`
	}
	var rows []row
	for _, x := range xs {
		rows = append(rows, row{1, x})
	}
	var file bytes.Buffer
	if err := parquet.Write(&file, rows); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestTheSameContentIsNotAppendedTwice(t *testing.T) {
	var log strings.Builder // longer than any buffer
	log.WriteString("id,x\n")
	for i := range 20_000 {
		fmt.Fprintf(&log, "1,%d.%030d\n", i, 0)
	}
	numbers := make([]float64, 20_000)
	for i := range numbers {
		numbers[i] = float64(i)
	}
	for command, count := range map[string]string{
		"load --id id --coords x": "sum(dist_count(obj))",
		"import":                  "count(*)",
	} {
		a, part := log.String(), parquetOf(t, numbers...)
		d := newDesk(t, map[string]string{
			"a.csv": a, "copy.csv": a, "a.gz": gzipped(a), "grown.csv": a + "1,5\n", "none.csv": "id,x\n",
			"a.parquet": part, "copy.parquet": part, "b.parquet": parquetOf(t, 7),
		})
		add := command + " --table t --append "
		d.refuse(add+"a.csv a.gz", "a.gz has the same content as a.csv")
		d.run(add + "a.csv none.csv a.parquet")
		for _, file := range []string{"a.csv", "copy.csv", "a.gz", "b.parquet copy.parquet"} {
			d.refuse(add+file, `table "t" already has the content of`)
		}
		for _, text := range []string{a, part} {
			if _, stderr, _ := try(text, words(add+"-")...); !strings.Contains(stderr, "content of standard input") {
				t.Errorf("%s from standard input: %s", command, stderr)
			}
		}
		d.refuse(add+"grown.csv", `grown.csv has grown: table "t" already has its start, up to row 20000`)
		d.expect("SELECT "+count+" FROM t", "40000")
		d.put("a.csv", "id,x\n1,9\n")
		d.run(add + "a.csv none.csv b.parquet")
		d.run(add + "a.csv --allow-repeat")
		d.expect("SELECT "+count+" FROM t; DELETE FROM t", "40003")
		d.run(add + "a.csv")
		d.run(add + "b.parquet")
		d.run(command + " --table t --replace a.csv")
		d.run(add + "b.parquet")
		d.expect("SELECT "+count+" FROM t", "2")
	}
}

func TestOtherDataFromTheSameBytesIsNoRepeat(t *testing.T) {
	const rows = "id,x,y\n1,0,10\n1,2,20\n"
	d := newDesk(t, map[string]string{"s=1/a.csv": rows, "s=2/a.csv": rows, "a.csv": rows, "b.csv": rows})
	const add = "load --table t --append --id id "
	d.run(add + "a.csv --coords x --where x<1")
	d.run(add + "a.csv --coords x --where x>1")
	d.refuse(add+"b.csv --coords X --where x>1", "already has")
	d.run(add + "a.csv --coords y --where x>1 --allow-other-columns")
	d.run(add + "s=1 s=2 --coords x")
	d.expect("SELECT dist_count(obj) FROM t", "7")
	d.run("load a.csv b.csv --table u --id _file --coords x")
	d.refuse("load a.csv --table u --id _file --coords x --append", "already has")
}

func TestOtherColumnsAreNotAppended(t *testing.T) {
	d := newDesk(t, map[string]string{
		"a.csv": "id,x,y\n1,0,0\n", "spelt.csv": "I D,X,Y\n2,0,0\n", "more.csv": "id,x,y,z\n3,0,0,1\n",
		"less.csv": "id,x\n4,0\n", "other.csv": "site,temp,dewp\n5,50,60\n",
	})
	const load, copyRows = "load --table t --append ", "import --table u --append "
	d.run(load + "a.csv --id id --coords x,y")
	d.run(load + "spelt.csv --id I_D --coords X,Y")
	d.run(load + "more.csv --id id --coords x,y")
	d.refuse(load+"other.csv --id site --coords temp,dewp", "--id [id] and not [site]")
	d.refuse(load+"more.csv --id id --coords x,z", "--coords [x y] and not [x z]")
	d.run(load + "other.csv --id site --coords temp,dewp --allow-other-columns")
	d.expect("SELECT group_concat(id, ' ') FROM t", "1 2 3 5")

	d.run(copyRows + "a.csv")
	d.expect("ALTER TABLE u ADD note DEFAULT 'new'", "")
	d.run(copyRows + "spelt.csv")
	d.refuse(copyRows+"more.csv", `the table lacks column "z"`)
	d.refuse(copyRows+"less.csv", `the files lack column "y"`)
	d.run(copyRows + "more.csv less.csv --allow-other-columns")
	d.expect("SELECT count(*), count(y), count(z) FROM u", "4,3,1")
}
