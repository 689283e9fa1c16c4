package functions_test

import (
	"testing"

	"example.com/nearish/sqlfuncs/internal/functions"
	"example.com/nearish/sqlfuncs/internal/gluetest"
	"example.com/nearish/sqlfuncs/internal/source"
)

// host returns a connection that has the functions, without the driver.
func host(t *testing.T) gluetest.Conn {
	conn := gluetest.Open(t, ":memory:")
	sources := source.NewProvider(conn.Conn, conn.LogChanges(), source.NewBudget(1<<20))
	t.Cleanup(sources.Close)
	if err := functions.Register(conn.Conn, sources); err != nil {
		t.Fatal(err)
	}
	return conn
}

func TestEveryColumnOfATableFunctionHasAValue(t *testing.T) {
	conn := host(t)
	conn.Run("CREATE TABLE t AS SELECT column1 AS id, dist_point(column2) AS obj FROM (VALUES ('a', 0), ('b', 2))")
	for call, want := range map[string]string{
		"dist_range('t', '[0]', 1, 1)": "a 1.0",
		"dist_pairs('t', 2, 1)":        "a b 1.0",
		"dist_knn('t', '[5]', 2)":      "b 1 3.0 a 2 5.0",
		"dist_outliers('t', 2, 1)":     "a 1.0 0.0 b 1.0 0.0",
		"dist_kmeans('t', 1)":          "a 1 1.0 b 1 1.0",
	} {
		conn.Expect("SELECT * FROM "+call, want)
	}
}

func TestAPairFollowsItsArgumentsFromRowToRow(t *testing.T) {
	host(t).Expect(`SELECT dist_expected(column1, column2) FROM (VALUES
		('[0]', '[1]'), ('[0]', '[2]'), ('[5]', '[2]'),
		(dist_point(6), '[2]'), ('[7]', '[2]'), (dist_point(6), '[2]'))`,
		"1.0 2.0 3.0 4.0 5.0 4.0")
}

func TestScalarsDoNotAllocateForEachRow(t *testing.T) {
	conn := host(t)
	conn.Run(`CREATE TABLE t AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 30)
		SELECT dist_gaussian(dist_point(i, 0), '[1, 2]') AS obj FROM n`)
	const rows = 30 * 30
	for _, call := range []string{"dist_mean(a.obj, b.obj)", "dist_prob_within(a.obj, b.obj, 3, 'exact')"} {
		allocations := testing.AllocsPerRun(1, func() { conn.Run("SELECT sum(" + call + ") FROM t AS a, t AS b") })
		if allocations > rows/10 {
			t.Errorf("%s allocates %v times for %d rows", call, allocations, rows)
		}
	}
}

func TestAnErrorOfCoreGainsItsRemedyInSQL(t *testing.T) {
	conn := host(t)
	conn.Run(`CREATE TABLE t AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 300)
		SELECT 1 AS id, dist_cloud(i) AS obj FROM n`)
	const notExact = "an exact answer needs every sample, and an object is a summary; " +
		"keep the samples with dist_samples() or nearish load --keep-samples"
	conn.Expect("SELECT dist_var(obj, obj, 'vaprs') FROM t", "error: dist_var: "+notExact)
	conn.Expect("SELECT * FROM dist_range('t', '[1]', 9, 0.5, 'exact')", "error: dist_range: "+notExact)
	conn.Expect("SELECT dist_cdf(dist_box('[1, 2]', 1), dist_box('[0, 0]', 1), 1, 'exact')",
		"error: dist_cdf: a box has an exact answer only against points in up to three dimensions, "+
			"and against boxes in one; "+
			"use the method auto, or draw samples from it and keep them with dist_samples()")
}
