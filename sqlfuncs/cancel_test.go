package sqlfuncs_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"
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
