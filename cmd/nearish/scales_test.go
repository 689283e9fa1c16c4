package main

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// A workbench is a database into which text is loaded.
type workbench struct {
	*testing.T
	db string
}

func newWorkbench(t *testing.T) workbench { return workbench{t, filepath.Join(t.TempDir(), "test.db")} }

// releasedWorkbench has tables in format 1. Object 1 of each is the samples 0 and 2: times 1000
// in scaled, as they are in plain, and times 10 in larger, which alone has a third sample.
func releasedWorkbench(t *testing.T) workbench {
	w := newWorkbench(t)
	write(t, w.db, read(t, "testdata/scaled-in-format-1.sqlite"))
	return w
}

func (w workbench) try(text, flags string) (stdout, stderr string, status int) {
	return try(text, append([]string{"load", w.db, "-", "--id", "id", "--table"}, strings.Fields(flags)...)...)
}

// load takes the table's name and then other flags.
func (w workbench) load(text, flags string) string {
	w.Helper()
	stdout, stderr, status := w.try(text, flags)
	if status != 0 {
		w.Fatalf("%s: %s", flags, stderr)
	}
	return stdout
}

func (w workbench) refuse(text, flags, want string) {
	w.Helper()
	if _, stderr, status := w.try(text, flags); status == 0 || !strings.Contains(stderr, want) {
		w.Errorf("%s\ngot  %s\nwant %s", flags, stderr, want)
	}
}

func (w workbench) expect(sql, want string) {
	w.Helper()
	expect(w.T, w.db, sql, want)
}

const (
	twoSamples  = "id,x\n1,0\n1,2\n"
	twoObjects  = twoSamples + "2,10\n2,12\n"
	allSpreads  = "SELECT group_concat(round(dist_spread(obj), 6), ' ') FROM "
	otherValues = "id,x\nc,0\nc,2\nd,1000\nd,1002\ne,10\ne,12\n"
)

func TestTablesJoinOnlyOnTheSameScales(t *testing.T) {
	w := newWorkbench(t)
	printed := w.load(twoObjects, "t --coords x --scale standard")
	w.expect("SELECT id, round(dist_center(obj, 1), 6) FROM dist_range('t', '[11]', 1, 0.5) JOIN t USING (id)",
		"2,11.0")
	factors := regexp.MustCompile(`scales: (\S+)`).FindStringSubmatch(printed)[1]
	for _, flags := range []string{"--scale " + factors, "--scale-like t"} {
		w.load(otherValues, "u --replace --coords x "+flags)
		w.expect("SELECT a, b FROM dist_join('t', 'u', 0.5, 0.9) ORDER BY a", "1,c\n2,e")
	}
	w.load(otherValues, "u --replace --coords x --scale standard")
	if _, stderr, _ := try("", w.db, "SELECT * FROM dist_join('t', 'u', 1, 0.9)"); !strings.Contains(stderr, factors) {
		t.Errorf("two scales gave %q", stderr)
	}
	w.refuse(twoSamples, "v --coords x --scale-like none", "no such table")
	w.refuse(twoSamples, "v --object dist_geo(x,x) --scale 2", "cannot be scaled")
	w.refuse(twoSamples, "v --object dist_point(x) --scale 2,3", "are for 2 coordinates")
}

func TestEveryKindOfRowIsScaledAlike(t *testing.T) {
	const (
		rows = "id,x,y\n1,0,0\n1,4,20\n"
		cell = "id,n,weight,mean_1,mean_2,cov_1_1,cov_2_1,cov_2_2,skew_1,skew_2,kurt,low_1,low_2,high_1,high_2\n" +
			"1,3,3,1,10,2,0,0,2,0,2,0,10,3,10\n" // x is 0, 0 and 3
		gaussian = "--object dist_gaussian(dist_point(x,y),2)"
	)
	w := newWorkbench(t)
	for flags, want := range map[string]string{
		"--coords x,y --scale standard":             "2.0",
		"--coords x,y --sd 2 --scale standard":      "3.04",
		gaussian + " --scale standard":              "3.04",
		gaussian + " --scale 3":                     "1008.0",
		"--object dist_point(x,y) --scale 0.5,0.25": "7.25",
	} {
		w.load(rows, "t --replace "+flags)
		w.expect("SELECT round(dist_mean(obj, '[2,10]'), 9) FROM t", want)
	}
	w.load(cell, "t --replace --moments --scale 2")
	w.expect("SELECT dist_center(obj, 2), dist_mean(obj, '[0,10]'), dist_var(obj, '[0,10]') FROM t", "10.0,12.0,288.0")
	w.refuse(cell, "t --replace --moments --scale 2,3", "only one factor for all is exact")
	w.load("id,n,weight,mean_1,cov_1_1,skew_1,kurt,low_1,high_1\n1,2,2,0,9,0,0,-3,3\n2,2,2,8,9,0,0,5,11\n",
		"t --replace --moments --scale standard")
	w.expect(allSpreads+"t", "0.6 0.6")
}

func TestAnAppendTakesTheScalesOfTheObjects(t *testing.T) {
	for change, want := range map[string]string{
		"DROP TABLE u; ALTER TABLE t RENAME TO u":          "1000.0 1000.0",
		"DROP TABLE u; CREATE TABLE u AS SELECT * FROM t":  "1000.0 1000.0",
		"DROP TABLE u; ALTER TABLE fresh RENAME TO u":      "1.0 1.0",
		"DELETE FROM u; INSERT INTO u SELECT * FROM fresh": "1.0 1.0",
		"DELETE FROM u": "7.0 7.0",
		"DROP TABLE u; CREATE TABLE u (id INTEGER, obj BLOB)": "1.0 1.0",
	} {
		w := newWorkbench(t)
		w.load(twoSamples, "t --coords x --scale 1000")
		w.load(twoSamples, "u --coords x --scale 7")
		w.load(twoSamples, "fresh --coords x")
		w.expect(change, "")
		w.load(twoObjects, "u --coords x --append --allow-repeat")
		w.expect(allSpreads+"u", want)
	}
}

func TestATableOfFormat1IsScaledOnceOrRefused(t *testing.T) {
	swap := func(a, b string) string {
		return "ALTER TABLE " + a + " RENAME TO x; ALTER TABLE " + b + " RENAME TO " + a +
			"; ALTER TABLE x RENAME TO " + b
	}
	for _, c := range []struct{ change, table, needs, spread string }{
		{"", "scaled", "", "1000.0"},
		{"", "plain", "", "1.0"},
		{"DROP TABLE larger", "scaled", "", "1000.0"},
		{"ALTER TABLE scaled RENAME TO u", "u", "", "1000.0"},
		{"DROP TABLE scaled; ALTER TABLE larger RENAME TO scaled", "scaled", "", "10.0"},
		{swap("plain", "larger"), "plain", "", "10.0"},
		{"DROP TABLE scaled; ALTER TABLE plain RENAME TO scaled", "scaled", "--scale 1", "1.0"},
		{swap("scaled", "plain"), "plain", "--scale 1000", "1000.0"},
		{"CREATE TABLE u AS SELECT * FROM scaled", "u", "--scale 1000", "1000.0"},
	} {
		w := releasedWorkbench(t)
		w.expect(c.change+"; VACUUM", "")
		flags := c.table + " --coords x --append --allow-repeat "
		if c.needs != "" {
			w.refuse(twoObjects, flags, "give its factors with --scale")
		}
		for range 2 {
			w.load(twoObjects, flags+c.needs)
			w.expect(allSpreads+c.table+" WHERE id < 3", c.spread+" "+c.spread)
			w.expect("SELECT min(ifnull(dist_json(obj) ->> 'unknown_scales', 0)) FROM "+c.table, "1")
		}
	}
}

func TestTheScalesOfFormat1CanBeReused(t *testing.T) {
	w := releasedWorkbench(t)
	for _, flags := range []string{"--coords x", "--object dist_point(x)"} {
		w.load(otherValues, "u --replace --scale-like scaled "+flags)
		w.load("id,x\nf,0\nf,2\n", "u --append "+flags)
		w.expect("SELECT b, dist_mean(x.obj, y.obj) FROM dist_join('scaled', 'u', 2500, 0.9) "+
			"JOIN scaled AS x ON x.id = a JOIN u AS y ON y.id = b ORDER BY b", "c,2000000.0\nf,2000000.0")
	}
	w.refuse(twoSamples, "scaled --coords x --append --scale 5", "has the scales 1000 and not 5")
}

func TestHeightsAreNeitherLostNorOutOfRange(t *testing.T) {
	const level, raised = " --latlon --coords lat,lon", " --latlon --coords lat,lon,h"
	w := newWorkbench(t)
	w.load("id,lat,lon,h\n1,50,5,100\n", "a"+raised)
	w.load("id,lat,lon,h\n1,50,5,100\n", "b"+level)
	w.expect("CREATE TABLE raised AS SELECT * FROM a; CREATE TABLE level AS SELECT * FROM b", "")
	for _, row := range []string{"1,50,5,7\n", "2,50,5,7\n"} {
		w.refuse("id,lat,lon,h\n"+row, "raised --append"+level, "have heights and the new ones have none")
		w.refuse("id,lat,lon,h\n"+row, "level --append"+raised, "have no heights and the new ones have")
	}
	w.refuse("id,lat,lon,h\n1,0,0,1\n1,0,0,-7e6\n", "c"+raised, `line 3: column "h": "-7e6" is not a height in metres`)
	nearish(t, "plot", w.db, "SELECT obj FROM raised UNION ALL SELECT obj FROM level")
}

func TestPlotsOfScaledObjectsSayTheirUnits(t *testing.T) {
	w := newWorkbench(t)
	w.load("id,x,y\n1,0,0\n1,2,2\n2,10,10\n2,12,12\n", "t --coords x,y --scale 1000")
	w.load("id,x,y\n1,0,0\n1,2,2\n2,10,10\n2,12,12\n", "u --coords x,y")
	scaled, plain := nearish(t, "plot", w.db, "SELECT obj FROM t"), nearish(t, "plot", w.db, "SELECT obj FROM u")
	if scaled != plain {
		t.Errorf("the map is not in real units:\n%s", scaled)
	}
	pair := nearish(t, "plot", w.db, "SELECT u.obj, t.obj FROM t, u WHERE t.id = 1 AND u.id = 2")
	if !strings.Contains(pair, "distance (scaled units)") {
		t.Errorf("the distance is not said to be scaled:\n%s", pair)
	}
}
