package glue

import (
	"math/bits"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// A cCursor is the part of a cursor that SQLite holds.
type cCursor struct {
	base   sqlite3.Tsqlite3_vtab_cursor
	handle uintptr
	done   int32
}

type cursor struct {
	Cursor
	table  *Table
	args   []uintptr // copies, which last until the next call
	stored uintptr   // the plan, in SQLite's memory
	plan   plan
	call   Call
}

var cursors handles[cursor]

func openCursor(tls *libc.TLS, tableAddress, out uintptr) int32 {
	address := allocate[cCursor](tls)
	if address == 0 {
		return sqlite3.SQLITE_NOMEM
	}
	table := tables.get(at[cTable](tableAddress).handle)
	at[cCursor](address).handle = cursors.add(&cursor{Cursor: table.NewCursor(), table: table})
	*at[uintptr](out) = address
	return sqlite3.SQLITE_OK
}

func closeCursor(tls *libc.TLS, address uintptr) int32 {
	handle := at[cCursor](address).handle
	c := cursors.get(handle)
	c.Close()
	c.freeArgs(tls)
	cursors.remove(handle)
	sqlite3.Xsqlite3_free(tls, address)
	return sqlite3.SQLITE_OK
}

func (c *cursor) freeArgs(tls *libc.TLS) {
	for _, arg := range c.args {
		sqlite3.Xsqlite3_value_free(tls, arg)
	}
	c.args = c.args[:0]
}

func (c *cCursor) failOnPanic(tls *libc.TLS, code *int32) {
	cause := recover()
	if cause != nil {
		*code = failTable(tls, c.base.FpVtab, panicError(cause))
	}
}

func startCall(tls *libc.TLS, address uintptr, _ int32, stored uintptr, argc int32, argv uintptr) (code int32) {
	state := at[cCursor](address)
	defer state.failOnPanic(tls, &code)
	c := cursors.get(state.handle)
	if c.stored != stored {
		c.stored, c.plan = stored, loadPlan(stored)
	}
	passed := argsAt(tls, argc, argv).values
	if !c.keepArgs(tls, passed) {
		return sqlite3.SQLITE_NOMEM
	}
	c.call = Call{Args: Args{tls, c.args}, Used: c.plan.used, Site: c.plan.site, Key: c.plan.key}
	if c.plan.key != NoKey {
		c.call.KeyValue = valueAt(tls, passed[len(passed)-1])
	}
	state.done = 1
	if err := c.Start(&c.call); err != nil {
		return failTable(tls, state.base.FpVtab, err)
	}
	return nextRow(tls, address)
}

// keepArgs copies the arguments, each to its place. It reports whether there was enough memory.
func (c *cursor) keepArgs(tls *libc.TLS, passed []uintptr) bool {
	c.freeArgs(tls)
	for param := range bits.Len16(uint16(c.plan.given)) {
		var kept uintptr
		if c.plan.given.Has(param) {
			kept = sqlite3.Xsqlite3_value_dup(tls, passed[c.plan.given.countBelow(param)])
			if kept == 0 {
				return false
			}
		}
		c.args = append(c.args, kept)
	}
	return true
}

func nextRow(tls *libc.TLS, address uintptr) (code int32) {
	state := at[cCursor](address)
	defer state.failOnPanic(tls, &code)
	more, err := cursors.get(state.handle).Next()
	if more {
		state.done = 0
		return sqlite3.SQLITE_OK
	}
	state.done = 1
	return failTable(tls, state.base.FpVtab, err)
}

func atEnd(_ *libc.TLS, address uintptr) int32 { return at[cCursor](address).done }

func readColumn(tls *libc.TLS, address, ctx uintptr, column int32) int32 {
	c := cursors.get(at[cCursor](address).handle)
	result := Result{tls: tls, ctx: ctx}
	defer result.failOnPanic()
	param := int(column) - len(c.table.Columns)
	if param < 0 {
		c.Column(int(column), result)
	} else if (Args{tls, c.args}).Has(param) {
		sqlite3.Xsqlite3_result_value(tls, ctx, c.args[param])
	}
	return sqlite3.SQLITE_OK
}

func readRowid(_ *libc.TLS, address, out uintptr) int32 {
	*at[int64](out) = cursors.get(at[cCursor](address).handle).Row()
	return sqlite3.SQLITE_OK
}
