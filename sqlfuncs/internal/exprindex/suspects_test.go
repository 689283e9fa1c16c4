package exprindex

import (
	"fmt"
	"testing"

	"example.com/nearish/sqlfuncs/internal/functions"
	"example.com/nearish/sqlfuncs/internal/gluetest"
	"example.com/nearish/sqlfuncs/internal/source"
)

// A suspect costs a scan at every opening, so ordinary indexes must not be among them.
func TestOnlyIndexesThatRestOnTheFunctionsAreSuspects(t *testing.T) {
	conn := gluetest.Open(t, ":memory:")
	sources := source.NewProvider(conn.Conn, conn.LogChanges(), source.NewBudget(0))
	if err := functions.Register(conn.Conn, sources); err != nil {
		t.Fatal(err)
	}
	conn.Run(
		"CREATE TABLE trips (dist_km, dist_mean, twice AS (2 * dist_km))",
		"CREATE INDEX dist_index ON trips (dist_km, abs(dist_mean), twice)",
		"CREATE TABLE stored (obj CHECK (dist_dims(obj) = 2), s AS (dist_spread(obj)) STORED UNIQUE)",
		"CREATE TABLE t (id UNIQUE, obj, s AS (dist_spread(obj)))",
		`CREATE INDEX "where" ON t (s, id || 'where') /* where */ WHERE id`,
		"CREATE VIEW v AS SELECT dist_spread(obj) FROM t",
	)
	tables, err := suspects(conn.Conn, "main")
	if got := fmt.Sprint(tables, err); got != "[{t [{where  id}]}] <nil>" {
		t.Errorf("got %s", got)
	}
}
