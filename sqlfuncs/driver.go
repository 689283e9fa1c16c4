// Package sqlfuncs registers the "nearish" driver for database/sql and sqlx: an
// embedded SQLite with the dist_ functions.
//
//	import _ "example.com/nearish/sqlfuncs"
//
//	db, err := sql.Open("nearish", "sensors.db")
//
// A name may carry the parameters of modernc.org/sqlite. Unless it says
// otherwise, a connection waits up to 30 seconds for a lock, and a misspelt
// "column" is an error instead of a string. All connections of one sql.DB share
// its ":memory:" database.
//
// [RegisterFunction] adds a function of the program's own. sql.Conn.Raw gives
// modernc's backup, serialization, hooks and authorizer.
//
// [Topics] and [Functions] describe the functions, for help and completion.
// [Stream] reads a large result faster than database/sql does.
package sqlfuncs

import (
	"database/sql"

	"github.com/jmoiron/sqlx"

	"example.com/nearish/sqlfuncs/internal/source"
	"example.com/nearish/sqlfuncs/internal/sqldriver"
)

// DriverName is the name to give sql.Open.
const DriverName = "nearish"

// DefaultIndexMemory is how many bytes of indexes the connections of one sql.DB keep
// between them, unless the parameter _index_memory says otherwise.
const DefaultIndexMemory = source.DefaultBudget

func init() {
	sql.Register(DriverName, sqldriver.New(DefaultIndexMemory))
	sqlx.BindDriver(DriverName, sqlx.QUESTION)
}
