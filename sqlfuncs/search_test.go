package sqlfuncs_test

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"

	"github.com/jmoiron/sqlx"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/object"
)

func TestRangeAndKNNEqualPlainSQL(t *testing.T) {
	db := open(t, ":memory:?_index_memory=0")
	rng := rand.New(rand.NewPCG(3, 3))
	db.SetMaxOpenConns(1)
	methods := slices.DeleteFunc(distance.Methods(), distance.Method.NeedsSamples)
	for _, objects := range populations(t, rng, 400, false) {
		store(t, db, "l", objects)
		for trial := range 16 {
			q := objects[rng.IntN(len(objects))]
			r := 10 * rng.Float64()
			p := []float64{1e-9, 0.1, 0.5, 0.95, 1}[trial%5]
			k := []int{1, 7, 1 << 40}[trial%3]
			checkRangeAndKNN(t, db, q, r, p, k, methods[trial%2*rng.IntN(len(methods))])
		}
	}
}

// checkRangeAndKNN compares the searches of table l with plain SQL.
// If the database keeps no index, they are tried both with one and without.
func checkRangeAndKNN(t *testing.T, db *sqlx.DB, q object.Object, r, p float64, k int, method distance.Method) {
	t.Helper()
	want := mustQuery(t, db, "SELECT id, dist_prob_within(obj, ?, ?, ?) AS prob FROM l WHERE prob >= ?",
		q, r, method.String(), p)
	expectBothWays(t, db, "SELECT * FROM dist_range('l', ?, ?, ?, ?)", want, q, r, p, method.String())

	want = mustQuery(t, db, `SELECT id, row_number() OVER (ORDER BY radius, id), radius
		FROM (SELECT id, dist_radius(obj, ?, ?) AS radius FROM l LIMIT -1) LIMIT ?`, q, p, k)
	expectBothWays(t, db, "SELECT * FROM dist_knn('l', ?, ?, ?)", want, q, k, p)
}

var searchOfL = regexp.MustCompile(`\* FROM (dist_\w+)\('l'`)

// withIndex makes a search of table l the second call of its statement, which has an index.
func withIndex(sql string) string {
	return "CREATE TEMP TABLE IF NOT EXISTS none (id, obj);" +
		searchOfL.ReplaceAllString(sql, "$1.* FROM (VALUES ('none'), ('l')) CROSS JOIN $1(column1")
}

func expectBothWays(t *testing.T, db *sqlx.DB, sql, want string, args ...any) {
	t.Helper()
	expect(t, db, sql, want, args...)
	expect(t, db, withIndex(sql), want, args...)
}

func TestArgumentsMayBeCorrelated(t *testing.T) {
	db := open(t, ":memory:")
	store(t, db, "l", scatter(t, rand.New(rand.NewPCG(4, 4)), 90, 2, false))
	want := mustQuery(t, db, `SELECT x.id, y.id FROM l AS x, l AS y
		WHERE dist_prob_within(x.obj, y.obj, x.day) >= 0.5 ORDER BY 1, 2`)
	expect(t, db, "SELECT l.id, near.id FROM l, dist_range('l', l.obj, l.day, 0.5) AS near ORDER BY 1, 2", want)
	expect(t, db, "SELECT sum((SELECT count(*) FROM dist_knn('l', l.obj, 3))) FROM l", "270")
}

func TestAStatementDoesNotMeetItsOwnRows(t *testing.T) {
	for _, call := range []string{
		"dist_range('t', '[0]', 9, 1)",
		"dist_knn('t', '[0]', 99)",
		"t AS probe, dist_knn('t', probe.obj, 1)",
	} {
		db := open(t, ":memory:")
		db.MustExec("CREATE TABLE t (id, obj); INSERT INTO t VALUES (1, '[0]'), (2, '[1]')")
		db.MustExec("INSERT INTO t SELECT 3, '[0]' FROM " + call)
		expect(t, db, "SELECT count(*) FROM t", "4")
	}
}

func TestDBSCANEqualsItsDefinition(t *testing.T) {
	db := open(t, ":memory:")
	rng := rand.New(rand.NewPCG(5, 5))
	for _, objects := range populations(t, rng, 150, false) {
		store(t, db, "l", objects)
		for _, minPoints := range []int{1, 3, 6} {
			r := 0.5 + 3*rng.Float64()
			p := 0.1 + 0.8*rng.Float64()
			checkDBSCAN(t, db, r, p, minPoints)
		}
	}
}

// checkDBSCAN compares the clusters of table l with their definition.
func checkDBSCAN(t *testing.T, db *sqlx.DB, r, p float64, minPoints int) {
	t.Helper()
	db.MustExec(`DROP TABLE IF EXISTS link;
		CREATE TABLE link AS SELECT x.rowid AS a, y.rowid AS b FROM l AS x, l AS y
			WHERE a = b OR dist_prob_within(x.obj, y.obj, ?) >= ?;
		CREATE INDEX link_a ON link (a, b)`, r, p)
	want := mustQuery(t, db, `WITH RECURSIVE
		core AS MATERIALIZED (SELECT a FROM link GROUP BY a HAVING count(*) >= ?),
		reach(a, b) AS (SELECT a, a FROM core
			UNION SELECT reach.a, link.b FROM reach JOIN link ON link.a = reach.b AND link.b IN core),
		cluster AS MATERIALIZED (SELECT a, dense_rank() OVER (ORDER BY min(b)) AS number FROM reach GROUP BY a)
		SELECT id,
			(SELECT number FROM link JOIN cluster ON cluster.a = link.b
				WHERE link.a = l.rowid ORDER BY link.b LIMIT 1),
			rowid IN core
		FROM l`, minPoints)
	expect(t, db, "SELECT * FROM dist_dbscan('l', ?, ?, ?)", want, r, p, minPoints)
}

func TestAnEmptySourceGivesNoRows(t *testing.T) {
	db := open(t, ":memory:")
	db.MustExec("CREATE TABLE t (id, obj); INSERT INTO t VALUES (1, NULL)")
	for _, call := range []string{
		"dist_range('t', '[1]', 1, 1)",
		"dist_join('t', 't', 1, 1)",
		"dist_pairs('t', 1, 1, 'auto', 'id')",
		"dist_knn('t', '[1]', 1)",
		"dist_nearest('t', '[1]')",
		"dist_outliers('t', 1, 1)",
		"dist_dbscan('t', 1, 1, 1)",
		"dist_kmeans('t', 2)",
	} {
		expect(t, db, "SELECT count(*) FROM "+call, "0")
	}
}
