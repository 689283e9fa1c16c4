//go:build !extension

package glue

import (
	"iter"
	"sync/atomic"
	"time"
	"unsafe"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// Privileged is true of a host that is told before each statement, and sees when one asks for the time.
const Privileged = true

// A Conn is direct access to a connection that something else owns.
type Conn struct {
	connection
	typing  typing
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

// callback is the C address of a top-level function.
func callback[F any](f F) uintptr { return *(*uintptr)(unsafe.Pointer(&f)) }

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

func (c *Conn) clearInterrupt() { atomic.StoreInt32((*int32)(unsafe.Pointer(&c.state().Fu1)), 0) }

func pullBatches[T any](batches iter.Seq2[[]T, error], _ bool) (next func() ([]T, error, bool), stop func()) {
	return iter.Pull2(batches)
}

// StatementLength is the length of the first statement in a script, with its semicolon.
func (c *Conn) StatementLength(script string) int {
	for i := range len(script) {
		if script[i] == ';' && c.isComplete(script[:i+1]) {
			return i + 1
		}
	}
	return len(script)
}

func (c *Conn) isComplete(sql string) bool {
	text := cString(c.tls, sql)
	defer free(c.tls, text)
	return text != 0 && sqlite3.Xsqlite3_complete(c.tls, text) != 0
}

// Params returns the names of the parameters, with their sign. A bare ? has none.
func (s *Stmt) Params() []string {
	names := make([]string, sqlite3.Xsqlite3_bind_parameter_count(s.conn.tls, s.handle))
	for i := range names {
		names[i] = libc.GoString(sqlite3.Xsqlite3_bind_parameter_name(s.conn.tls, s.handle, int32(i+1)))
	}
	return names
}

// Columns returns the names of the result's columns.
func (s *Stmt) Columns() []string {
	names := make([]string, sqlite3.Xsqlite3_column_count(s.conn.tls, s.handle))
	for i := range names {
		names[i] = libc.GoString(sqlite3.Xsqlite3_column_name(s.conn.tls, s.handle, int32(i)))
	}
	return names
}

// Expired reports whether something has happened since the statement was prepared
// that may change its meaning, such as DETACH or the rollback of a change of schema.
func (s *Stmt) Expired() bool { return sqlite3.Xsqlite3_expired(s.conn.tls, s.handle) != 0 }

// shared is the address of the value's bytes if SQLite counts the references to them, and otherwise 0. It does
// so for a large column, and gives the same bytes again until the statement leaves that row or gives one.
func (v Value) shared() uintptr {
	cell := at[sqlite3.TMem](v.handle)
	if cell.Fflags&sqlite3.MEM_Dyn == 0 || !sameCode(cell.FxDel, callback(releaseShared)) {
		return 0
	}
	return cell.Fz
}

// sameCode compares two callbacks. A function that is linked by name has another address in each package.
func sameCode(a, b uintptr) bool { return *at[uintptr](a) == *at[uintptr](b) }
