package glue

import (
	"context"
	"time"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// A Conn is direct access to a connection that something else owns.
type Conn struct {
	compiler

	// Context is that of the statement being run.
	Context context.Context

	tls     *libc.TLS
	db      uintptr
	handle  uintptr
	changes ChangeLog
	shunned map[string][]string // indexes, by their database

	preUpdateHook, authorizer hook // the program's
	clockReads                uint64
	waitingSince              time.Time // for a lock
}

var conns handles[Conn]

// state is SQLite's own record of the connection.
func (c *Conn) state() *sqlite3.Tsqlite3 { return at[sqlite3.Tsqlite3](c.db) }

// Writing reports whether a write transaction is open.
func (c *Conn) Writing() bool {
	return sqlite3.Xsqlite3_txn_state(c.tls, c.db, 0) == sqlite3.SQLITE_TXN_WRITE
}

// InTransaction reports whether BEGIN or SAVEPOINT has opened a transaction.
func (c *Conn) InTransaction() bool { return sqlite3.Xsqlite3_get_autocommit(c.tls, c.db) == 0 }

// HasAttached reports whether there is a database beside main and temp.
func (c *Conn) HasAttached() bool { return sqlite3.Xsqlite3_db_name(c.tls, c.db, 2) != 0 }

// Schemas returns the names of the databases, by their number.
func (c *Conn) Schemas() []string {
	var names []string
	for {
		name := sqlite3.Xsqlite3_db_name(c.tls, c.db, int32(len(names)))
		if name == 0 {
			return names
		}
		names = append(names, libc.GoString(name))
	}
}

// Watch makes the statements that step from now on fail once Context is done, even while
// they wait for a lock. The modernc driver watches a context only up to a statement's first
// row, and ends any Watch when it stops.
func (c *Conn) Watch() {
	const instructionsPerCheck = 1000
	sqlite3.Xsqlite3_progress_handler(c.tls, c.db, instructionsPerCheck, callback(checkContext), c.handle)
	c.watchWaits()
}

// Unwatch ends a Watch.
func (c *Conn) Unwatch() { sqlite3.Xsqlite3_progress_handler(c.tls, c.db, 0, 0, 0) }

func checkContext(_ *libc.TLS, handle uintptr) int32 {
	return libc.Bool32(conns.get(handle).Context.Err() != nil)
}
