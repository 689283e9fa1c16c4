//go:build !extension

package glue

import (
	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// A ChangeLog is a clock that ticks for each row that a connection changes. It
// rests on the pre-update hook, which SQLite does not offer to an extension.
type ChangeLog struct {
	clock  uint64
	tables map[string]*tableLog // whatever their schema
	unseen uint64               // the latest change that may have been to any table

	// Changes come in runs, so this saves a look-up for most rows.
	lastTable string
	last      *tableLog
}

type tableLog struct {
	stamp uint64  // of its latest change
	rows  []int64 // the latest that was changed at each depth of triggers
}

// LogChanges must come before any statement is prepared: without a hook, SQLite
// compiles a DELETE of all rows to something that no later hook sees.
func (c *Conn) LogChanges() *ChangeLog {
	c.changes.tables = map[string]*tableLog{}
	sqlite3.Xsqlite3_preupdate_hook(c.tls, c.db, callback(noteChange), c.handle)
	return &c.changes
}

func (c *Conn) reclaimPreUpdateHook() {
	db := c.state()
	if db.FxPreUpdateCallback == callback(noteChange) {
		return
	}
	c.preUpdateHook = hook{db.FxPreUpdateCallback, db.FpPreUpdateArg}
	sqlite3.Xsqlite3_preupdate_hook(c.tls, c.db, callback(noteChange), c.handle)
	c.changes.NoteUnseen()
}

type preUpdateFunc = func(tls *libc.TLS, argument, db uintptr, op int32, schema, table uintptr, oldID, newID int64)

func noteChange(tls *libc.TLS, handle, db uintptr, op int32, schema, table uintptr, oldID, newID int64) {
	c := conns.get(handle)
	log := &c.changes
	name := bytesAt(table, int32(libc.Xstrlen(tls, table)))
	if log.last == nil || log.lastTable != string(name) {
		log.turnTo(string(name))
	}
	log.clock++
	log.last.stamp = log.clock
	depth := int(sqlite3.Xsqlite3_preupdate_depth(tls, db))
	for len(log.last.rows) <= depth {
		log.last.rows = append(log.last.rows, newID)
	}
	log.last.rows[depth] = newID
	if next := c.preUpdateHook; next.function != 0 {
		goFunc[preUpdateFunc](next.function)(tls, next.argument, db, op, schema, table, oldID, newID)
	}
}

// NoteUnseen records that any table may have changed without the hook's knowing.
func (l *ChangeLog) NoteUnseen() {
	l.clock++
	l.unseen = l.clock
}

func (l *ChangeLog) turnTo(table string) {
	if l.tables[table] == nil {
		l.tables[table] = new(tableLog)
	}
	l.lastTable = table
	l.last = l.tables[table]
}

// Clock moves on with each row that the connection changes, rolled back or not.
func (l *ChangeLog) Clock() uint64 { return l.clock }

// ChangedSince reports whether the connection has changed a table of one of these
// names since the Clock showed a time.
func (l *ChangeLog) ChangedSince(clock uint64, tables []string) bool {
	for _, table := range tables {
		if log := l.tables[table]; log != nil && log.stamp > clock {
			return true
		}
	}
	return l.unseen > clock
}

// Unfinished returns some rowids of a table, among which are all that have been
// changed and whose triggers have yet to finish.
func (l *ChangeLog) Unfinished(_, table string) (rows []int64, known bool) {
	if log := l.tables[table]; log != nil {
		rows = log.rows
	}
	return rows, true
}
