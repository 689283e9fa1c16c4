package sqlfuncs_test

import (
	"database/sql/driver"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/jmoiron/sqlx"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"example.com/nearish/sqlfuncs"
)

type moderncConn interface {
	sqlite.HookRegisterer
	sqlite.AuthorizerRegisterer
	NewBackup(string) (*sqlite.Backup, error)
	NewRestore(string) (*sqlite.Backup, error)
	Serialize() ([]byte, error)
	Deserialize([]byte) error
}

func withRaw(t *testing.T, db *sqlx.DB, use func(moderncConn) error) {
	t.Helper()
	conn, err := db.Conn(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	if err := conn.Raw(func(raw any) error { return use(raw.(moderncConn)) }); err != nil {
		t.Fatal(err)
	}
}

func copyAll(backup *sqlite.Backup, err error) error {
	if err != nil {
		return err
	}
	_, err = backup.Step(-1)
	return errors.Join(err, backup.Finish())
}

const nearestInT = "SELECT id FROM dist_knn('t', '[0]', 1)"

// openWithIndex returns one connection, which keeps the index of a table with one id.
func openWithIndex(t *testing.T, name, id string) *sqlx.DB {
	t.Helper()
	db := open(t, name)
	db.SetMaxOpenConns(1)
	db.MustExec("CREATE TABLE t AS SELECT ? AS id, '[1]' AS obj", id)
	expect(t, db, nearestInT, id)
	expect(t, db, nearestInT, id)
	if kept := keptSources(t, db); kept != "t" {
		t.Fatalf("it keeps %q", kept)
	}
	return db
}

func TestReplacingADatabaseReplacesItsIndexes(t *testing.T) {
	for _, name := range []string{":memory:", "file::memory:", t.TempDir() + "/a.db"} {
		db := openWithIndex(t, name, "first")
		file := t.TempDir() + "/backup.db"
		withRaw(t, openWithIndex(t, ":memory:", "restored"), func(c moderncConn) error {
			return copyAll(c.NewBackup(file))
		})
		withRaw(t, db, func(c moderncConn) error { return copyAll(c.NewRestore(file)) })
		expect(t, db, nearestInT, "restored")

		// The two images have the same versions, so those cannot tell them apart.
		for _, id := range []string{"one", "two"} {
			origin := openWithIndex(t, ":memory:", id)
			origin.MustExec("VACUUM")
			withRaw(t, origin, func(from moderncConn) error {
				image, err := from.Serialize()
				withRaw(t, db, func(to moderncConn) error { return to.Deserialize(image) })
				return err
			})
			expect(t, db, nearestInT, id)
			expect(t, db, nearestInT, id)
		}
		if name == ":memory:" {
			db.SetMaxIdleConns(0)
			expect(t, db, nearestInT, "two")
		}
	}
}

func TestAProgramsHookRunsBesideTheCaches(t *testing.T) {
	db := openWithIndex(t, ":memory:", "a")
	var seen []string
	note := func(change sqlite.SQLitePreUpdateData) { seen = append(seen, change.TableName) }
	for _, hook := range []sqlite.PreUpdateHookFn{note, nil} {
		withRaw(t, db, func(c moderncConn) error {
			c.RegisterPreUpdateHook(hook)
			return nil
		})
		expect(t, db, nearestInT, "a")
		expect(t, db, nearestInT, "a")
		db.MustExec("DELETE FROM t")
		expect(t, db, nearestInT, "")
		db.MustExec("INSERT INTO t VALUES ('a', '[1]')")
	}
	if !slices.Equal(seen, []string{"t", "t"}) {
		t.Errorf("the hook saw %v", seen)
	}
}

func TestAnAuthorizerGovernsEverySearch(t *testing.T) {
	db := openWithIndex(t, ":memory:", "a")
	verdict := sqlite.AuthorizerOK
	authorize := func(action sqlite.AuthorizerActionCode, table, _, _, _ string) sqlite.AuthorizerReturnCode {
		if action == sqlite.AuthPragma {
			return sqlite.AuthorizerDeny
		}
		if table == "t" {
			return verdict
		}
		return sqlite.AuthorizerOK
	}
	withRaw(t, db, func(c moderncConn) error { return c.RegisterAuthorizer(authorize) })
	expect(t, db, nearestInT, "a")
	expect(t, db, nearestInT, "a")
	verdict = sqlite.AuthorizerIgnore
	expect(t, db, nearestInT, "")
	verdict = sqlite.AuthorizerDeny
	expectError(t, db, nearestInT, "prohibited")
	withRaw(t, db, func(c moderncConn) error { return c.RegisterAuthorizer(nil) })
	expect(t, db, nearestInT, "a")
}

func TestLimitsApply(t *testing.T) {
	conn, err := open(t, ":memory:").Connx(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	if _, err := sqlite.Limit(conn.Conn, sqlite3.SQLITE_LIMIT_COLUMN, 2); err != nil {
		t.Fatal(err)
	}
	expectError(t, onConn{Conn: conn}, "SELECT 1, 2, 3", "too many columns")
}

var setting atomic.Int64

// settingAggregate gives the setting, whatever its rows.
type settingAggregate struct{}

func (settingAggregate) Step(*sqlite.FunctionContext, []driver.Value) error          { return nil }
func (settingAggregate) WindowInverse(*sqlite.FunctionContext, []driver.Value) error { return nil }
func (settingAggregate) Final(*sqlite.FunctionContext)                               {}
func (settingAggregate) WindowValue(*sqlite.FunctionContext) (driver.Value, error) {
	return setting.Load(), nil
}

var errRegistering = errors.Join(
	sqlfuncs.RegisterFunction("Setting", &sqlite.FunctionImpl{
		Scalar: func(*sqlite.FunctionContext, []driver.Value) (driver.Value, error) { return setting.Load(), nil },
	}),
	sqlfuncs.RegisterFunction("group_setting", &sqlite.FunctionImpl{
		MakeAggregate: func(sqlite.FunctionContext) (sqlite.AggregateFunction, error) {
			return settingAggregate{}, nil
		},
	}),
	sqlfuncs.RegisterFunction("five", &sqlite.FunctionImpl{
		Deterministic: true,
		Scalar:        func(*sqlite.FunctionContext, []driver.Value) (driver.Value, error) { return int64(5), nil },
	}),
	sqlfuncs.RegisterCollation("backwards", func(a, b string) int { return strings.Compare(b, a) }),
)

func TestAProgramAddsFunctions(t *testing.T) {
	if errRegistering != nil {
		t.Fatal(errRegistering)
	}
	if err := sqlfuncs.RegisterFunction("DIST_dims", new(sqlite.FunctionImpl)); err == nil {
		t.Error("a dist_ function was replaced")
	}
	db := openWithIndex(t, ":memory:", "a")
	expect(t, db, "SELECT five(), 'a' > 'b' COLLATE backwards", "5 | 1")
	for _, call := range []string{"setting()", "group_setting()", "group_setting() OVER ()"} {
		db.MustExec("DROP VIEW IF EXISTS v; CREATE VIEW v AS SELECT " + call + " AS id, obj FROM t")
		for value, want := range []string{"0", "1", "2"} {
			setting.Store(int64(value))
			expect(t, db, "SELECT id FROM dist_knn('v', '[0]', 1)", want)
		}
	}
}

func TestAnAuthorizerDoesNotBringBackAStaleIndex(t *testing.T) {
	db := open(t, "file:"+madeElsewhere(t, plainTable+threeRows+onExpression)+"?mode=ro")
	db.SetMaxOpenConns(1)
	asked := false
	authorize := func(sqlite.AuthorizerActionCode, string, string, string, string) sqlite.AuthorizerReturnCode {
		asked = true
		return sqlite.AuthorizerOK
	}
	withRaw(t, db, func(c moderncConn) error { return c.RegisterAuthorizer(authorize) })
	expect(t, db, "SELECT id FROM t WHERE "+isTwo, "2")
	if !asked {
		t.Error("the authorizer was not asked")
	}
}

func TestARestoredIndexFromElsewhereIsRebuilt(t *testing.T) {
	path := madeElsewhere(t, plainTable+threeRows+onExpression)
	db := open(t, ":memory:")
	withRaw(t, db, func(c moderncConn) error { return copyAll(c.NewRestore(path)) })
	expect(t, db, "SELECT id FROM t WHERE "+isTwo, "2")
}
