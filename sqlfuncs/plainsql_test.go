package sqlfuncs_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/jmoiron/sqlx"
)

var (
	columnTypes = []string{
		"", "INTEGER", "TEXT", "REAL", "NUMERIC", "TEXT COLLATE NOCASE", "COLLATE RTRIM", "INT COLLATE NOCASE",
	}
	awkwardValues = []string{
		"1", "'1'", "1.0", "'01'", "' 1'", "2", "'2.0'", "2.5", "'2.5'", "10", "'a'", "'A'", "'a '", "'B'", "'b'",
		"x'61'", "NULL", "9007199254740993", "'9007199254740993'", "1e300",
	}
)

func pick(rng *rand.Rand, options []string) string { return options[rng.IntN(len(options))] }

// awkwardTables makes the sources t, u and fixes, the view v of t, and a table of names. It returns their SQL.
func awkwardTables(rng *rand.Rand, db *sqlx.DB) string {
	var script strings.Builder
	columnTypes, ids := columnTypes, []string{"id", "+id", "CAST(id AS TEXT)", "id COLLATE NOCASE"}
	sites := columnTypes
	if *extension != "" { // whose columns are untyped
		columnTypes, ids = columnTypes[:1], ids[:1]
	}
	for _, table := range []string{"t", "u", "names"} {
		fmt.Fprintf(&script, "CREATE TABLE %s (id %s, site %s, obj);",
			table, pick(rng, columnTypes), pick(rng, sites))
		for range 14 {
			fmt.Fprintf(&script, "INSERT INTO %s VALUES (%s, %s, '[%d]');",
				table, pick(rng, awkwardValues), pick(rng, awkwardValues), rng.IntN(5))
		}
	}
	// A track has one fix, because SQL could show any of several ids that are equal.
	fmt.Fprintf(&script, "CREATE TABLE fixes (id %s UNIQUE, time, obj);", pick(rng, columnTypes))
	script.WriteString("INSERT OR IGNORE INTO fixes SELECT id, rowid % 3, obj FROM u;")
	fmt.Fprintf(&script, "CREATE VIEW v AS SELECT %s AS id, site || '' AS site, obj FROM t;", pick(rng, ids))
	script.WriteString("CREATE TABLE log (x);")
	db.MustExec(script.String())
	return script.String()
}

// A twin is a call and the plain SQL for its rows, and one of its columns of ids. In both, @ is the source.
type twin struct{ call, plain, column string }

const near = "dist_prob_within(l.obj, r.obj, 1) >= 0.5"

var twins = []twin{
	{"dist_range('@', '[2]', 1, 0.5)", "SELECT id FROM @ WHERE dist_prob_within(obj, '[2]', 1) >= 0.5", "id"},
	{"dist_knn('@', '[2]')", "SELECT id FROM @", "id"},
	{"dist_nearest('@', '[2]')", "SELECT id FROM @ WHERE dist_mean(obj, '[2]') = " +
		"(SELECT min(dist_mean(obj, '[2]')) FROM @)", "id"},
	{"dist_outliers('@', 1, 1)", "SELECT id FROM @", "id"},
	{"dist_dbscan('@', 1, 0.5, 2)", "SELECT id FROM @", "id"},
	{"dist_kmeans('@', 2)", "SELECT id FROM @", "id"},
	{"dist_join('@', 'u', 1, 0.5)", "SELECT l.id AS a FROM @ l, u r WHERE " + near, "a"},
	{"dist_join('@', 'u', 1, 0.5)", "SELECT r.id AS b FROM @ l, u r WHERE " + near, "b"},
	{"dist_join('@', 'u', 9, 0.5, 'auto', 'site')", "SELECT r.id AS b FROM @ l, u r WHERE l.site = r.site", "b"},
	{"dist_join('u', '@', 9, 0.5, 'auto', 'site')", "SELECT l.id AS a FROM u l, @ r WHERE l.site = r.site", "a"},
	{"dist_pairs('@', 1, 0.5)", "SELECT l.id AS a FROM @ l, @ r WHERE l.id < r.id AND " + near, "a"},
	{"dist_contacts('fixes', 1, 0.5, 1)",
		"SELECT r.id AS b FROM fixes l, fixes r WHERE l.id < r.id AND abs(l.time - r.time) <= 1 AND " + near, "b"},
	{"dist_pairs('@', 9, 0.5, 'auto', 'site')",
		"SELECT r.id AS b FROM @ l, @ r WHERE l.id < r.id AND l.site = r.site", "b"},
}

// In a use, F is the rows, K their column and V some value.
var uses = []string{
	"SELECT quote(f.K) FROM F f WHERE f.K = V ORDER BY 1",
	"SELECT quote(f.K), f.K < V, f.K IN (V, 'b'), V IS f.K FROM F f ORDER BY 1",
	"SELECT count(DISTINCT f.K) FROM F f",
	"SELECT count(*) FROM F f GROUP BY f.K ORDER BY f.K",
	"SELECT n.rowid, quote(f.K) FROM names n JOIN F f ON f.K = n.id ORDER BY 1, 2",
	"SELECT n.rowid, quote(f.K) FROM names n LEFT JOIN F f ON f.K = n.id ORDER BY 1, 2",
	"SELECT n.rowid, quote(f.K) FROM names n LEFT JOIN F f ON n.id IS f.K ORDER BY 1, 2",
	"SELECT n.rowid, quote(f.K) FROM F f LEFT JOIN names n ON n.id = f.K ORDER BY 1, 2",
	"SELECT n.rowid, quote(f.K) FROM names n FULL JOIN F f ON f.K = n.id ORDER BY 1, 2",
	"SELECT n.rowid, quote(f.K) FROM names n CROSS JOIN F f WHERE f.K > n.id ORDER BY 1, 2",
	"SELECT rowid FROM names n WHERE NOT EXISTS (SELECT 1 FROM F f WHERE f.K = n.id)",
	"SELECT rowid FROM names WHERE id IN (SELECT f.K FROM F f)",
	"WITH m AS MATERIALIZED (SELECT f.K FROM F f) SELECT count(*) FROM m WHERE m.K = V",
	"CREATE VIEW w AS SELECT f.K FROM F f LIMIT 999; SELECT count(*) FROM w WHERE w.K = V",
	"UPDATE names SET site = (SELECT count(*) FROM F f WHERE f.K = names.id); SELECT site FROM names",
	"DELETE FROM t WHERE id IN (SELECT f.K FROM F f); SELECT rowid FROM t",
	"INSERT INTO t SELECT * FROM names n WHERE n.rowid < 4 OR NOT EXISTS (SELECT 1 FROM F f WHERE f.K = n.id); " +
		"SELECT count(*) FROM t",
	"CREATE TRIGGER g AFTER INSERT ON t BEGIN INSERT INTO log SELECT count(*) FROM F f WHERE f.K = new.id; END; " +
		"INSERT INTO t SELECT * FROM names; SELECT x FROM log",
	"CREATE TRIGGER g AFTER UPDATE ON names BEGIN INSERT INTO log SELECT count(*) FROM F f WHERE f.K = new.id; END; " +
		"UPDATE t SET obj = '[1]' WHERE rowid < 5; UPDATE names SET site = 0; SELECT x FROM log",
}

// undone returns what a script gives, and rolls it back.
func undone(t *testing.T, db *sqlx.DB, script string) string {
	t.Helper()
	tx := db.MustBegin()
	defer func() { _ = tx.Rollback() }()
	return mustQuery(t, tx, script)
}

func TestTableFunctionsBehaveAsPlainSQL(t *testing.T) {
	for seed := range uint64(60) {
		rng, db := rand.New(rand.NewPCG(seed, 1)), open(t, ":memory:")
		db.SetMaxOpenConns(1)
		// An automatic index ignores RTRIM in its Bloom filter, which would spoil the plain SQL.
		db.MustExec("PRAGMA automatic_index = 0")
		tables := awkwardTables(rng, db)
		for _, twin := range twins {
			source := strings.NewReplacer("@", "t")
			if seed%3 == 0 {
				source = strings.NewReplacer("@", "v")
			}
			for range 2 {
				use, value := pick(rng, uses), pick(rng, awkwardValues)
				if *extension != "" && strings.Contains(use, "OR NOT EXISTS") {
					continue // it first searches when it has written some rows, and an extension cannot put those off
				}
				with := func(rows string) string {
					return strings.NewReplacer(" F ", " "+rows+" ", ".K", "."+twin.column, " V ", " "+value+" ",
						" V,", " "+value+",", "(V,", "("+value+",").Replace(use + " ")
				}
				call, plain := with(source.Replace(twin.call)), with("("+source.Replace(twin.plain)+")")
				if got, want := undone(t, db, call), undone(t, db, plain); got != want {
					t.Fatalf("%s\n%s\ngot  %q\nwant %q", tables, call, got, want)
				}
			}
		}
	}
}

func TestOneFunctionOnSourcesOfTwoTypes(t *testing.T) {
	db := open(t, ":memory:")
	db.MustExec(`CREATE TABLE n (id INTEGER, obj); INSERT INTO n VALUES (7, '[0]');
		CREATE TABLE s (id TEXT COLLATE NOCASE, obj); INSERT INTO s VALUES ('007', '[0]'), ('a', '[0]')`)
	const n, s = "dist_range('n', '[0]', 1, 0.5)", "dist_range('s', '[0]', 1, 0.5)"
	expect(t, db, "SELECT x.id, y.id FROM "+n+" x JOIN "+s+" y USING (id)", "7 | 007")
	expect(t, db, "SELECT id FROM "+n+" WHERE id = '7' UNION ALL SELECT id FROM "+s+" WHERE id IN ('A', 7)", "7\na")
	db.MustExec("CREATE VIEW over AS SELECT id, '[0]' AS obj FROM " + s)
	expect(t, db, "SELECT id FROM "+n+" UNION ALL SELECT * FROM (SELECT id FROM dist_knn('over', '[0]') LIMIT 1)",
		"7\n007")
}

func TestASourceNamedByAParameterHasItsTypes(t *testing.T) {
	db := open(t, ":memory:")
	db.MustExec(`CREATE TABLE n (id INTEGER, obj); INSERT INTO n VALUES (7, '[0]');
		CREATE TABLE s (id TEXT, obj); INSERT INTO s VALUES ('7', '[0]'), ('07', '[0]'), ('07', '[0]')`)
	stmt, err := db.Preparex("SELECT count(*) FROM dist_range(?, '[0]', 1, 0.5) WHERE id = '07'")
	if err != nil {
		t.Fatal(err)
	}
	defer stmt.Close()
	for _, c := range []struct {
		source string
		want   int
	}{{"n", 1}, {"s", 2}, {"n", 1}} {
		var got int
		if err := stmt.Get(&got, c.source); err != nil || got != c.want {
			t.Errorf("in %s: got %d, %v; want %d", c.source, got, err, c.want)
		}
	}
}

func TestANameMeansWhatItWouldInPlainSQL(t *testing.T) {
	db := open(t, t.TempDir()+"/main.db")
	db.SetMaxOpenConns(1)
	const cte = "WITH s AS (SELECT 1), \"T\" (id, obj) /* hides t */ AS MATERIALIZED (SELECT 9, '[0]') "
	db.MustExec(`CREATE TABLE t (id, obj); INSERT INTO t VALUES ('main', '[0]'); ATTACH ':memory:' AS old;
		CREATE TABLE old.t (id, obj); INSERT INTO old.t VALUES ('old', '[0]');
		CREATE TEMP TABLE t (id, obj); INSERT INTO temp.t VALUES ('temp', '[0]');
		CREATE TABLE only_main AS SELECT * FROM main.t;
		CREATE VIEW main.v AS SELECT id FROM dist_knn('t', '[0]');
		CREATE VIEW old.v AS SELECT id FROM dist_knn('t', '[0]');
		CREATE VIEW old.lost AS SELECT id FROM dist_knn('only_main', '[0]')`)
	expect(t, db, "SELECT id FROM dist_knn('t', '[0]') UNION ALL SELECT * FROM main.v UNION ALL SELECT * FROM old.v",
		"temp\nmain\nold")
	expectError(t, db, "SELECT * FROM old.lost", "no such table: old.only_main")
	expectError(t, db, cte+"SELECT * FROM dist_range('t', '[0]', 1, 0.5)", "CTE", "'main.t'")
	expect(t, db, cte+"SELECT id FROM dist_knn('main.t', '[0]') UNION ALL SELECT * FROM old.v", "main\nold")
	expect(t, db, "SELECT id FROM dist_knn('t', '[0]') WHERE id <> 'WITH t AS (' -- WITH t AS (", "temp")
	db.MustExec("CREATE VIEW hidden AS " + cte + "SELECT id FROM dist_knn('t', '[0]')")
	expectError(t, db, "SELECT * FROM hidden", "CTE")
}

func TestAnOptionalArgumentCanBeGivenByNameAlone(t *testing.T) {
	db := open(t, ":memory:")
	db.MustExec(`CREATE TABLE t (id, site, obj);
		INSERT INTO t VALUES (1, 'A', dist_gaussian('[0]', 1)), (2, 'A', '[0]'), (3, 'B', '[0]')`)
	expect(t, db, "SELECT a, b, arg_method FROM dist_pairs('t', 1, 0.5) WHERE arg_by = 'site'", "1 | 2 | NULL")
	expect(t, db, "SELECT round(radius, 2) FROM dist_knn('t', '[0]') WHERE arg_p = 0.95", "0\n0\n1.96")
	expect(t, db, "SELECT a, b FROM dist_pairs('t', 1, 0.5) WHERE arg_window = 1 AND arg_by = 'id' ORDER BY a",
		"1 | 2\n2 | 3")
	expectError(t, db, "SELECT * FROM dist_pairs('t', 1, 0.5) WHERE arg_window = 1", "window is given without by")
}

func TestNearestRowsComeInOrderWithoutASort(t *testing.T) {
	db := open(t, ":memory:")
	db.MustExec(`CREATE TABLE t (id TEXT COLLATE NOCASE, obj);
		INSERT INTO t VALUES ('B', '[1]'), ('z', '[0]'), (NULL, '[1]'), ('a', '[-1]'), ('c', '[2]')`)
	const nearest = "SELECT id FROM dist_knn('t', '[0]') WHERE rank > 1 ORDER BY rank"
	expect(t, db, nearest+" LIMIT 3", "NULL\na\nB")
	expect(t, db, nearest+" DESC LIMIT 1", "c")
	if plan := mustQuery(t, db, "EXPLAIN QUERY PLAN "+nearest); strings.Contains(plan, "B-TREE") {
		t.Errorf("the rows are sorted:\n%s", plan)
	}
}

func TestARepeatedCallGivesEachOuterRowTheSameRows(t *testing.T) {
	db := open(t, ":memory:")
	db.MustExec(`CREATE TABLE n AS WITH RECURSIVE c (id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM c LIMIT 600)
		SELECT id, dist_point(id) AS obj FROM c`)
	// The radii alternate, and each search for the nearest is left after its first row.
	expect(t, db, `SELECT sum((SELECT count(*) FROM dist_pairs('n', 1 + n.id % 2, 0.5) WHERE a = n.id)),
		sum((SELECT id FROM dist_knn('n', dist_point(n.id / 3 * 3 + 1)) LIMIT 1) = min(n.id / 3 * 3 + 1, 600)) FROM n`,
		"898 | 600")
}
