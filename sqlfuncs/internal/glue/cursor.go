package glue

import (
	"iter"
	"math/bits"
)

// A cCursor is the part of a cursor that SQLite holds.
type cCursor struct {
	base   cVtabCursor
	handle uintptr
	done   int32
	ahead  uintptr // rows that an extension has copied to C, if any
}

type cursor struct {
	Cursor
	table   *Table
	args    []uintptr // copies, which last until the next call
	started bool
	plan    plan
	call    Call
}

var cursors handles[cursor]

func openCursor(tls *thread, tableAddress, out uintptr) int32 {
	address := allocate[cCursor](tls)
	if address == 0 {
		return codeNoMemory
	}
	table := tables.get(at[cTable](tableAddress).handle)
	table.opened = &cursor{Cursor: table.NewCursor(), table: table}
	at[cCursor](address).handle = cursors.add(table.opened)
	*at[uintptr](out) = address
	return codeOK
}

func closeCursor(tls *thread, address uintptr) int32 {
	handle := at[cCursor](address).handle
	c := cursors.get(handle)
	// For each run of a subquery, an older SQLite opens another cursor and then closes the last.
	// What that knew, such as the rows of a call that will be repeated, must not be lost.
	if heir := c.table.opened; heir != nil && heir != c && c.plan.site.Serial != 0 {
		heir.Cursor, c.Cursor = c.Cursor, heir.Cursor
		heir.plan = c.plan
	}
	c.table.opened = nil
	c.Close()
	c.freeArgs(tls)
	cursors.remove(handle)
	free(tls, at[cCursor](address).ahead)
	free(tls, address)
	return codeOK
}

func (c *cursor) freeArgs(tls *thread) {
	for _, arg := range c.args {
		valueFree(tls, arg)
	}
	c.args = c.args[:0]
}

func (c *cCursor) failOnPanic(tls *thread, code *int32) {
	cause := recover()
	if cause != nil {
		*code = failTable(tls, c.base.FpVtab, panicError(cause))
	}
}

func startCall(tls *thread, address uintptr, _ int32, stored uintptr, argc int32, argv uintptr) (code int32) {
	state := at[cCursor](address)
	defer state.failOnPanic(tls, &code)
	c := cursors.get(state.handle)
	c.follow(stored)
	passed := argsAt(tls, argc, argv).values
	if !c.keepArgs(tls, passed) {
		return codeNoMemory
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

// follow takes up a plan that is in SQLite's memory.
func (c *cursor) follow(stored uintptr) {
	if serial := c.plan.site.Serial; serial != at[cPlan](stored).serial {
		if serial != 0 && !c.started { // it is the heir of a cursor that had nothing to do with it
			c.Close()
			c.Cursor = c.table.NewCursor()
		}
		c.plan = loadPlan(stored)
		c.plan.site = c.table.conn.siteNow(c.plan.site)
	}
	c.started, c.table.opened = true, nil
}

// keepArgs copies the arguments, each to its place. It reports whether there was enough memory.
func (c *cursor) keepArgs(tls *thread, passed []uintptr) bool {
	c.freeArgs(tls)
	for param := range bits.Len16(uint16(c.plan.given)) {
		var kept uintptr
		if c.plan.given.Has(param) {
			kept = valueDup(tls, passed[c.plan.given.countBelow(param)])
			if kept == 0 {
				return false
			}
		}
		c.args = append(c.args, kept)
	}
	return true
}

func nextRow(tls *thread, address uintptr) (code int32) {
	state := at[cCursor](address)
	defer state.failOnPanic(tls, &code)
	more, err := cursors.get(state.handle).Next()
	if more {
		state.done = 0
		return codeOK
	}
	state.done = 1
	return failTable(tls, state.base.FpVtab, err)
}

func readColumn(tls *thread, address, ctx uintptr, column int32) int32 {
	c := cursors.get(at[cCursor](address).handle)
	result := Result{tls: tls, ctx: ctx}
	defer result.failOnPanic()
	param := int(column) - len(c.table.Columns)
	if param < 0 {
		c.Column(int(column), result)
	} else if (Args{tls, c.args}).Has(param) {
		resultValue(tls, ctx, c.args[param])
	}
	return codeOK
}

func readRowid(_ *thread, address, out uintptr) int32 {
	*at[int64](out) = cursors.get(at[cCursor](address).handle).Row()
	return codeOK
}

// Pull returns a function that gives the next of some batches that is not empty, or none at the end. Making them must
// not touch the connection. few says that there are seldom many rows, and that starting again gives the same ones.
func Pull[T any](batches iter.Seq2[[]T, error], few bool) (next func() ([]T, error), stop func()) {
	pull, stop := pullBatches(batches, few)
	return func() ([]T, error) {
		for {
			if batch, err, more := pull(); len(batch) > 0 || err != nil || !more {
				return batch, err
			}
		}
	}, stop
}
