package bench

import (
	"context"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/jmoiron/sqlx"

	"example.com/nearish/sqlfuncs"
)

const (
	devices   = 100_000
	upsert    = "INSERT OR REPLACE INTO devices VALUES (?, dist_circle(dist_geo(?, ?), ?, 0.68), ?)"
	plainScan = "SELECT id FROM devices WHERE dist_prob_within(obj, dist_geo(?, ?), 50) >= 0.8"
)

var deviceSearches = []struct{ name, sql string }{
	{"range", "SELECT id FROM dist_range('devices', dist_geo(?, ?), 50, 0.8)"},
	{"knn", "SELECT id FROM dist_knn('devices', dist_geo(?, ?), 5)"},
	{"filtered", "SELECT id FROM dist_knn('devices', dist_geo(?, ?)) " +
		"JOIN devices USING (id) WHERE tenant = 0 LIMIT 5"},
}

func place() (lat, lon float64) { return 52 + 0.09*rand.Float64(), 5 + 0.146*rand.Float64() }

func report(device int) []any {
	lat, lon := place()
	return []any{device, lat, lon, 3 + 27*rand.Float64(), device % 20}
}

func openDevices(b *testing.B, indexMemory int) *sqlx.DB {
	path := filepath.Join(b.TempDir(), "devices.db")
	name := fmt.Sprintf("%s?_journal=wal&_sync=off&_index_memory=%d", path, indexMemory)
	db := sqlx.MustOpen(sqlfuncs.DriverName, name)
	b.Cleanup(func() { _ = db.Close() })
	db.MustExec("CREATE TABLE devices (id INTEGER PRIMARY KEY, obj, tenant)")
	insert(b, db, upsert, devices, report)
	return db
}

func connect(b *testing.B, db *sqlx.DB) *sqlx.Conn {
	conn, err := db.Connx(b.Context())
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = conn.Close() })
	return conn
}

func timeSearch(b *testing.B, conn *sqlx.Conn, sql string) time.Duration {
	lat, lon := place()
	var ids []int
	start := time.Now()
	if err := conn.SelectContext(context.Background(), &ids, sql, lat, lon); err != nil {
		b.Error(err)
	}
	return time.Since(start)
}

// BenchmarkChanging gives the mean time of each search over that of a plain scan, which takes turns with it.
// Some writes come 300 a second from another connection, and some after every few searches from the same one.
// A write after every 13 is the worst case: each index is built, used once and lost.
func BenchmarkChanging(b *testing.B) {
	db := openDevices(b, sqlfuncs.DefaultIndexMemory)
	for _, search := range deviceSearches {
		b.Run(search.name+"-300-a-second", func(b *testing.B) {
			ctx, stop := context.WithCancel(b.Context())
			var writer sync.WaitGroup
			writer.Go(func() {
				for tick := time.Tick(time.Second / 300); ctx.Err() == nil; <-tick {
					db.MustExec(upsert, report(rand.IntN(devices))...)
				}
			})
			compareWithScan(b, connect(b, db), search.sql, 13)
			stop()
			writer.Wait()
		})
		for _, searches := range []int{3, 13} {
			b.Run(fmt.Sprintf("%s-every-%d", search.name, searches), func(b *testing.B) {
				compareWithScan(b, connect(b, db), search.sql, searches)
			})
		}
	}
}

func compareWithScan(b *testing.B, conn *sqlx.Conn, sql string, searchesPerWrite int) {
	write := func() { sqlx.MustExecContext(b.Context(), conn, upsert, report(rand.IntN(devices))...) }
	timeSearch(b, conn, sql)
	var searching, scanning time.Duration
	for b.Loop() {
		write()
		for range searchesPerWrite {
			searching += timeSearch(b, conn, sql)
			scanning += timeSearch(b, conn, plainScan)
		}
	}
	b.ReportMetric(float64(searching)/float64(scanning), "×scan")
}

// BenchmarkPool gives the heap that sixteen searching connections keep, over their _index_memory.
func BenchmarkPool(b *testing.B) {
	const indexMemory = 64 << 20
	db := openDevices(b, indexMemory)
	var conns []*sqlx.Conn
	for range 16 {
		conns = append(conns, connect(b, db))
	}
	before := liveHeap()
	for b.Loop() {
		var readers sync.WaitGroup
		for _, conn := range conns {
			readers.Go(func() {
				for i := range 15 {
					timeSearch(b, conn, deviceSearches[i%len(deviceSearches)].sql)
				}
			})
		}
		readers.Wait()
	}
	b.ReportMetric((liveHeap()-before)/indexMemory, "×budget")
}

func liveHeap() float64 {
	runtime.GC()
	runtime.GC() // a sync.Pool lets go at the second
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
