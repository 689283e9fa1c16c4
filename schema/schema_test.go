package schema_test

import (
	"errors"
	"reflect"
	"testing"

	"github.com/jmoiron/sqlx"
	_ "modernc.org/sqlite"

	"example.com/nearish/schema"
)

func open(t *testing.T) *sqlx.DB {
	t.Helper()
	db := sqlx.MustOpen("sqlite", ":memory:")
	db.SetMaxOpenConns(1)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func TestTheCatalogueLeavesTheApplicationAlone(t *testing.T) {
	db := open(t)
	db.MustExec("CREATE TABLE mine (x); INSERT INTO mine VALUES (7); PRAGMA user_version = 42")
	want := schema.Table{Name: "Days", IDColumns: []string{"a", `"b`}, Axes: []string{"x"}, Scales: []float64{0.1}, KeepSamples: true}
	for range 2 {
		if err := schema.Record(t.Context(), db, want, []schema.Source{{Table: "Days", Path: "f.csv", RowsRead: 3}}); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := schema.Lookup(t.Context(), db, "days"); err != nil || !reflect.DeepEqual(got, &want) {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
	var state string
	err := db.Get(&state, "SELECT concat_ws(' ', x, user_version, (SELECT count(*) FROM nearish_sources)) FROM mine, pragma_user_version")
	if err != nil || state != "7 42 2" {
		t.Errorf("got %q, %v; want the row 7, user_version 42 and 2 sources", state, err)
	}
	if err := schema.Forget(t.Context(), db, "DAYS"); err != nil {
		t.Fatal(err)
	}
	if got, err := schema.Lookup(t.Context(), db, "days"); got != nil || err != nil {
		t.Errorf("after Forget: got %+v, %v", got, err)
	}
}

func TestANewerFileIsRefused(t *testing.T) {
	db := open(t)
	if err := schema.Migrate(t.Context(), db); err != nil {
		t.Fatal(err)
	}
	db.MustExec("UPDATE nearish_schema SET version = 99")
	if newer, ok := errors.AsType[schema.NewerError](schema.Migrate(t.Context(), db)); !ok || newer.Found != 99 {
		t.Errorf("got %v; want a NewerError for version 99", newer)
	}
}
