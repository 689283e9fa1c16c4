package bench

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/jmoiron/sqlx"
)

// tracks fills a table with 200 random walks that have a fix a minute, stored track by track.
func tracks(b *testing.B, db *sqlx.DB, table string, fixes int, stride float64) {
	const side = 5000
	rng := rand.New(rand.NewPCG(4, 4))
	db.MustExec("CREATE TABLE " + table + " (id, time, obj)")
	var x, y float64
	sql := "INSERT INTO " + table + " VALUES (?, ?, dist_gaussian(dist_point(?, ?), 10))"
	insert(b, db, sql, 200*fixes, func(i int) []any {
		track, fix := i/fixes, i%fixes
		if fix == 0 {
			x, y = side*rng.Float64(), side*rng.Float64()
		}
		x += stride * rng.NormFloat64()
		y += stride * rng.NormFloat64()
		return []any{track, 60*fix + track%60, math.Remainder(x, side), math.Remainder(y, side)}
	})
}

// BenchmarkWindow times joins within a minute. Each reads its table afresh.
func BenchmarkWindow(b *testing.B) {
	db := open(b)
	tracks(b, db, "short", 1000, 30)
	tracks(b, db, "long", 10_000, 30)
	tracks(b, db, "nests", 1000, 0)
	db.MustExec("CREATE INDEX by_time ON short (time)")
	db.SetMaxIdleConns(0) // no index is kept
	for _, table := range []string{"short", "long", "nests"} {
		sql := fmt.Sprintf("SELECT count(*) FROM dist_pairs('%s', 50, 0.5, 'auto', 'time', 60)", table)
		timeQuery(b, db, table, sql, noArgs)
	}
	timeQuery(b, db, "contacts", "SELECT count(*) FROM dist_contacts('short', 50, 0.5, 60)", noArgs)
	timeQuery(b, db, "plain", `SELECT count(*) FROM short AS x JOIN short AS y
		ON y.time BETWEEN x.time - 60 AND x.time + 60 AND x.id < y.id
		WHERE dist_prob_within(x.obj, y.obj, 50) >= 0.5`, noArgs)
}
