package glue

import (
	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// A ChangeLog is a clock that ticks for each row that a connection changes. It
// rests on the pre-update hook, which SQLite does not offer to an extension.
type ChangeLog struct {
	clock  uint64
	stamps map[string]*uint64 // each table's latest change, whatever its schema

	// Changes come in runs, so this saves a look-up for most rows.
	lastTable string
	lastStamp *uint64
}

// LogChanges must come before any statement is prepared: without a hook, SQLite
// compiles a DELETE of all rows to something that no later hook sees.
func (c *Conn) LogChanges() *ChangeLog {
	c.changes.stamps = map[string]*uint64{}
	sqlite3.Xsqlite3_preupdate_hook(c.tls, c.db, callback(noteChange), c.handle)
	return &c.changes
}

func noteChange(tls *libc.TLS, handle, _ uintptr, _ int32, _, table uintptr, _, _ int64) {
	log := &conns.get(handle).changes
	name := bytesAt(table, int32(libc.Xstrlen(tls, table)))
	if log.lastStamp == nil || log.lastTable != string(name) {
		log.turnTo(string(name))
	}
	log.clock++
	*log.lastStamp = log.clock
}

func (l *ChangeLog) turnTo(table string) {
	if l.stamps[table] == nil {
		l.stamps[table] = new(uint64)
	}
	l.lastTable = table
	l.lastStamp = l.stamps[table]
}

// Clock is the number of rows that the connection has changed, rolled back or not.
func (l *ChangeLog) Clock() uint64 { return l.clock }

// ChangedSince reports whether the connection has changed a table of one of these
// names since the Clock showed a time.
func (l *ChangeLog) ChangedSince(clock uint64, tables []string) bool {
	for _, table := range tables {
		if stamp := l.stamps[table]; stamp != nil && *stamp > clock {
			return true
		}
	}
	return false
}
