package sqlfuncs_test

import (
	"flag"
	"fmt"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

var stress = flag.Duration("stress", time.Second, "how long TestEightGoroutinesLoseNothing runs")

func TestEightGoroutinesLoseNothing(t *testing.T) {
	db := open(t, filepath.Join(t.TempDir(), "stress.db")+"?_pragma=journal_mode(wal)")
	db.MustExec("CREATE TABLE t (id INTEGER PRIMARY KEY, obj)")
	const insert = "INSERT INTO t (obj) VALUES (dist_gaussian(dist_point(?, 0), 1))"
	const count = "SELECT count(*) FROM dist_range('t', dist_point(?, 0), 10, 0.9)"
	var written atomic.Int64
	var group sync.WaitGroup
	end := time.Now().Add(*stress)
	for worker := range 8 {
		group.Go(func() {
			for own := 1; time.Now().Before(end); own++ {
				_, err := db.Exec(insert, 100*worker)
				var seen int
				if err == nil {
					written.Add(1)
					err = db.Get(&seen, count, 100*worker)
				}
				if err != nil || seen != own {
					t.Errorf("a worker sees %d of its %d rows: %v", seen, own, err)
					return
				}
			}
		})
	}
	group.Wait()
	t.Log(written.Load(), "rows")
	expect(t, db, "SELECT count(*) FROM t", fmt.Sprint(written.Load()))
	expect(t, db, "PRAGMA integrity_check", "ok")
}
