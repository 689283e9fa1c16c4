package sqlfuncs_test

import (
	"os"
	"sync"
	"testing"
)

func TestMemoryReadsAndWritesOtherFiles(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	open(t, "old.db").MustExec("CREATE TABLE old AS SELECT 7 AS x")
	db := open(t, ":memory:")
	db.SetMaxOpenConns(1)
	db.MustExec(`CREATE TABLE t AS SELECT 1 AS x; VACUUM INTO 'copy.db';
		ATTACH 'old.db' AS old; ATTACH 'new.db' AS new;
		BEGIN; CREATE TABLE new.n AS SELECT x + 1 AS x FROM old; INSERT INTO old VALUES (9); COMMIT`)
	expect(t, open(t, "copy.db"), "SELECT x FROM t", "1")
	expect(t, open(t, "new.db"), "SELECT x FROM n", "8")
	expect(t, open(t, "old.db"), "SELECT x FROM old", "7\n9")
	expect(t, db, "SELECT file = '' FROM pragma_database_list WHERE name = 'main'", "1")
	if files, err := os.ReadDir(dir); err != nil || len(files) != 3 {
		t.Errorf("the directory holds %v, %v", files, err)
	}
}

func TestMemoryTakesWritesWhileRowsAreOpen(t *testing.T) {
	for _, name := range []string{":memory:?_timeout=100", ":memory:?_timeout=100&_journal=off&cache=shared"} {
		db := open(t, name)
		db.MustExec("CREATE TABLE t (x); INSERT INTO t VALUES (1), (2), (3)")
		expect(t, db, "PRAGMA journal_mode = DELETE", "memory")
		rows, err := db.Query("SELECT x FROM t")
		if err != nil {
			t.Fatal(err)
		}
		for rows.Next() {
			var x int
			if err := rows.Scan(&x); err != nil {
				t.Fatal(err)
			}
			db.MustExec("INSERT INTO t VALUES (?)", 10*x)
		}
		if err := rows.Err(); err != nil {
			t.Fatal(err)
		}
		expect(t, db, "SELECT group_concat(x) FROM t", "1,2,3,10,20,30")
	}
}

func TestMemoryKeepsTransactionsApart(t *testing.T) {
	db := open(t, ":memory:")
	db.MustExec("PRAGMA page_size = 1024; CREATE TABLE t (x, filler)")
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for range 100 { // enough for several checkpoints
				if _, err := db.Exec("INSERT INTO t VALUES (1, randomblob(9000)), (-1, randomblob(9000))"); err != nil {
					t.Error(err)
				}
				if got, err := query(db, "SELECT sum(x) FROM t"); got != "0" {
					t.Errorf("a reader saw %s, %v", got, err)
				}
			}
		})
	}
	group.Wait()
	expect(t, db, "SELECT count(*), (SELECT * FROM pragma_page_size) FROM t", "800 | 1024")
	db.MustExec("DELETE FROM t WHERE x < 0; VACUUM")
	expect(t, db, "SELECT sum(x), (SELECT * FROM pragma_integrity_check) FROM t", "400 | ok")
}

func TestMemoryHoldsMoreThanAGibibyte(t *testing.T) {
	if testing.Short() {
		t.Skip("takes over a gibibyte")
	}
	db := open(t, ":memory:?_pragma=page_size(65536)")
	db.MustExec("CREATE TABLE t (x)")
	for range 70 {
		db.MustExec("INSERT INTO t VALUES (zeroblob(1 << 24))")
	}
	expect(t, db, "SELECT sum(length(x)) >> 20 FROM t", "1120")
}
