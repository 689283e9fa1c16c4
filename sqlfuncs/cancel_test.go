package sqlfuncs_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	"example.com/nearish/sqlfuncs"
)

// Each of these would run for minutes or more, so the test times out if one ignores its context.
func TestCancellingStopsAQueryAndItsGoroutines(t *testing.T) {
	db := open(t, ":memory:")
	db.SetMaxOpenConns(1)
	db.MustExec(`CREATE VIEW endless AS
			WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n) SELECT id, dist_point(id) AS obj FROM n;
		CREATE TABLE crowd AS
			SELECT id, dist_box(dist_point(id % 7, id % 11, id / 1e5), 9) AS obj FROM endless LIMIT 20000`)
	store(t, db, "few", scatter(t, rand.New(rand.NewPCG(1, 1)), 50, 2, false))
	before := runtime.NumGoroutine()
	for _, sql := range []string{
		"SELECT id FROM endless WHERE id < 3",
		"SELECT id FROM dist_range('endless', '[1]', 1, 1)",
		"SELECT prob FROM dist_pairs('crowd', 9, 0.001)",
		"SELECT a FROM dist_join('crowd', 'crowd', 9, 0.001) WHERE prob > 1",
		"SELECT prob FROM dist_outliers('crowd', 9, 5000)",
		"SELECT * FROM dist_dbscan('crowd', 9, 0.3, 5)",
		"SELECT x.id FROM crowd AS x, dist_nearest('crowd', x.obj)",
		"SELECT x.id FROM crowd AS x, dist_knn('crowd', x.obj, 1e9)",
		"SELECT x.id FROM crowd AS x, dist_kmeans('crowd', 2000, x.id)",
		"SELECT s FROM few, dist_curve(obj, obj, 2e9)",
	} {
		ctx, cancel := context.WithTimeout(t.Context(), 150*time.Millisecond)
		rows, err := db.QueryContext(ctx, sql)
		if err == nil {
			for rows.Next() { //nolint:revive // only the end matters
			}
			err = rows.Err()
		}
		cancel()
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s: got %v", sql, err)
		}
		expect(t, db, "SELECT count(*) FROM few", "50")
		deadline, _ := ctx.Deadline()
		t.Logf("%s: stopped within %v", sql, time.Since(deadline))
	}
	expect(t, db, "SELECT count(*) FROM (SELECT * FROM dist_pairs('crowd', 9, 0.001) LIMIT 3)", "3")
	for tries := 0; runtime.NumGoroutine() > before; tries++ {
		time.Sleep(10 * time.Millisecond)
		if tries == 500 {
			t.Fatalf("%d goroutines are left of %d", runtime.NumGoroutine(), before)
		}
	}
}

// The test times out if a statement waits for as long as it may.
func TestCancellingEndsAWaitForALock(t *testing.T) {
	const insert = "INSERT INTO t VALUES (1)"
	// A writer stops the statement at its start, and a reader at its commit.
	for _, lock := range []string{"BEGIN IMMEDIATE", "BEGIN; SELECT * FROM t"} {
		db := open(t, t.TempDir()+"/a.db?_timeout=3600000")
		db.MustExec("CREATE TABLE t (x)")
		holder, holderErr := db.Conn(t.Context())
		waiter, waiterErr := db.Conn(t.Context())
		if err := errors.Join(holderErr, waiterErr); err != nil {
			t.Fatal(err)
		}
		if _, err := holder.ExecContext(t.Context(), lock); err != nil {
			t.Fatal(err)
		}
		stream := func(ctx context.Context) error { return sqlfuncs.Stream(ctx, waiter, insert, nil, nil) }
		exec := func(ctx context.Context) error {
			_, err := waiter.ExecContext(ctx, insert)
			return err
		}
		for i, run := range []func(context.Context) error{stream, exec, stream} {
			ctx, cancel := context.WithTimeout(t.Context(), 30*time.Millisecond)
			if err := run(ctx); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("behind %s, way %d: got %v", lock, i, err)
			}
			cancel()
		}
		_, err := holder.ExecContext(t.Context(), "COMMIT")
		if err := errors.Join(err, holder.Close(), waiter.Close()); err != nil {
			t.Fatal(err)
		}
		expect(t, db, "SELECT count(*), (SELECT * FROM pragma_busy_timeout) FROM t", "0 | 3600000")
	}
}

func TestAStreamWaitsForALockNoLongerThanItsTimeout(t *testing.T) {
	db := open(t, ":memory:?_timeout=20")
	db.MustExec("CREATE TABLE t (x)")
	holder := db.MustBegin()
	defer holder.Rollback() //nolint:errcheck // nothing rests on it
	holder.MustExec("INSERT INTO t VALUES (1)")
	waiter, err := db.Conn(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer waiter.Close()
	err = sqlfuncs.Stream(t.Context(), waiter, "DELETE FROM t", nil, nil)
	if err == nil || err.Error() != "database is locked" {
		t.Errorf("got %v", err)
	}
}
