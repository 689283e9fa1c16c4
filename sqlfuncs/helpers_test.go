package sqlfuncs_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/jmoiron/sqlx"

	"example.com/nearish/sqlfuncs"
)

func open(t testing.TB, name string) *sqlx.DB {
	t.Helper()
	db := sqlx.MustOpen(sqlfuncs.DriverName, name)
	if *extension != "" {
		db = openInPython(t, name)
	}
	t.Cleanup(func() { _ = db.Close() })
	return db
}

// query returns a result as lines of values separated by " | ".
func query(db sqlx.Queryer, sql string, args ...any) (string, error) {
	rows, err := db.Queryx(sql, args...)
	if err != nil {
		return "", err
	}
	defer rows.Close()
	var lines []string
	for rows.Next() {
		values, err := rows.SliceScan()
		if err != nil {
			return "", err
		}
		cells := make([]string, len(values))
		for i, value := range values {
			cells[i] = fmt.Sprint(value)
			if value == nil {
				cells[i] = "NULL"
			}
		}
		lines = append(lines, strings.Join(cells, " | "))
	}
	return strings.Join(lines, "\n"), rows.Err()
}

func mustQuery(t testing.TB, db sqlx.Queryer, sql string, args ...any) string {
	t.Helper()
	result, err := query(db, sql, args...)
	if err != nil {
		t.Fatalf("%s: %v", sql, err)
	}
	return result
}

func expect(t *testing.T, db sqlx.Queryer, sql, want string, args ...any) {
	t.Helper()
	got := mustQuery(t, db, sql, args...)
	gotRows := strings.Split(got+"\n(end)", "\n")
	wantRows := strings.Split(want+"\n(end)", "\n")
	for i := range min(len(gotRows), len(wantRows)) {
		if gotRows[i] != wantRows[i] {
			t.Errorf("%s %v\nrow %d: got %s, want %s", sql, args, i+1, gotRows[i], wantRows[i])
			return
		}
	}
}

// expectError checks that a query fails, with each of some phrases in its message.
func expectError(t *testing.T, db sqlx.Queryer, sql string, phrases ...string) {
	t.Helper()
	got, err := query(db, sql)
	for _, phrase := range phrases {
		if err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("%s\ngot  %q, %v\nwant an error with %s", sql, got, err, phrase)
		}
	}
}
