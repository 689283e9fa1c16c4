// Package bench holds the Go side of the speed targets. run.py turns its times into ratios.
package bench

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jmoiron/sqlx"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/object"
	"example.com/nearish/core/search"
	"example.com/nearish/core/testclouds"
	"example.com/nearish/sqlfuncs"
)

func open(b *testing.B) *sqlx.DB {
	path := filepath.Join(b.TempDir(), "bench.db")
	db := sqlx.MustOpen(sqlfuncs.DriverName, path+"?_sync=off&_pragma=page_size(16384)")
	db.SetMaxOpenConns(1)
	b.Cleanup(func() { _ = db.Close() })
	return db
}

func insert(b *testing.B, db *sqlx.DB, sql string, n int, row func(i int) []any) {
	tx := db.MustBegin()
	stmt, err := tx.Prepare(sql)
	for i := 0; i < n && err == nil; i++ {
		_, err = stmt.Exec(row(i)...)
	}
	err = cmp.Or(err, tx.Commit())
	if err != nil {
		b.Fatal(err)
	}
}

// fleet fills table t with 2-D summaries, about 20 within 10 of each, and returns the side of their square.
func fleet(b *testing.B, db *sqlx.DB, n int) float64 {
	rng, side := rand.New(rand.NewPCG(1, 1)), math.Sqrt(float64(n)*math.Pi*5)
	db.MustExec("CREATE TABLE t (id INTEGER PRIMARY KEY, obj, day)")
	var builder object.Builder
	insert(b, db, "INSERT INTO t VALUES (?, ?, ?)", n, func(i int) []any {
		x, y, size := side*rng.Float64(), side*rng.Float64(), 0.5+2*rng.Float64()
		for range 50 {
			_ = builder.Add(1, x+size*rng.NormFloat64(), y+size*rng.NormFloat64())
		}
		return []any{i, builder.Object(), i % 365}
	})
	return side
}

// timeQuery reads every row of a query, whose arguments change from call to call.
func timeQuery(b *testing.B, db *sqlx.DB, name, sql string, args func() []any) {
	b.Run(name, func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			var column []any
			if err := db.Select(&column, sql, args()...); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func noArgs() []any { return nil }

func BenchmarkIndex(b *testing.B) {
	db, rng := open(b), rand.New(rand.NewPCG(2, 2))
	side := fleet(b, db, 1_000_000)
	point := func() []any { return []any{fmt.Sprintf("[%v, %v]", side*rng.Float64(), side*rng.Float64())} }
	timeQuery(b, db, "range-scan", "SELECT id FROM t WHERE dist_prob_within(obj, ?, 10) >= 0.5", point)
	timeQuery(b, db, "knn-scan", "SELECT id FROM t ORDER BY dist_radius(obj, ?, 0.5) LIMIT 10", point)
	db.SetMaxIdleConns(0)
	timeQuery(b, db, "range-first", "SELECT id FROM dist_range('t', ?, 10, 0.5)", point)
	db.SetMaxIdleConns(1)
	for range 2 { // the second search builds the index
		db.MustExec("SELECT * FROM dist_knn('t', '[0, 0]', 1)")
	}
	timeQuery(b, db, "range", "SELECT id FROM dist_range('t', ?, 10, 0.5)", point)
	timeQuery(b, db, "knn", "SELECT id FROM dist_knn('t', ?, 10)", point)
}

func BenchmarkBy(b *testing.B) {
	db := open(b)
	db.SetMaxIdleConns(1)
	fleet(b, db, 365_000)
	var apart []string
	for day := range 365 {
		create := fmt.Sprintf("CREATE TABLE d%d AS SELECT * FROM t WHERE id IN (SELECT value FROM json_each(?))", day)
		db.MustExec(create, idsOf(day))
		apart = append(apart, fmt.Sprintf("SELECT count(*) FROM dist_pairs('d%d', 190, 0.5)", day))
	}
	db.SetMaxIdleConns(0) // no index is kept
	timeQuery(b, db, "together", "SELECT count(*) FROM dist_pairs('t', 190, 0.5, 'auto', 'day')", noArgs)
	timeQuery(b, db, "apart", strings.Join(apart, " UNION ALL "), noArgs)
}

func idsOf(day int) string {
	var ids []int
	for id := day; id < 365_000; id += 365 {
		ids = append(ids, id)
	}
	text, _ := json.Marshal(ids)
	return string(text)
}

// BenchmarkScalar times a plain join of a million pairs that are far apart.
func BenchmarkScalar(b *testing.B) {
	db := open(b)
	fleet(b, db, 1000)
	for name, call := range map[string]string{
		"built-in": "length(max(x.obj, y.obj))",
		"mean":     "dist_mean(x.obj, y.obj)",
		"within":   "dist_prob_within(x.obj, y.obj, 0.001)",
	} {
		timeQuery(b, db, name, "SELECT sum("+call+") FROM t AS x, t AS y", noArgs)
	}
}

// BenchmarkGaussian times 10,000 forms that are drawn as run.py's are.
func BenchmarkGaussian(b *testing.B) {
	const forms = 10_000
	rng, must := rand.New(rand.NewPCG(3, 3)), testclouds.Must(b)
	gaussian := func(dims, sigmas int) object.Object {
		spread := make([]float64, sigmas)
		for i := range spread {
			spread[i] = 0.5 + 2.5*rng.Float64()
		}
		return must(object.Gaussian(must(object.Point(testclouds.Normal(rng, dims, 2)...)), spread...))
	}
	for _, dims := range []int{2, 3} {
		db := open(b)
		db.MustExec("CREATE TABLE g (a, b, r)")
		insert(b, db, "INSERT INTO g VALUES (?, ?, ?)", forms, func(int) []any {
			return []any{gaussian(dims, dims), gaussian(dims, dims), 1 + 7*rng.Float64()}
		})
		timeQuery(b, db, fmt.Sprintf("sql-%dd", dims), "SELECT sum(dist_prob_within(a, b, r)) FROM g", noArgs)
	}
	var pairs [forms][2]object.Object
	var radii [forms]float64
	for i := range pairs {
		pairs[i], radii[i] = [2]object.Object{gaussian(2, 1), gaussian(2, 1)}, 1+7*rng.Float64()
	}
	b.Run("round", func(b *testing.B) {
		var pair distance.Pair
		for range b.N {
			for i := range pairs {
				_ = pair.Set(pairs[i][0], pairs[i][1], distance.Auto)
				pair.Within(radii[i])
			}
		}
	})
}

// BenchmarkJoinInMemory indexes and joins the objects of table t in the file that NEARISH_OBJECTS names.
func BenchmarkJoinInMemory(b *testing.B) {
	path := os.Getenv("NEARISH_OBJECTS")
	if path == "" {
		b.Skip("NEARISH_OBJECTS is not set")
	}
	db := sqlx.MustOpen(sqlfuncs.DriverName, path)
	defer db.Close()
	var objects []object.Object
	if err := db.Select(&objects, "SELECT obj FROM t"); err != nil {
		b.Fatal(err)
	}
	near, _ := distance.NewCriterion(10, 0.5, distance.DAGmS)
	b.Run("dagms", func(b *testing.B) {
		for b.Loop() {
			index, err := search.NewIndex(b.Context(), objects)
			if err != nil {
				b.Fatal(err)
			}
			for _, err := range search.Pairs(b.Context(), index, near, false) {
				if err != nil {
					b.Fatal(err)
				}
			}
		}
	})
}
