package main

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestMapsTakeTheirAxesFromTheCatalogue(t *testing.T) {
	w := newWorkbench(t)
	w.load("id,temp,wind\n1,0,0\n1,2,2\n2,10,10\n2,12,13\n", "days --coords temp,wind")
	w.load("id,lat,lon\n1,50,4\n1,51,5\n", "birds --coords lat,lon --latlon")
	nearish(t, w.db, "CREATE VIEW some AS SELECT * FROM days")
	for _, c := range []struct{ want, sql, flags string }{
		{"\nwind\n", "SELECT obj FROM days", ""},
		{"\nwind (m)\n", "SELECT obj FROM some", "--unit m"},
		{"\nb\n", "SELECT obj FROM days", "--axes a,b"},
		{"\naxis 2 (data units)\n", "SELECT dist_point(id, 1) FROM days", ""},
		{"\nlatitude (°)\n", "SELECT dist_outline(obj, 1) FROM birds", ""},
		{"\nlatitude (°)\n", "SELECT 'POINT(4 50)'", "--earth"},
	} {
		got := nearish(t, append([]string{"plot", w.db, c.sql}, strings.Fields(c.flags)...)...)
		if !strings.Contains(got, c.want) {
			t.Errorf("%s %s lacks %q:\n%s", c.sql, c.flags, c.want, got)
		}
	}
}

func TestMapsDrawRegionsAndLabels(t *testing.T) {
	t.Chdir(t.TempDir())
	const sql = `SELECT dist_gaussian(dist_geo(0, 179.5), 1000) AS shape, 'a' || char(27) || '<b>' AS name
		UNION ALL SELECT 'POLYGON((-180 -1, -179 -1, -179 1, -180 -1))', 'reserve'
		UNION ALL SELECT 'POLYGON((-180 -1, -179 -1, -179 1, -180 -1))', 'reserve'
		UNION ALL SELECT '{"type":"LineString","coordinates":[[178,-1],[179,0]]}', NULL
		UNION ALL SELECT x'01010000000000000000406640000000000000e03f', 'port'`
	text := nearish(t, "plot", ":memory:", sql, "--label", "name", "--outline", "0.9")
	// The map runs from 178° to 181°, with a margin, and not around the world.
	for _, want := range []string{"90% outlines of 1 object, and 3 regions", `a\x1b<b>`, "reserve", "port", "177.88"} {
		if !strings.Contains(text, want) {
			t.Errorf("the map lacks %q:\n%s", want, text)
		}
	}
	nearish(t, "plot", ":memory:", sql, "--label", "name", "--out", "map.svg")
	if svg := read(t, "map.svg"); !strings.Contains(svg, `a\x1b&lt;b&gt;`) || !strings.Contains(svg, ">-179<") {
		t.Errorf("the picture lacks the label as text, or the longitude -179:\n%s", svg)
	}
}

func TestAMapShowsBothLobesOfACloud(t *testing.T) {
	const sql = `WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 399)
		SELECT dist_cloud(i % 2 * 10 + sin(i), cos(i * 1.7)) FROM n`
	text := nearish(t, "plot", ":memory:", sql, "--outline", "0.9")
	for line := range strings.Lines(text) {
		if _, row, _ := strings.Cut(line, "┤"); strings.Contains(row, "·") {
			if cells := []rune(row); len(cells) > 40 && strings.Contains(string(cells[24:40]), "·") {
				t.Fatalf("the outline passes between the lobes:\n%s", text)
			}
		}
	}
	if !strings.Contains(text, "·") {
		t.Errorf("there is no outline:\n%s", text)
	}
}

func TestMapsRefuse(t *testing.T) {
	for want, args := range map[string][]string{
		`column "g"`:               {"SELECT 'POLYGON((0 0, 1' AS g"},
		"no objects or geometries": {"SELECT 'POINT EMPTY', 'Point Pleasant'"},
		"longitude and latitude":   {"SELECT dist_geo(1, 2), 'SRID=3857;POINT(1 2)'"},
		`--label is "name"`:        {"SELECT dist_geo(1, 2)", "--label", "name"},
		"--outline is 95":          {"SELECT dist_geo(1, 2)", "--outline", "95"},
	} {
		_, stderr, status := try("", append([]string{"plot", ":memory:"}, args...)...)
		if status != 1 || !strings.Contains(stderr, want) {
			t.Errorf("%q gives %q; want %q", args, stderr, want)
		}
	}
}

func TestAMapOfTheSkyRunsAcrossRAZero(t *testing.T) {
	w := newWorkbench(t)
	w.load("id,ra,dec,e\n1,359.9999,10,0.3\n2,0.0001,10.0001,0.5\n", "stars --coords ra,dec --radec --sd e")
	expect(t, w.db, "SELECT a, b, round(sigmas, 3) FROM dist_match('stars', 'stars', 2) WHERE a < b", "1,2,1.364")
	picture := filepath.Join(t.TempDir(), "stars.svg")
	nearish(t, "plot", w.db, "SELECT obj FROM stars", "--out", picture)
	for _, label := range []string{"right ascension (°)", "359.9999", "0", "0.0001"} {
		if !strings.Contains(read(t, picture), ">"+label+"<") {
			t.Errorf("the map lacks the label %q", label)
		}
	}
}
