// Command live times searches of a table that keeps changing: live FILE recipe|index WRITES.
//
// The recipe is an R*Tree and a trigger made by hand, which is right only for round errors. WRITES is the
// rate to aim for, or 0 for as many as it can with no reader. It prints its figures as JSON.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/jmoiron/sqlx"

	"example.com/nearish/sqlfuncs"
)

const (
	devices = 100_000
	seconds = 5
	upsert  = `INSERT INTO devices VALUES (?1, ?2, ?3, ?4, dist_circle(dist_geo(?2, ?3), ?4, 0.68))
		ON CONFLICT DO UPDATE SET lat = ?2, lon = ?3, acc = ?4, pos = excluded.pos`
	near = "dist_prob_within(pos, dist_geo(?1, ?2), 50) >= 0.8"
)

// A way is how to index the table, and its queries by name.
type way struct {
	setup   string
	queries map[string]string
}

var ways = map[string]way{
	"recipe": {
		`CREATE VIRTUAL TABLE box USING rtree(id, s, n, w, e);
		INSERT INTO box SELECT device, lat, lat, lon, lon FROM devices;
		CREATE TRIGGER moved AFTER UPDATE ON devices BEGIN
			UPDATE box SET s = new.lat, n = new.lat, w = new.lon, e = new.lon WHERE id = new.device; END`,
		map[string]string{"range": `SELECT device FROM box JOIN devices ON device = id
			WHERE n >= ?1 - 0.00046 AND s <= ?1 + 0.00046 AND e >= ?2 - 0.00075 AND w <= ?2 + 0.00075 AND ` + near},
	},
	"index": {
		"SELECT dist_create_index('devices', 'device', 'pos')",
		map[string]string{
			"range": "SELECT id FROM dist_range('devices', dist_geo(?1, ?2), 50, 0.8)",
			"knn":   "SELECT id FROM dist_knn('devices', dist_geo(?1, ?2), 5)",
		},
	},
}

const filtered = `SELECT id FROM dist_knn('devices', dist_geo(?1, ?2)) JOIN devices ON device = id
	WHERE device % 20 = 0 ORDER BY rank LIMIT 5`

func place() (lat, lon float64) { return 52 + 0.09*rand.Float64(), 5 + 0.146*rand.Float64() }

func write(db sqlx.Execer, device int) {
	lat, lon := place()
	sqlx.MustExec(db, upsert, device, lat, lon, 3+27*rand.Float64())
}

func ask(db *sqlx.DB, query string, lat, lon float64) (ids []int, took time.Duration) {
	start := time.Now()
	if err := db.Select(&ids, query, lat, lon); err != nil {
		log.Fatal(err)
	}
	took = time.Since(start)
	slices.Sort(ids)
	return ids, took
}

// times are those of each query, by its name.
type times struct {
	sync.Mutex
	of map[string][]time.Duration
}

func (t *times) ask(db *sqlx.DB, name, query string) {
	lat, lon := place()
	_, took := ask(db, query, lat, lon)
	t.Lock()
	defer t.Unlock()
	t.of[name] = append(t.of[name], took)
}

// run has four readers and one writer share the table, and returns the number of writes.
func run(db *sqlx.DB, queries map[string]string, rate int, into *times) (writes int) {
	ctx, cancel := context.WithTimeout(context.Background(), seconds*time.Second)
	defer cancel()
	var readers sync.WaitGroup
	for range min(rate, 4) {
		readers.Go(func() {
			for ctx.Err() == nil {
				for name, query := range queries {
					into.ask(db, name, query)
					time.Sleep(5 * time.Millisecond)
				}
			}
		})
	}
	for start := time.Now(); ctx.Err() == nil; writes++ {
		write(db, rand.IntN(devices))
		if rate > 0 {
			time.Sleep(time.Until(start.Add(time.Duration(writes) * time.Second / time.Duration(rate))))
		}
	}
	readers.Wait()
	return writes
}

func peakMegabytes() float64 {
	status, _ := os.ReadFile("/proc/self/status")
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	var kilobytes float64
	_, _ = fmt.Sscan(peak, &kilobytes)
	return kilobytes / 1024
}

func main() {
	if len(os.Args) != 4 {
		log.Fatal("usage: live FILE recipe|index WRITES")
	}
	chosen := ways[os.Args[2]]
	rate, _ := strconv.Atoi(os.Args[3])
	db := sqlx.MustOpen(sqlfuncs.DriverName, os.Args[1]+"?_pragma=journal_mode(wal)&_pragma=synchronous(normal)")
	db.MustExec("CREATE TABLE devices (device INTEGER PRIMARY KEY, lat, lon, acc, pos BLOB)")
	tx := db.MustBegin()
	for device := range devices {
		write(tx, device)
	}
	if err := tx.Commit(); err != nil {
		log.Fatal(err)
	}
	db.MustExec(chosen.setup)

	taken := &times{of: map[string][]time.Duration{}}
	figures := map[string]float64{"writes": float64(run(db, chosen.queries, rate, taken)) / seconds, "wrong": 0}
	for range 20 {
		lat, lon := place()
		found, _ := ask(db, chosen.queries["range"], lat, lon)
		if scanned, _ := ask(db, "SELECT device FROM devices WHERE "+near, lat, lon); !slices.Equal(found, scanned) {
			figures["wrong"]++
		}
	}
	for i := 0; i < 200 && chosen.queries["knn"] != ""; i++ {
		taken.ask(db, "quiet knn", chosen.queries["knn"])
		taken.ask(db, "filtered knn", filtered)
	}
	for name, all := range taken.of {
		slices.Sort(all)
		figures[name] = all[len(all)/2].Seconds()
		figures[name+" 99"] = all[len(all)*99/100].Seconds()
	}
	figures["MB"] = peakMegabytes()
	if err := json.NewEncoder(os.Stdout).Encode(figures); err != nil {
		log.Fatal(err)
	}
}
