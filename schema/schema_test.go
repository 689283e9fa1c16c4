package schema_test

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/jmoiron/sqlx"
	_ "modernc.org/sqlite"

	"example.com/nearish/schema"
)

func open(t *testing.T) *sqlx.Conn {
	t.Helper()
	db := sqlx.MustOpen("sqlite", ":memory:")
	t.Cleanup(func() { db.Close() })
	conn, err := db.Connx(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	return conn
}

func TestTheCatalogueLeavesTheApplicationAlone(t *testing.T) {
	db := open(t)
	sqlx.MustExecContext(t.Context(), db,
		"CREATE TABLE Days (x); CREATE TABLE mine (x); INSERT INTO mine VALUES (7); PRAGMA user_version = 42")
	want := schema.Table{
		Name: "Days", IDColumns: []string{"a", `"b`}, Axes: []string{"x"}, Scales: []float64{0.1}, KeepSamples: true,
	}
	sources := []schema.Source{{Path: "f.csv", RowsRead: 3}}
	for range 2 {
		if err := schema.Record(t.Context(), db, want, sources); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := schema.Lookup(t.Context(), db, "days"); err != nil || !reflect.DeepEqual(got, &want) {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
	var state string
	err := db.GetContext(t.Context(), &state,
		"SELECT concat_ws(' ', x, user_version, (SELECT count(*) FROM nearish_sources)) FROM mine, pragma_user_version")
	if err != nil || state != "7 42 2" {
		t.Errorf("got %q, %v; want the row 7, user_version 42 and 2 sources", state, err)
	}
	sqlx.MustExecContext(t.Context(), db, "DROP TABLE days; CREATE TABLE days (x)")
	if got, err := schema.Lookup(t.Context(), db, "days"); got != nil || err != nil {
		t.Errorf("for a new table of the name: got %+v, %v", got, err)
	}
}

func TestANewerFileIsRefused(t *testing.T) {
	db := open(t)
	sqlx.MustExecContext(t.Context(), db, "CREATE TABLE t (x)")
	table := schema.Table{Name: "t"}
	if err := schema.Record(t.Context(), db, table, nil); err != nil {
		t.Fatal(err)
	}
	sqlx.MustExecContext(t.Context(), db, "UPDATE nearish_schema SET version = 99")
	err := schema.Record(t.Context(), db, table, nil)
	if !errors.Is(err, schema.ErrNewer) || !strings.Contains(err.Error(), "is version 99 ") {
		t.Errorf("got %v; want ErrNewer for version 99", err)
	}
}
