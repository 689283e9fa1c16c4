package sqlfuncs_test

import (
	"strings"
	"testing"

	"github.com/jmoiron/sqlx"
)

func TestAPoolSharesOneMemoryDatabase(t *testing.T) {
	db := open(t, ":memory:")
	other := open(t, ":memory:")
	db.SetMaxIdleConns(0) // so every statement gets a new connection
	db.MustExec("CREATE TABLE t (x); INSERT INTO t VALUES (1)")
	expect(t, db, "SELECT x FROM t", "1")
	expect(t, other, "SELECT count(*) FROM sqlite_schema", "0")
}

func TestDefaultsGiveWayToParameters(t *testing.T) {
	expect(t, open(t, ":memory:"), "PRAGMA busy_timeout", "30000")
	expectError(t, open(t, ":memory:"), `SELECT "misspelt"`, "no such column")
	db := open(t, t.TempDir()+"/a b.db?_pragma=busy_timeout(7)&_dqs=1")
	expect(t, db, `SELECT timeout, "text" FROM pragma_busy_timeout`, "7 | text")
}

func TestPlainConnectionsAreUnaffected(t *testing.T) {
	expect(t, open(t, ":memory:"), "SELECT dist_dims('[1]')", "1")
	plain := sqlx.MustOpen("sqlite", ":memory:")
	defer plain.Close()
	_, err := query(plain, "SELECT dist_dims('[1]')")
	if err == nil || !strings.Contains(err.Error(), "no such function") {
		t.Errorf("got %v", err)
	}
	expect(t, plain, `SELECT timeout, "text" FROM pragma_busy_timeout`, "0 | text")
	expect(t, plain, "SELECT name FROM pragma_function_list WHERE name LIKE 'nearish%' OR name = 'five'", "")
}
