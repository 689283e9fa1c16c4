package sqlfuncs_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/jmoiron/sqlx"
)

// twoPoints has, for each space, SQL for two points whose centres are 5 apart only in that space.
var twoPoints = map[string][2]string{
	"Earth":   {"dist_geo(0, 5)", "dist_geo(0, 5.00004491576)"},
	"heights": {"dist_geo(0, 5, 0)", "dist_geo(0, 5.00002694946, 4)"},
	"scaled":  {scaledPoint("'[3, 4]'", "'[3, 4]'"), scaledPoint("'[6, 8]'", "'[3, 4]'")},
}

// eachSpace runs a test on a table t of two points, with a view of their centres.
func eachSpace(t *testing.T, test func(t *testing.T, db *sqlx.DB)) {
	for name, points := range twoPoints {
		t.Run(name, func(t *testing.T) {
			db := open(t, ":memory:")
			db.SetMaxOpenConns(1)
			db.MustExec(fmt.Sprintf(`CREATE TABLE t (id, obj); INSERT INTO t VALUES (1, %s), (2, %s);
				CREATE VIEW centers AS SELECT id, dist_center(obj) AS obj FROM t`, points[0], points[1]))
			test(t, db)
		})
	}
}

func TestACentreStaysInItsSpace(t *testing.T) {
	eachSpace(t, func(t *testing.T, db *sqlx.DB) {
		for _, form := range []string{
			"dist_center(@)",
			"coalesce(NULL, dist_center(@))",
			"CASE WHEN a.id THEN dist_center(@) END",
			"dist_center(dist_center(@))",
			"dist_gaussian(dist_center(@), 1e-6)",
			"dist_box(dist_center(@), 1e-6)",
			"(SELECT dist_cloud(dist_center(obj)) FROM t WHERE obj = @)",
			"(SELECT dist_samples(dist_center(obj), 2 ORDER BY id) FROM t WHERE obj = @)",
		} {
			a := strings.ReplaceAll(form, "@", "a.obj")
			b := strings.ReplaceAll(form, "@", "b.obj")
			expect(t, db, "SELECT round(dist_expected("+a+", "+b+"), 3) FROM t AS a JOIN t AS b ON a.id < b.id", "5")
		}
		expect(t, db, "SELECT count(*) FROM t, dist_range('t', dist_center(t.obj), 4.9, 1)", "2")
		expect(t, db, "SELECT round(max(radius), 3) FROM t, dist_knn('t', dist_center(t.obj), 2)", "5")
		expect(t, db, "SELECT t.id = n.id FROM t, dist_nearest('t', dist_center(t.obj)) AS n", "1\n1")
		expect(t, db, `SELECT round(max(r), 3)
			FROM t AS a, t AS b, dist_curve(dist_center(a.obj), dist_center(b.obj), 1) WHERE a.id < b.id`, "5")
	})
}

func TestAnIndexOfCentresDoesNotStandInForAnArgument(t *testing.T) {
	eachSpace(t, func(t *testing.T, db *sqlx.DB) {
		db.MustExec("CREATE INDEX i ON t (dist_center(obj), id)")
		expect(t, db, `SELECT round(dist_expected(dist_center(a.obj), dist_center(b.obj)), 3)
			FROM t AS a INDEXED BY i, t AS b INDEXED BY i WHERE a.id < b.id`, "5")
	})
}

func TestAPlaceMeetsItsOwnCentre(t *testing.T) {
	expect(t, open(t, ":memory:"), `SELECT round(dist_radius(o, dist_center(o), 0.68), 4),
		round(dist_center(o) ->> 0, 9), json_array(dist_center(dist_geo(0, 0)))
		FROM (SELECT dist_circle(dist_geo(52, 5), 8, 0.68) AS o)`, `8 | 52 | ["[0,0]"]`)
}

func TestACentreThatHasLostItsSpaceIsRefused(t *testing.T) {
	eachSpace(t, func(t *testing.T, db *sqlx.DB) {
		for _, sql := range []string{
			"SELECT dist_expected(a.obj, b.obj) FROM centers AS a, centers AS b",
			"WITH c AS MATERIALIZED (SELECT * FROM centers) SELECT dist_mean(a.obj, b.obj) FROM c AS a, c AS b",
			"SELECT dist_mean(obj, lag(obj) OVER (ORDER BY id)) FROM centers",
			"SELECT dist_mean((SELECT dist_center(obj) FROM t), (SELECT dist_center(obj) FROM t WHERE id = 2))",
			"SELECT * FROM dist_pairs('centers', 1, 1)",
		} {
			expectError(t, db, sql, "has made plain numbers; call dist_center where its result is used")
		}
	})
}

func TestRealUnitsAreEnoughBesideAScaledObject(t *testing.T) {
	db := open(t, ":memory:")
	points := twoPoints["scaled"]
	expect(t, db, "SELECT dist_expected(c, "+points[1]+") FROM (SELECT dist_center("+points[0]+") AS c)", "5")
}

func TestTheSameTextMayBeInDifferentSpaces(t *testing.T) {
	db := open(t, ":memory:")
	db.SetMaxOpenConns(1)
	db.MustExec("CREATE TABLE t (id, obj); INSERT INTO t VALUES (1, '[1,1]')")
	db.MustExec("INSERT INTO t VALUES (2, " + scaledPoint("'[3, 4]'", "'[3, 4]'") + ")")
	expect(t, db, "SELECT dist_center(obj), dist_mean(dist_center(obj), '[0, 0]') FROM t", "[1,1] | 2\n[1,1] | 25")
	expect(t, db, "SELECT count(*) FROM t, dist_range('t', dist_center(t.obj), 1, 1)", "4")
	// A statement that has ended leaves no suspicion on its centres.
	expect(t, db, "SELECT dist_center(dist_geo(0, 0))", "[0,0]")
	expect(t, db, "SELECT dist_mean('[0,0]', '[3,4]')", "25")
	expect(t, db, "SELECT dist_mean(dist_center(dist_geo(0, 1)), dist_geo(0, 1)) < 1, dist_dims('[0,0]')", "1 | 2")
}

func TestEachStatementMayPassOnCentresOf127Spaces(t *testing.T) {
	db := open(t, ":memory:")
	db.SetMaxOpenConns(1)
	center := "dist_center(" + scaledPoint("json_array(n)", "json_array(n)") + ")"
	const numbers = "WITH RECURSIVE s(n) AS (SELECT %d UNION ALL SELECT n + 1 FROM s LIMIT %d) SELECT %s FROM s"
	passed := "sum(dist_expected(" + center + ", '[0]') = n)"
	expect(t, db, fmt.Sprintf(numbers, 2, 127, passed), "127")
	expect(t, db, fmt.Sprintf(numbers, 200, 127, passed), "127")
	expectError(t, db, fmt.Sprintf(numbers, 2, 128, passed), "at most 127 spaces")
	expect(t, db, fmt.Sprintf(numbers, 2, 300, "sum("+center+" ->> 0)"), "300")
}
