package sqlfuncs_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jmoiron/sqlx"

	"example.com/nearish/core/distance"
)

func TestAStoredIndexEqualsPlainSQL(t *testing.T) {
	t.Parallel()
	db, rng := open(t, ":memory:"), rand.New(rand.NewPCG(6, 6))
	methods := slices.DeleteFunc(distance.Methods(), distance.Method.NeedsSamples)
	all := append(populations(t, rng, 300, false), someWithHeights(t, rng, 100), someScaled(t, rng, 100))
	for i, objects := range all {
		store(t, db, "l", objects)
		if i%2 == 1 { // so that the triggers fill it
			db.MustExec("CREATE TEMP TABLE aside AS SELECT * FROM l; DELETE FROM l")
			expect(t, db, "SELECT dist_create_index('l')", "1")
			db.MustExec("INSERT INTO l SELECT * FROM aside; DROP TABLE aside")
		} else {
			expect(t, db, "SELECT dist_create_index('l')", "1")
		}
		for trial := range 10 {
			q := objects[rng.IntN(len(objects))]
			p := []float64{1e-9, 0.1, 0.5, 0.95, 1}[trial%5]
			k := []int{1, 7, 1 << 40}[trial%3]
			checkRangeAndKNN(t, db, q, 10*rng.Float64(), p, k, methods[trial%2*rng.IntN(len(methods))])
		}
		if *extension == "" && keptSources(t, db) != "none" {
			t.Fatal("an index was built in memory")
		}
	}
}

// grid fills the columns id and obj of a table with 400 points, which is a few pages.
func grid(table string) string {
	return fmt.Sprintf(`WITH RECURSIVE s(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM s WHERE i < 399)
		INSERT INTO %s (id, obj) SELECT i, dist_point(i %% 20, i / 20) FROM s;`, table)
}

// apart returns how the searches of a table differ from plain SQL, in one snapshot, or "".
func apart(db sqlx.Queryer, table string, x, y float64) (string, error) {
	const compare = `SELECT range, scan, knn, ranked FROM (SELECT
		(SELECT json_group_array(id) FROM dist_range('$t', dist_point(?1, ?2), 4, 0.3)) AS range,
		(SELECT json_group_array(id) FROM (SELECT id FROM $t
			WHERE dist_prob_within(obj, dist_point(?1, ?2), 4) >= 0.3 ORDER BY rowid)) AS scan,
		(SELECT json_group_array(id) FROM dist_knn('$t', dist_point(?1, ?2), 3)) AS knn,
		(SELECT json_group_array(id) FROM (SELECT id FROM $t WHERE obj NOT NULL
			ORDER BY dist_radius(obj, dist_point(?1, ?2), 0.5), id LIMIT 3)) AS ranked
		LIMIT 1) WHERE range != scan OR knn != ranked`
	return query(db, strings.ReplaceAll(compare, "$t", table), x, y)
}

func expectCurrent(t *testing.T, db sqlx.Queryer, table string) {
	t.Helper()
	for _, at := range [][2]float64{{0.1, 0.2}, {10.1, 10.2}, {100.1, 100.2}, {19.1, 19.2}} {
		if difference, err := apart(db, table, at[0], at[1]); difference != "" || err != nil {
			t.Fatalf("at %v: %s %v", at, difference, err)
		}
	}
}

func TestAStoredIndexFollowsEveryKindOfWrite(t *testing.T) {
	t.Parallel()
	const far = "dist_point(100, 100)"
	writes := []string{
		"INSERT INTO t (id, obj) VALUES (0, " + far + ") ON CONFLICT DO UPDATE SET obj = excluded.obj",
		"REPLACE INTO t (id, obj) SELECT id, " + far + " FROM t WHERE id < 3",
		"INSERT OR IGNORE INTO t (id, obj) VALUES (210, " + far + "), (900, '[100, 101]')",
		"UPDATE OR REPLACE t SET id = 210 WHERE id = 0",
		"UPDATE t SET rowid = rowid + 1000 WHERE rowid % 2",
		"UPDATE t SET obj = iif(id % 2, NULL, " + far + ")",
		"DELETE FROM t WHERE id % 3; VACUUM",
		"DELETE FROM t; INSERT INTO t (id, obj) VALUES (1, " + far + ")",
		"BEGIN; DELETE FROM t WHERE id > 20; ROLLBACK",
		"SAVEPOINT a; UPDATE t SET obj = " + far + "; ROLLBACK TO a; DELETE FROM t WHERE id = 0; RELEASE a",
		"ALTER TABLE t RENAME TO u; UPDATE u SET obj = " + far + " WHERE id = 0; ALTER TABLE u RENAME TO t",
		"CREATE TRIGGER moves AFTER INSERT ON t BEGIN UPDATE t SET obj = " + far + " WHERE id = new.id; END;" +
			"INSERT INTO t (id, obj) VALUES (900, '[0, 0]')",
		// These fail in their second row, or their last.
		"BEGIN; INSERT INTO t (id, obj) VALUES (900, " + far + "), (901, 'nonsense')",
		"BEGIN; INSERT OR FAIL INTO t (id, obj) VALUES (900, " + far + "), (901, x'00')",
		"BEGIN; UPDATE t SET obj = iif(id < 399, " + far + ", 7)",
	}
	for _, key := range []string{"INTEGER PRIMARY KEY", "UNIQUE", ""} {
		for _, write := range writes {
			db := open(t, filepath.Join(t.TempDir(), "t.db")+"?_pragma=synchronous(off)")
			db.SetMaxOpenConns(1)
			db.MustExec("CREATE TABLE t (id " + key + ", obj);" + grid("t") + "SELECT dist_create_index('t')")
			_, err := db.Exec(write)
			mustFail := strings.HasPrefix(write, "BEGIN; ") && !strings.HasSuffix(write, "ROLLBACK")
			if mustFail != (err != nil) {
				t.Fatalf("%s: %v", write, err)
			}
			t.Log(key, write)
			expectCurrent(t, db, "t")
			expect(t, db, "SELECT dist_create_index('t')", "0") // so it is sound
		}
	}
}

func TestAnIndexedTableIsASourceWhateverItsNames(t *testing.T) {
	db := open(t, ":memory:")
	db.SetMaxOpenConns(1)
	db.MustExec(`ATTACH ':memory:' AS "o $id";
		CREATE TABLE "o $id"."a ""$obj" (rowid, "$pages" TEXT COLLATE NOCASE, x, pos AS (dist_point(x)));
		INSERT INTO "a ""$obj" VALUES (9, 'b', 1), (8, 'A', -1), (7, '3', 5);
		SELECT dist_create_index('a "$obj', '$pages', 'pos');
		UPDATE "a ""$obj" SET x = 0.5 WHERE x = 5;
		ALTER TABLE "a ""$obj" RENAME TO t; ALTER TABLE t RENAME pos TO place`)
	expect(t, db, "SELECT id FROM dist_knn('t', '[0]')", "3\nA\nb")
	expect(t, db, "SELECT id FROM dist_range('o $id.t', '[0]', 1, 1) WHERE id IN ('a', 3)", "A\n3")
	expect(t, db, "SELECT a, b FROM dist_pairs('t', 0.5, 1)", "3 | b")

	db.MustExec("CREATE TABLE bare (pos); INSERT INTO bare VALUES ('[5]'), ('[1]')")
	expect(t, db, "SELECT dist_create_index('bare', 'rowid', 'pos') FROM (VALUES (1), (2))", "1\n0")
	expect(t, db, "SELECT id FROM dist_knn('bare', '[0]')", "2\n1")
}

func TestWhatCannotBeIndexedIsRefusedByName(t *testing.T) {
	db := open(t, ":memory:")
	db.MustExec(`CREATE TABLE bare (id PRIMARY KEY, obj) WITHOUT ROWID; CREATE VIEW v AS SELECT * FROM bare;
		CREATE TABLE t (device, pos); CREATE TABLE bad AS SELECT 1 AS id, 'nonsense' AS obj;
		CREATE TABLE raised (id, obj); CREATE TRIGGER skips AFTER INSERT ON raised BEGIN SELECT raise(IGNORE); END;
		CREATE VIEW sneaky AS SELECT dist_create_index('t', 'device', 'pos')`)
	for table, phrase := range map[string]string{
		"bare": "WITHOUT ROWID", "v": "is a view", "t": `no column "obj"`, "gone": "no such table",
		"bad": "nonsense", "raised": `trigger "skips"`,
	} {
		expectError(t, db, "SELECT dist_create_index('"+table+"')", "dist_create_index", phrase)
	}
	expectError(t, db, "SELECT * FROM sneaky", "unsafe")
	expect(t, db, "SELECT count(*) FROM sqlite_schema WHERE name LIKE 'nearish%'", "0")
}

func TestAStoredIndexGivesTheErrorsOfAScan(t *testing.T) {
	db := open(t, ":memory:")
	db.MustExec(`CREATE TABLE t (id UNIQUE, obj);` + grid("t") + `SELECT dist_create_index('t');
		INSERT INTO t SELECT 'cloud', dist_cloud(1000 + dist_center(obj, 1), dist_center(obj, 2) + id / 999.0) FROM t`)
	expectError(t, db, "SELECT * FROM dist_range('t', '[0, 0]', 1, 1, 'exact')", "summary")
	expectError(t, db, "SELECT * FROM dist_knn('t', dist_geo(0, 0), 1)", "same space")
	db.MustExec("REPLACE INTO t VALUES ('cloud', '[1, 2, 3]')")
	expectError(t, db, "SELECT * FROM dist_range('t', '[0, 0]', 1, 1)", "same space")
	db.MustExec("REPLACE INTO t VALUES ('cloud', NULL)")
	expect(t, db, "SELECT id FROM dist_range('t', '[0, 0]', 1, 1, 'exact')", "0\n1\n20")

	var pages string
	if err := db.Get(&pages, "SELECT name FROM sqlite_schema WHERE name LIKE '%pages'"); err != nil {
		t.Fatal(err)
	}
	db.MustExec("DELETE FROM " + pages + " WHERE page > 0")
	expectError(t, db, "SELECT * FROM dist_knn('t', '[0, 0]', 1)", "damaged", "dist_drop_index")
}

func TestATriggerSearchesTheRowThatFiredIt(t *testing.T) {
	db := open(t, ":memory:")
	db.MustExec(`CREATE TABLE t (id, obj); CREATE TABLE alerts (near, nearest); SELECT dist_create_index('t');
		CREATE TRIGGER watch AFTER INSERT ON t BEGIN
			UPDATE t SET obj = json_array(random() % 2) WHERE id = 'other';
			INSERT INTO alerts SELECT (SELECT group_concat(id) FROM dist_range('t', new.obj, 1, 1)),
				(SELECT id FROM dist_knn('t', new.obj, 1)) WHERE new.id != 'other';
		END;
		INSERT INTO t VALUES ('other', '[0]'), ('a', '[10]'), ('b', '[11]')`)
	expect(t, db, "SELECT * FROM alerts", "a | a\na,b | b")
	expect(t, db, "INSERT INTO t VALUES ('c', '[50]') RETURNING (SELECT id FROM dist_knn('t', '[49]', 1))", "c")
	db.MustExec("INSERT INTO t SELECT 'copy', '[50]' FROM dist_knn('t', '[50]')")
	expect(t, db, "SELECT count(*) FROM t WHERE id = 'copy'", "4")
}

func TestRowsThatReplaceDeletesDoNotPileUp(t *testing.T) {
	db := open(t, ":memory:")
	db.MustExec("CREATE TABLE t (id UNIQUE, obj); SELECT dist_create_index('t')")
	for range 25 {
		db.MustExec(strings.Replace(grid("t"), "INSERT", "REPLACE", 1))
	}
	places := mustQuery(t, db, "SELECT name FROM sqlite_schema WHERE name LIKE '%places'")
	expect(t, db, "SELECT count(*) < 3000 FROM "+places, "1")
}

func TestDroppingAnIndexLeavesNoTrace(t *testing.T) {
	db := open(t, ":memory:")
	db.MustExec("CREATE TABLE t (id, obj); CREATE TABLE gone (id, obj);" + grid("t"))
	expect(t, db, "SELECT dist_create_index('t'), dist_create_index('gone'), dist_create_index('t')", "1 | 1 | 0")
	db.MustExec("DROP TABLE gone")
	expect(t, db, "SELECT dist_drop_index('t'), dist_drop_index('t')", "1 | 0")
	expect(t, db, "SELECT name FROM sqlite_schema", "t")
	db.MustExec("BEGIN; SELECT dist_create_index('t'); ROLLBACK")
	expect(t, db, "SELECT name FROM sqlite_schema", "t")
}

func TestACancelledBuildLeavesNothing(t *testing.T) {
	db := open(t, ":memory:")
	db.SetMaxOpenConns(1)
	db.MustExec("CREATE TABLE g (id, obj);" + grid("g") + "CREATE TABLE t AS SELECT a.* FROM g AS a, g")
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if _, err := db.ExecContext(ctx, "SELECT dist_create_index('t')"); err == nil {
		t.Fatal("it was not cancelled")
	}
	db.MustExec("BEGIN; COMMIT") // which fails within a transaction
	expect(t, db, "SELECT count(*) FROM sqlite_schema", "2")
}

func TestAnotherSQLiteCannotMakeTheIndexStale(t *testing.T) {
	path := filepath.Join(t.TempDir(), "t.db")
	db, stock := open(t, path), sqlx.MustOpen("sqlite", path)
	defer stock.Close()
	db.MustExec("CREATE TABLE t (id, obj, note);" + grid("t") +
		"SELECT dist_create_index('t'); DELETE FROM t WHERE id % 3 = 1")
	for _, write := range []string{"DELETE FROM t", "UPDATE t SET obj = NULL", "INSERT INTO t (id) VALUES (1)"} {
		expectError(t, stock, write, "no such function: nearish_follow")
	}
	stock.MustExec("UPDATE t SET note = 1; VACUUM; ALTER TABLE t RENAME TO u")
	expect(t, stock, "PRAGMA integrity_check", "ok")
	expectCurrent(t, db, "u")
	expect(t, db, "SELECT dist_create_index('u')", "0")

	stock.MustExec("DROP TRIGGER " + mustQuery(t, db, "SELECT name FROM sqlite_schema WHERE name LIKE '%update'"))
	stock.MustExec("UPDATE u SET obj = '[100, 100]' WHERE id = 0")
	expectCurrent(t, db, "u")
	expect(t, db, "SELECT dist_create_index('u')", "1")
}

// A dump keeps no rowid but an INTEGER PRIMARY KEY.
func TestARestoredDumpIsSearchedRightlyAndMendsItself(t *testing.T) {
	path := filepath.Join(t.TempDir(), "t.db")
	old, restored := open(t, path), open(t, ":memory:")
	restored.SetMaxOpenConns(1)
	old.MustExec("CREATE TABLE t (id, obj);" + grid("t") +
		"SELECT dist_create_index('t'); DELETE FROM t WHERE id % 3 = 1")
	var parts []struct{ Type, Name, SQL string }
	if err := old.Select(&parts, "SELECT type, name, sql FROM sqlite_schema ORDER BY type != 'table'"); err != nil {
		t.Fatal(err)
	}
	restored.MustExec("ATTACH ? AS old", path)
	for _, part := range parts {
		restored.MustExec(part.SQL)
		if part.Type == "table" {
			restored.MustExec(fmt.Sprintf("INSERT INTO main.%s SELECT * FROM old.%[1]s WHERE true", part.Name))
		}
	}
	expectCurrent(t, restored, "t")
	restored.MustExec("UPDATE t SET obj = '[100, 100]' WHERE id = 0")
	expect(t, restored, "SELECT dist_create_index('t')", "0")
	expectCurrent(t, restored, "t")
	expectCurrent(t, old, "t")
}
