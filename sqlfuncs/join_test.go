package sqlfuncs_test

import (
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/jmoiron/sqlx"

	"example.com/nearish/core/distance"
)

// checkJoins compares the table functions on tables l and r with plain SQL.
func checkJoins(t *testing.T, db *sqlx.DB, r, p float64, method distance.Method) (rows int) {
	t.Helper()
	for function, plain := range map[string]string{
		"dist_join('l', 'r', ?1, ?2, ?3)":        "l AS x, r AS y",
		"dist_pairs('l', ?1, ?2, ?3)":            "l AS x JOIN l AS y ON x.id < y.id",
		"dist_join('l', 'r', ?1, ?2, ?3, 'day')": "l AS x JOIN r AS y USING (day)",
		"dist_pairs('l', ?1, ?2, ?3, 'day')":     "l AS x JOIN l AS y ON x.id < y.id AND x.day = y.day",
	} {
		db.MustExec(`DROP TABLE IF EXISTS truth; CREATE TABLE truth AS SELECT x.id AS a, y.id AS b,
			dist_prob_within(x.obj, y.obj, ?1, ?3) AS prob FROM `+plain+" WHERE prob >= ?2", r, p, method.String())
		for _, columns := range []string{"a, b", "a, b, prob"} {
			want := mustQuery(t, db, "SELECT "+columns+" FROM truth ORDER BY a, b")
			expect(t, db, "SELECT "+columns+" FROM "+function+" ORDER BY a, b", want, r, p, method.String())
			rows += len(want)
		}
	}
	return rows
}

func TestJoinsEqualPlainSQL(t *testing.T) {
	for _, method := range distance.Methods() {
		t.Run(method.String(), func(t *testing.T) {
			t.Parallel()
			db := open(t, ":memory:")
			rng := rand.New(rand.NewPCG(1, uint64(method)))
			for _, objects := range populations(t, rng, 110, method.NeedsSamples()) {
				store(t, db, "l", objects[:len(objects)*2/3])
				store(t, db, "r", objects[len(objects)*2/3:])
				rows := checkJoins(t, db, 0, 0.5, method)
				for _, p := range []float64{1e-9, 0.01, 0.5, 0.99, 1} {
					rows += checkJoins(t, db, 8*rng.Float64(), p, method)
				}
				if rows == 0 {
					t.Error("every join was empty")
				}
			}
		})
	}
}

func TestAJoinComesInTheSameOrderEveryTime(t *testing.T) {
	db := open(t, ":memory:")
	store(t, db, "l", scatter(t, rand.New(rand.NewPCG(2, 2)), 600, 2, false))
	const join = "SELECT a, b FROM dist_pairs('l', 3, 0.5)"
	want := mustQuery(t, db, join)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(7))
	expect(t, db, join, want)
}

func TestSourcesOfAnyNameAndIDsOfAnyType(t *testing.T) {
	db := open(t, ":memory:")
	db.SetMaxOpenConns(1)
	db.MustExec(`CREATE TABLE "a""; b.c" (id, obj);
		INSERT INTO "a""; b.c"
			VALUES (x'00', '[0]'), ('x', '[0]'), (2.5, '[0]'), (2, '[0]'), (2.0, '[0]'), (NULL, '[0]'), (9, NULL);
		ATTACH ':memory:' AS "other.db";
		CREATE TABLE "other.db".t (id PRIMARY KEY, obj) WITHOUT ROWID;
		INSERT INTO "other.db".t VALUES ('p', '[0]'), ('q', '[1]'), ('r', '[5]');
		CREATE TEMP VIEW v AS SELECT * FROM "other.db".t WHERE id > 'p'`)
	want := mustQuery(t, db, `SELECT quote(x.id), quote(y.id) FROM "a""; b.c" AS x, "a""; b.c" AS y
		WHERE x.id < y.id AND dist_prob_within(x.obj, y.obj, 1) >= 1 ORDER BY 1, 2`)
	expect(t, db, `SELECT quote(a), quote(b) FROM dist_pairs('a"; b.c', 1, 1) ORDER BY 1, 2`, want)
	// 2 = 2.0, and NULL equals nothing.
	expect(t, db, `SELECT count(*) FROM dist_join('a"; b.c', 'a"; b.c', 1, 1, 'auto', 'ID')`, "7")
	expect(t, db, "SELECT * FROM dist_join('other.db.t', 'V', 1, 1) ORDER BY a", "p | q | 1\nq | q | 1\nr | r | 1")
}
