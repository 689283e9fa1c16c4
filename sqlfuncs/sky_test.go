package sqlfuncs_test

import (
	"fmt"
	"testing"

	"github.com/jmoiron/sqlx"
)

// openSky has stars around RA 0 and around each pole.
func openSky(t *testing.T) *sqlx.DB {
	db := open(t, ":memory:")
	db.MustExec(`CREATE TABLE stars AS SELECT value AS id, dist_gaussian(CASE value % 3
			WHEN 0 THEN dist_sky(mod(360 + sin(value) / 400, 360), 10 + cos(7 * value) / 400)
			ELSE dist_sky(mod(37.7 * value, 360), iif(value % 3 = 1, 1, -1) * (90 - abs(sin(value)) / 400)) END,
			json_array(0.2 + value % 5 * 0.3, 0.5), json_array(sin(value))) AS obj
		FROM generate_series(1, 240)`)
	return db
}

func TestSearchesOnTheSkyEqualPlainSQL(t *testing.T) {
	db := openSky(t)
	same := func(search, plain string) {
		t.Helper()
		want := mustQuery(t, db, plain+" ORDER BY 1, 2")
		if len(want) < 20 {
			t.Errorf("%s finds too little: %s", plain, want)
		}
		expect(t, db, search+" ORDER BY 1, 2", want)
	}
	const both = "SELECT a.id, b.id FROM stars a, stars b WHERE "
	const strip = "'POLYGON((359.999 9, 360.001 9, 360.001 11, 359.999 11, 359.999 9))'"
	const polarCap = "'POLYGON((0 89.999, 360 89.999, 360 90, 0 90, 0 89.999))'"
	for range 2 {
		same(
			"SELECT a, b FROM dist_pairs('stars', 3, 0.6)",
			both+"a.id < b.id AND dist_prob_within(a.obj, b.obj, 3) >= 0.6",
		)
		same("SELECT a, b FROM dist_match('stars', 'stars', 2)", both+"dist_mahalanobis(a.obj, b.obj) <= 2")
		for _, q := range []string{"dist_sky(0, 10)", "dist_sky(360, 10)", "dist_sky(123, -90)"} {
			same(fmt.Sprintf("SELECT id, 0 FROM dist_range('stars', %s, 5, 0.5)", q),
				fmt.Sprintf("SELECT id, 0 FROM stars WHERE dist_prob_within(obj, %s, 5) >= 0.5", q))
		}
		for _, region := range []string{strip, polarCap} {
			same("SELECT id, 0 FROM dist_inside('stars', "+region+", 0.5)",
				"SELECT id, 0 FROM stars WHERE dist_prob_inside(obj, "+region+") >= 0.5")
		}
		mustQuery(t, db, "SELECT dist_create_index('stars')")
	}
}

func TestTheSkyIsASpaceLikeAnyOther(t *testing.T) {
	db := openSky(t)
	const star = "dist_gaussian(dist_sky(0, 0), 3.6)" // σ is 0.001°
	for sql, want := range map[string]string{
		"dist_center(dist_sky(-10, 5))": "[350,5]",
		"round(dist_center(dist_cloud(dist_sky(column1, 0))) ->> 0, 9) FROM (VALUES (359), (0.5))":      "359.75",
		"round(dist_expected(dist_sky(359.5, 0), dist_sky(0.5, 0)), 6)":                                 "3600",
		"round(dist_prob_inside(" + star + ", 'POLYGON((0 -1, 1 -1, 1 1, 0 1, 0 -1))'), 4)":             "0.5",
		"round(dist_prob_inside(" + star + ", 'POLYGON((-1 -1, 0.001 -1, 0.001 1, -1 1, -1 -1))'), 4)":  "0.8413",
		"round(dist_prob_inside(" + star + ", 'POINT(360 0)', 3.6), 3)":                                 "0.393",
		"max(abs(dist_prob_inside(obj, dist_outline(obj, 0.9)) - 0.9)) < 0.01 FROM stars WHERE id < 40": "1",
		"min(dist_outline(obj, 0.99) NOT LIKE '%[-%') FROM stars":                                       "1",
		"min(dist_from_json(dist_json(obj)) = obj) FROM stars":                                          "1",
	} {
		expect(t, db, "SELECT "+sql, want)
	}
	db.MustExec("CREATE TABLE places AS SELECT 1 AS id, dist_geo(0, 0) AS obj")
	for _, sql := range []string{
		"SELECT dist_prob_within(dist_sky(0, 0), dist_geo(0, 0), 1)",
		"SELECT dist_mahalanobis(dist_geo(0, 0), dist_sky(0, 0))",
		"SELECT * FROM dist_match('stars', 'places', 3)",
		"SELECT * FROM dist_join('stars', 'places', 3, 0.5)",
		"SELECT dist_fuse(obj) FROM (SELECT obj FROM places UNION ALL SELECT obj FROM stars)",
		"SELECT dist_cloud(obj) FROM (SELECT obj FROM places UNION ALL SELECT obj FROM stars)",
	} {
		expectError(t, db, sql, "celestial", "geographic")
	}
	expectError(t, db, "SELECT dist_sky(10, 120)", "dist_sky", "swapped")
}

func TestMatchesBreakTiesByIdAndFollowTheTable(t *testing.T) {
	db := open(t, ":memory:")
	db.MustExec(`CREATE TABLE seen AS SELECT column1 AS id, dist_gaussian(dist_point(column2), 1) AS obj
			FROM (VALUES ('y', 0), ('x', 0), ('z', NULL));
		CREATE TABLE known (name, place);
		INSERT INTO known VALUES ('q', dist_point(1)), ('p', dist_point(-1));
		SELECT dist_create_index('known', 'name', 'place')`)
	const match = "SELECT a, b FROM dist_match('seen', 'known', 2, ?) ORDER BY a, b"
	expect(t, db, match, "x | p\ny | p", "best")
	expect(t, db, match, "x | p\ny | q", "unique")
	db.MustExec("INSERT INTO known VALUES ('r', dist_point(0.5))")
	expect(t, db, match, "x | r\ny | p", "UNIQUE")
	expectError(t, db, "SELECT * FROM dist_match('seen', 'known', 2, 'first')", "dist_match", "keep", "first", "'best'")
	expectError(t, db, "SELECT dist_fuse(dist_point(column1)) FROM (VALUES (1), (2))", "dist_fuse", "certain")
}
