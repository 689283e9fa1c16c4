package sqlfuncs_test

import (
	"bytes"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/jmoiron/sqlx"
	"modernc.org/sqlite"
)

// otherRelease is a driver whose dist_expected is off by a little, as another release's may be.
// It knows only arrays of one number, and measures from 0.
var otherRelease = sync.OnceValue(func() string {
	other := new(sqlite.Driver)
	other.MustRegisterDeterministicScalarFunction("dist_expected", 2,
		func(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
			var x float64
			_, err := fmt.Sscanf(args[0].(string), "[%g]", &x)
			return max(x, -x) + x*0x1p-52, err
		})
	sql.Register("other-release", other)
	return "other-release"
})

func runElsewhere(t *testing.T, path, script string) {
	t.Helper()
	db := sqlx.MustOpen(otherRelease(), path)
	defer db.Close()
	db.MustExec(script)
}

const (
	plainTable   = "CREATE TABLE t (id, obj);"
	virtualTable = "CREATE TABLE t (id, obj, d AS (dist_expected(obj, '[0]')));"
	threeRows    = "INSERT INTO t VALUES (1, '[1]'), (2, '[2]'), (4, '[4]');"
	onExpression = "CREATE INDEX i ON t (dist_expected(obj, '[0]'));"
	isTwo        = "dist_expected(obj, '[0]') = 2"
)

// With the right index, each condition holds for the row whose id is 2, alone.
var indexKinds = map[string]struct{ schema, condition string }{
	"expression": {plainTable + onExpression, isTwo},
	"quoted":     {plainTable + `CREATE INDEX i ON t ("DIST_expected" /**/ (obj, '[0]'));`, isTwo},
	"unique":     {plainTable + "CREATE UNIQUE INDEX i ON t (dist_expected(obj, '[0]'));", isTwo},
	"lacks a row": {
		plainTable + "CREATE INDEX i ON t (id) WHERE dist_expected(obj, '[0]') <= 2;",
		"id > 1 AND dist_expected(obj, '[0]') <= 2",
	},
	"has a row too many": {
		plainTable + "CREATE INDEX i ON t (id) WHERE dist_expected(obj, '[0]') > 1;",
		"id BETWEEN 0 AND 3 AND dist_expected(obj, '[0]') > 1",
	},
	"has a row too many, without rowids": {
		"CREATE TABLE t (id PRIMARY KEY, obj) WITHOUT ROWID;" +
			"CREATE INDEX i ON t (obj) WHERE dist_expected(obj, '[0]') > 1;",
		"obj BETWEEN '[0]' AND '[3]' AND dist_expected(obj, '[0]') > 1",
	},
	"virtual":            {virtualTable + "CREATE INDEX i ON t (d);", "d = 2"},
	"virtual expression": {virtualTable + "CREATE INDEX i ON t (-d);", "-d = -2"},
	"virtual partial":    {virtualTable + "CREATE INDEX i ON t (id) WHERE d <= 2;", "id > 1 AND d <= 2"},
	"unique constraint": {
		"CREATE TABLE t (id PRIMARY KEY, obj, d AS (dist_expected(obj, '[0]')) UNIQUE) WITHOUT ROWID;", "d = 2",
	},
}

func madeElsewhere(t *testing.T, script string) (path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "moved.db")
	runElsewhere(t, path, script)
	return path
}

// mustNotChange fails the test if the file differs when it ends.
func mustNotChange(t *testing.T, path string) {
	t.Helper()
	before, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		after, err := os.ReadFile(path)
		if err != nil || !bytes.Equal(before, after) {
			t.Errorf("the file was written to (%v)", err)
		}
	})
}

func TestAnIndexFromElsewhereIsRebuiltAndUsed(t *testing.T) {
	for name, kind := range indexKinds {
		t.Run(name, func(t *testing.T) {
			db := open(t, madeElsewhere(t, kind.schema+threeRows))
			expect(t, db, "SELECT id FROM t WHERE "+kind.condition, "2")
			expect(t, db, "PRAGMA integrity_check", "ok")
			plan := mustQuery(t, db, "EXPLAIN QUERY PLAN SELECT id FROM t WHERE "+kind.condition)
			if !strings.Contains(plan, "INDEX") {
				t.Errorf("the plan is %s", plan)
			}
		})
	}
}

func TestAReaderDoesWithoutAStaleIndex(t *testing.T) {
	for name, kind := range indexKinds {
		for _, option := range []string{"mode=ro", "immutable=1", "_pragma=query_only(1)"} {
			t.Run(name+" "+option, func(t *testing.T) {
				path := madeElsewhere(t, kind.schema+threeRows)
				mustNotChange(t, path)
				db := open(t, "file:"+path+"?"+option)
				first := db.MustBegin()
				defer first.Rollback()
				for _, conn := range []sqlx.Queryer{first, db} {
					expect(t, conn, "SELECT id FROM t WHERE "+kind.condition, "2")
				}
			})
		}
	}
}

func TestAReaderStillDoesWithoutItAfterTheSchemaChanges(t *testing.T) {
	path := madeElsewhere(t, virtualTable+threeRows+"CREATE INDEX i ON t (d);")
	db := open(t, "file:"+path+"?mode=ro")
	expect(t, db, "SELECT id FROM t WHERE d = 2", "2")
	for i, sql := range []string{"SELECT id FROM t WHERE d = 2", "SELECT 2 FROM (SELECT 2 AS d) JOIN t USING (d)"} {
		runElsewhere(t, path, fmt.Sprintf("CREATE TABLE other%d (x)", i))
		expect(t, db, sql, "2")
	}
	expect(t, db, "SELECT 2 IN (SELECT d FROM t)", "1")
}

func TestAFileMayMoveBackAndForth(t *testing.T) {
	path := madeElsewhere(t, plainTable+onExpression)
	db := open(t, path)
	db.SetMaxIdleConns(0)
	for id := range 3 {
		runElsewhere(t, path, fmt.Sprintf("INSERT INTO t VALUES (%d, '[2]')", id))
		expect(t, db, "SELECT count(*) FROM t INDEXED BY i WHERE "+isTwo, fmt.Sprint(id+1))
	}
}

func TestOpeningWritesNothingUnlessAnIndexIsStale(t *testing.T) {
	for _, script := range []string{
		virtualTable + threeRows + "CREATE INDEX i ON t (id);",
		plainTable + onExpression + "INSERT INTO t VALUES (0, '[0]');",
		plainTable + "CREATE INDEX i ON t (id) WHERE dist_expected(obj, '[0]') > 2.5 -- far\n;" +
			"WITH RECURSIVE s(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s LIMIT 3000) " +
			"INSERT INTO t SELECT n, json_array(n) FROM s;",
		plainTable + "CREATE INDEX i ON t (id) WHERE dist_expected(obj, '[0]') > 9;" + threeRows,
		"CREATE TABLE t (id CHECK (id > 0), obj);" + onExpression +
			"PRAGMA ignore_check_constraints = 1; INSERT INTO t VALUES (0, '[0]');",
	} {
		path := madeElsewhere(t, script)
		mustNotChange(t, path)
		expect(t, open(t, path), "PRAGMA ignore_check_constraints", "0")
	}
}

func TestAnAttachedDatabaseIsInspectedBeforeItIsRead(t *testing.T) {
	const copyRow = "CREATE TABLE found AS SELECT id FROM t WHERE " + isTwo
	for name, attach := range map[string]func(db *sqlx.DB, path string){
		"alone": func(db *sqlx.DB, path string) {
			mustQuery(t, db, "ATTACH ? AS other; -- nothing more", path)
			db.MustExec(copyRow)
		},
		"in a script": func(db *sqlx.DB, path string) {
			db.MustExec(`SELECT '; attach'; /* ; */ Attach ? AS "a;b"; ATTACH '' AS last;`+copyRow, path)
		},
		"read-only": func(db *sqlx.DB, path string) {
			db.MustExec("ATTACH ? AS other;"+copyRow, "file:"+path+"?mode=ro")
		},
		"rolled back": func(db *sqlx.DB, path string) {
			db.MustExec("BEGIN; ATTACH ? AS other; DELETE FROM t WHERE id = 4; ROLLBACK;"+copyRow, path)
		},
		"prepared": func(db *sqlx.DB, path string) {
			stmt, err := db.Preparex("ATTACH ? AS other")
			if err != nil {
				t.Fatal(err)
			}
			defer stmt.Close()
			stmt.MustExec(path)
			db.MustExec(copyRow)
		},
	} {
		db := open(t, filepath.Join(t.TempDir(), "main.db"))
		db.SetMaxOpenConns(1)
		attach(db, madeElsewhere(t, plainTable+threeRows+onExpression))
		expect(t, db, "SELECT ?, * FROM found", name+" | 2", name)
	}
}

func TestAUniqueIndexThatCannotBeRebuiltIsNotRead(t *testing.T) {
	path := madeElsewhere(t, indexKinds["unique"].schema+"INSERT INTO t VALUES (1, '[-2]'), (2, '[2]');")
	db := open(t, path)
	expect(t, db, "SELECT id FROM t WHERE "+isTwo, "1\n2")
	db.MustExec("DROP INDEX i")
	expect(t, db, "PRAGMA integrity_check", "ok")
}

func TestABusyDatabaseIsRepairedOnceItIsFree(t *testing.T) {
	path := madeElsewhere(t, "PRAGMA journal_mode = WAL;"+plainTable+threeRows+onExpression)
	other := sqlx.MustOpen(otherRelease(), path)
	defer other.Close()
	writer := other.MustBegin()
	writer.MustExec("DELETE FROM t WHERE id = 4")
	db := open(t, path+"?_busy_timeout=1")
	_, err := query(db, "SELECT id FROM t WHERE "+isTwo)
	if err == nil || !strings.Contains(err.Error(), `indexes of "t" up to date: database is locked`) {
		t.Errorf("got %v", err)
	}
	host := open(t, filepath.Join(t.TempDir(), "main.db")+"?_busy_timeout=1")
	host.SetMaxOpenConns(1)
	if _, err := host.Exec("ATTACH ? AS other", path); err == nil {
		t.Error("a stale database was attached")
	}
	expect(t, host, "SELECT count(*) FROM pragma_database_list WHERE name = 'other'", "0")
	if err := writer.Commit(); err != nil {
		t.Fatal(err)
	}
	var readers sync.WaitGroup
	for range 8 {
		readers.Go(func() {
			got, err := query(db, "SELECT id FROM t INDEXED BY i WHERE "+isTwo)
			if got != "2" {
				t.Errorf("got %q, %v", got, err)
			}
		})
	}
	readers.Wait()
}
