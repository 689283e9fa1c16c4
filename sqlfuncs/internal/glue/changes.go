package glue

import (
	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// changes is a clock that ticks for each row that the connection changes.
type changes struct {
	clock  uint64
	stamps map[string]*uint64 // each table's latest change, whatever its schema
	name   string             // of the table that changed last
	stamp  *uint64
}

// countChanges must come before any statement is prepared: without a hook, SQLite
// compiles a DELETE of all rows to something that no later hook sees.
func (c *Conn) countChanges() {
	c.changes.stamps = map[string]*uint64{}
	sqlite3.Xsqlite3_preupdate_hook(c.tls, c.db, callback(noteChange), c.handle)
}

func noteChange(tls *libc.TLS, handle, _ uintptr, _ int32, _, table uintptr, _, _ int64) {
	c := &conns.get(handle).changes
	if name := bytesAt(table, int32(libc.Xstrlen(tls, table))); c.stamp == nil || c.name != string(name) {
		c.name = string(name)
		if c.stamp = c.stamps[c.name]; c.stamp == nil {
			c.stamp = new(uint64)
			c.stamps[c.name] = c.stamp
		}
	}
	c.clock++
	*c.stamp = c.clock
}

// Clock is the number of rows that the connection has changed, rolled back or not.
func (c *Conn) Clock() uint64 { return c.changes.clock }

// ChangedSince reports whether the connection has changed a table of one of these
// names since the Clock showed a time.
func (c *Conn) ChangedSince(clock uint64, tables []string) bool {
	for _, table := range tables {
		if stamp := c.changes.stamps[table]; stamp != nil && *stamp > clock {
			return true
		}
	}
	return false
}

// Writing reports whether a write transaction is open.
func (c *Conn) Writing() bool {
	return sqlite3.Xsqlite3_txn_state(c.tls, c.db, 0) == sqlite3.SQLITE_TXN_WRITE
}

// Schemas returns the names of the databases, by their number.
func (c *Conn) Schemas() (names []string) {
	for {
		name := sqlite3.Xsqlite3_db_name(c.tls, c.db, int32(len(names)))
		if name == 0 {
			return names
		}
		names = append(names, libc.GoString(name))
	}
}

// Expired reports whether something has happened since the statement was prepared
// that may change its meaning, such as DETACH or the rollback of a change of schema.
func (s *Stmt) Expired() bool { return sqlite3.Xsqlite3_expired(s.conn.tls, s.handle) != 0 }
