package sqlfuncs_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

// star returns a ring of some corners around a place, at radii from a third of size up to it.
func star(rng *rand.Rand, x, y, size float64, corners int) string {
	var points []string
	for i := range corners {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(corners))
		radius := size * (1 + 2*rng.Float64()) / 3
		points = append(points, fmt.Sprint(x+radius*cos, " ", y+radius*sin))
	}
	return "(" + strings.Join(append(points, points[0]), ", ") + ")"
}

func TestInsideEqualsPlainSQLByEveryRoute(t *testing.T) {
	t.Parallel()
	db, rng := open(t, ":memory:"), rand.New(rand.NewPCG(7, 7))
	db.SetMaxOpenConns(1)
	found := 0
	tables := populations(t, rng, 200, false)[1:]
	tables = append(tables, someWithHeights(t, rng, 80), someScaled(t, rng, 80))
	for _, objects := range tables {
		for trial := range 12 {
			// The first search of a table is a scan, the second has an index in memory, and the third a stored one.
			switch trial % 3 {
			case 0:
				store(t, db, "l", objects)
			case 2:
				db.MustExec("SELECT dist_create_index('l')")
			}
			around := objects[rng.IntN(len(objects))]
			x, y, size := around.Center()[0], around.Center()[1], 2+10*rng.Float64()
			if around.Space().OnEarth() {
				x, y, size = y, max(min(x, 89.99), -89.99), size*1e-4
			}
			geometry := []string{
				"POLYGON (" + star(rng, x, y, size, 9) + ")",
				"POLYGON (" + star(rng, x, y, 2*size, 40) + ", " + star(rng, x, y, size/2, 5) + ")",
				"LINESTRING " + star(rng, x, y, size, 4),
				fmt.Sprint("MULTIPOINT (", x, " ", y, ", ", x+size, " ", y, ")"),
			}[trial%4]
			margin, p := float64(trial%4)*rng.Float64(), []float64{1e-6, 0.1, 0.5, 0.95, 1}[rng.IntN(5)]
			const plain = "SELECT id, dist_prob_inside(obj, ?, ?) AS prob FROM l WHERE prob >= ?"
			want := mustQuery(t, db, plain, geometry, margin, p)
			rows := strings.Count(want, "|")
			expect(t, db, "SELECT * FROM dist_inside('l', ?, ?, ?)", want, geometry, p, margin)
			expect(t, db, "SELECT count(*) FROM dist_inside('l', ?, ?, ?)", fmt.Sprint(rows), geometry, p, margin)
			found += rows
		}
	}
	if found < 200 {
		t.Errorf("only %d rows were inside", found)
	}
}

func TestLargeGeometriesAreNotMistakenForEachOther(t *testing.T) {
	db, rng := open(t, ":memory:"), rand.New(rand.NewPCG(8, 8))
	db.MustExec("CREATE TABLE zones (n, shape); CREATE TABLE t (id, obj)")
	db.MustExec("INSERT INTO t VALUES (0, '[0, 0]'), (1, '[0, 0]')")
	outer := star(rng, 0, 0, 90, 1000)
	for n := range 6 { // all of one length, and alike but for their ends
		db.MustExec("INSERT INTO zones VALUES (?, ?)", n,
			fmt.Sprintf("POLYGON (%s, (-1 -1, %d -1, %[2]d 1, -1 1, -1 -1))", outer, n%2))
	}
	const want = "1,1,0,0,1,1,0,0,1,1,0,0"
	expect(t, db, "SELECT group_concat(dist_prob_inside(obj, shape) = 1) FROM zones CROSS JOIN t", want)
	expect(t, db, `SELECT group_concat(dist_prob_inside(obj, (SELECT shape FROM zones WHERE n = z.n)) = 1)
		FROM zones AS z CROSS JOIN t`, want)
	expect(t, db, "SELECT n, count(*) FROM zones, dist_inside('t', shape, 1) GROUP BY n", "0 | 2\n2 | 2\n4 | 2")
}

func TestBadGeometryIsNamed(t *testing.T) {
	db := open(t, ":memory:")
	db.MustExec(`CREATE TABLE t AS SELECT 1 AS id, dist_geo(52, 5) AS obj;
		CREATE TABLE stored AS SELECT * FROM t; SELECT dist_create_index('stored')`)
	for geometry, phrase := range map[string]string{
		"'POLYGON ((0 0, 1 0, 1 1, 0 1))'":                 "closed",
		"'POLYGON ((0 0, 1 1, 1 0, 0 1, 0 0))'":            "cross",
		"'POLYGON ((0 0, 1 0, 1 95, 0 0))'":                "latitude",
		"'SRID=28992;POLYGON ((0 0, 1 0, 1 1, 0 1, 0 0))'": "28992",
		"7":               "want a geometry",
		"dist_geo(52, 5)": "geometry",
	} {
		expectError(t, db, "SELECT dist_prob_inside(obj, "+geometry+") FROM t", "dist_prob_inside", phrase)
		for _, table := range []string{"t", "t", "stored"} {
			expectError(t, db, "SELECT * FROM dist_inside('"+table+"', "+geometry+", 0.5)", "dist_inside", phrase)
		}
	}
	expect(t, db, "SELECT dist_prob_inside(obj, NULL), dist_prob_inside(obj, 'POLYGON EMPTY') FROM t", "NULL | 0")
}

// Most of these are so far inside that an index vouches for them.
func TestManyLargeRegionsEqualPlainSQL(t *testing.T) {
	db, rng := open(t, ":memory:"), rand.New(rand.NewPCG(9, 9))
	db.SetMaxOpenConns(1)
	db.MustExec("CREATE TABLE zones (shape); CREATE TABLE t (id UNIQUE, obj)")
	const put = "REPLACE INTO t VALUES ('fix ' || ?, iif(?1 % 50, dist_gaussian(dist_geo(?, ?), ?), NULL))"
	scatter := func(rows int) {
		for range rows {
			db.MustExec(put, rng.IntN(3000), 60+0.02*rng.Float64(), 179.98+0.04*rng.Float64(), 30*rng.Float64())
		}
	}
	scatter(3000)
	for range 8 {
		ring := star(rng, 179.99+0.02*rng.Float64(), 60.01, 0.012, 12)
		db.MustExec("INSERT INTO zones VALUES (?)", "POLYGON ("+ring+")")
	}
	for _, change := range []string{"SELECT 1", "SELECT dist_create_index('t')"} {
		db.MustExec(change)
		scatter(300) // which leaves the stored index with entries for rows that are gone
		for _, columns := range []string{"zones.rowid, id", "zones.rowid, id, prob"} {
			want := mustQuery(t, db, "SELECT "+strings.Replace(columns, "prob", "dist_prob_inside(obj, shape, 5)", 1)+
				" FROM zones CROSS JOIN t WHERE dist_prob_inside(obj, shape, 5) >= 0.7")
			expect(t, db, "SELECT "+columns+" FROM zones, dist_inside('t', shape, 0.7, 5)", want)
			if rows := strings.Count(want, "\n"); rows < 1000 {
				t.Errorf("only %d rows", rows)
			}
		}
	}
}
