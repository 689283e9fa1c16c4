package sqlfuncs_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jmoiron/sqlx"
)

// onConn lets the query helpers run on one connection.
type onConn struct {
	sqlx.Queryer
	*sqlx.Conn
}

func (c onConn) Queryx(sql string, args ...any) (*sqlx.Rows, error) {
	return c.QueryxContext(context.Background(), sql, args...)
}

const staleSetUp = `CREATE TABLE IF NOT EXISTS t (id INTEGER PRIMARY KEY, obj);
	CREATE TABLE IF NOT EXISTS w (id PRIMARY KEY, obj) WITHOUT ROWID;
	CREATE TABLE IF NOT EXISTS chosen (id);
	CREATE VIEW IF NOT EXISTS v AS SELECT id, obj FROM t JOIN chosen USING (id);
	CREATE TRIGGER IF NOT EXISTS mirror AFTER DELETE ON chosen BEGIN DELETE FROM w WHERE id = old.id; END`

// In these, # is a random number and @ a random point. Many fail, which is as it should be.
var staleChanges = []string{
	"INSERT OR REPLACE INTO t VALUES (#, @)",
	"INSERT OR REPLACE INTO t VALUES (#, @), (#, @)",
	"UPDATE t SET obj = @ WHERE id = #",
	"INSERT OR FAIL INTO t VALUES (#, @), (#, @)",
	"DELETE FROM t WHERE id = #",
	"DELETE FROM t",
	"INSERT OR REPLACE INTO w VALUES (#, @)",
	"DELETE FROM w; INSERT INTO w SELECT * FROM t",
	"INSERT INTO chosen VALUES (#), (#), (#)",
	"DELETE FROM chosen WHERE id < #",
	"BEGIN", "COMMIT", "COMMIT", "ROLLBACK", "SAVEPOINT s", "ROLLBACK TO s", "ROLLBACK TO s", "RELEASE s",
	"SAVEPOINT q; INSERT OR REPLACE INTO t VALUES (#, @); SELECT * FROM dist_knn('t', @, 1); ROLLBACK TO q; RELEASE q",
	"SAVEPOINT q; CREATE TEMP TABLE w AS SELECT # AS id, @ AS obj; SELECT * FROM dist_knn('w', @, 1); ROLLBACK TO q;" +
		"CREATE TEMP TABLE w AS SELECT # AS id, @ AS obj; RELEASE q",
	"DROP TABLE temp.w",
	"CREATE TEMP TABLE t AS SELECT # AS id, @ AS obj",
	"DROP TABLE temp.t",
	"SAVEPOINT q; DROP VIEW v; CREATE VIEW v AS SELECT id, obj FROM t JOIN chosen USING (id) WHERE id > #; RELEASE q",
	"DETACH other; ATTACH ':memory:' AS other; CREATE TABLE other.x AS SELECT # AS id, @ AS obj",
	"INSERT INTO other.x VALUES (#, @)",
	"VACUUM",
}

func fill(rng *rand.Rand, template string) string {
	for strings.ContainsAny(template, "#@") {
		template = strings.Replace(template, "#", fmt.Sprint(rng.IntN(12)), 1)
		template = strings.Replace(template, "@", fmt.Sprintf("'[%d]'", rng.IntN(1000)), 1)
	}
	return template
}

func TestTheIndexIsNeverStale(t *testing.T) {
	for name, path := range map[string]string{
		"wal":     t.TempDir() + "/a.db?_timeout=0&_journal=wal&_sync=off",
		"journal": t.TempDir() + "/b.db?_timeout=0&_sync=off",
		"memory":  ":memory:?_timeout=0",
	} {
		t.Run(name, func(t *testing.T) {
			db := open(t, path)
			db.MustExec(staleSetUp)
			var group sync.WaitGroup
			start := make(chan struct{})
			for worker := range uint64(3) {
				conn, err := db.Connx(t.Context())
				if err != nil {
					t.Fatal(err)
				}
				group.Go(func() {
					<-start
					churn(t, conn, rand.New(rand.NewPCG(worker, 1)))
				})
			}
			close(start)
			group.Wait()
		})
	}
}

// The second call of a statement has an index, whether or not the first has.
const indexEqualsScan = `SELECT min(
	(SELECT group_concat(id || ':' || radius)
		FROM (SELECT * FROM dist_knn(?1, '[0]', column1) ORDER BY id, radius)) IS
	(SELECT group_concat(id || ':' || radius)
		FROM (SELECT id, dist_center(obj, 1) AS radius FROM %s ORDER BY id, radius)))
	FROM (VALUES (998), (999))`

// churn changes things at random, and compares the index with a scan in one statement.
func churn(t *testing.T, conn *sqlx.Conn, rng *rand.Rand) {
	defer conn.Close()
	defer conn.ExecContext(t.Context(), "ROLLBACK") //nolint:errcheck // there may be no transaction
	compared := 0
	rounds := 4000
	if testing.Short() {
		rounds = 60
	}
	for round := 0; compared < rounds && round < 1000*rounds; round++ {
		_, _ = conn.ExecContext(t.Context(), "ATTACH ':memory:' AS other; CREATE TABLE other.x (id, obj)")
		change := fill(rng, staleChanges[rng.IntN(len(staleChanges))])
		_, _ = conn.ExecContext(t.Context(), change)
		for _, source := range []string{"t", "w", "v", "x"} {
			got, err := query(onConn{Conn: conn}, fmt.Sprintf(indexEqualsScan, source), source)
			if err != nil {
				continue
			}
			compared++
			if got != "1" {
				t.Errorf("%s is stale after %s", source, change)
				return
			}
		}
	}
	if compared < rounds {
		t.Errorf("only %d queries got past the locks", compared)
	}
}

// keptSources names the indexes that a database's one connection keeps.
func keptSources(t *testing.T, db *sqlx.DB) string {
	conn, err := db.Conn(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	var names []string
	err = conn.Raw(func(raw any) error {
		names = raw.(interface{ KeptSources() []string }).KeptSources()
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(names, " ")
}

func TestWhatTheCacheKeeps(t *testing.T) {
	// Each object takes about 270 bytes, so one table fits and two do not.
	db := open(t, ":memory:?_index_memory=400")
	db.SetMaxOpenConns(1)
	db.MustExec(`CREATE TABLE t AS SELECT 1 AS id, '[1]' AS obj; CREATE TABLE u AS SELECT * FROM t;
		CREATE TABLE log (x);
		CREATE VIEW chance AS SELECT random() AS id, obj FROM t;
		CREATE VIEW clock AS SELECT date('now') AS id, obj FROM t;
		CREATE VIEW big AS SELECT * FROM t, (VALUES (1), (2), (3))`)
	for _, step := range []struct{ sql, kept string }{
		{"SELECT * FROM dist_range('t', '[1]', 1, 1)", ""},
		{"SELECT * FROM dist_range('t', '[1]', 1, 1)", "t"},
		{"INSERT INTO log SELECT id FROM dist_knn('t', '[1]', 1)", "t"},
		{"SELECT 1 FROM dist_knn('chance', '[1]', 1), dist_knn('clock', '[1]', 1), dist_knn('big', '[1]', 1)", "t"},
		{"SELECT * FROM dist_knn('u', '[1]', 1)", "t"},
		{"SELECT * FROM dist_knn('u', '[1]', 1)", "u"},
		{"BEGIN; DELETE FROM u; SELECT * FROM dist_knn('u', '[1]', 1); ROLLBACK", ""},
	} {
		db.MustExec(step.sql)
		if got := keptSources(t, db); got != step.kept {
			t.Errorf("after %s: it keeps %q, want %q", step.sql, got, step.kept)
		}
	}
}

func TestAViewIsKeptUnlessItCanChangeByItself(t *testing.T) {
	for id, kept := range map[string]string{
		"date(day)":                      "v",
		"unixepoch('2020-01-01') + 1":    "v",
		"strftime('%Y', day, '+1 year')": "v",
		"max(timediff(day, day))":        "v",
		"five()":                         "v",
		"date()":                         "",
		"date('NOW')":                    "",
		"date('n' || 'ow')":              "",
		"unixepoch('subsec')":            "",
		"date(present)":                  "",
		"current_date":                   "",
		"date(day, 'LocalTime')":         "",
		"changes()":                      "",
	} {
		db := open(t, ":memory:")
		db.SetMaxOpenConns(1)
		db.MustExec(`CREATE TABLE t AS SELECT '2020-02-03' AS day, 'now' AS present, '[1]' AS obj;
			CREATE VIEW v AS SELECT ` + id + " AS id, obj FROM t")
		for range 3 {
			db.MustExec("SELECT * FROM dist_range('v', '[1]', 1, 1)")
		}
		if got := keptSources(t, db); got != kept {
			t.Errorf("%s: it keeps %q, want %q", id, got, kept)
		}
	}
}

func TestAViewFollowsTheClockWhileItsColumnHoldsNow(t *testing.T) {
	db := open(t, ":memory:")
	db.SetMaxOpenConns(1)
	db.MustExec(`CREATE TABLE t AS SELECT 'now' AS day, '[1]' AS obj;
		CREATE VIEW v AS SELECT unixepoch(day, 'subsec') AS id, obj FROM t`)
	const search = "SELECT CAST(round(id * 1000) AS INTEGER) FROM dist_knn('v', '[1]', 1)"
	for range 4 {
		time.Sleep(3 * time.Millisecond)
		before := time.Now().UnixMilli()
		var got int64
		if err := db.Get(&got, search); err != nil || got < before || got > time.Now().UnixMilli() {
			t.Errorf("at %d: got %d, %v", before, got, err)
		}
	}
	db.MustExec("UPDATE t SET day = '1970-01-02'")
	expect(t, db, search, "86400000")
	expect(t, db, search, "86400000")
	if *extension == "" && keptSources(t, db) != "v" {
		t.Error("the view's index is not kept")
	}
}
