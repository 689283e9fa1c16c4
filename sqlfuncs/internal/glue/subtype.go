package glue

import (
	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// Subtype is what Result.Subtype attached to the value, or 0. SQLite drops it when the
// value is stored or sorted, or becomes a column of a subquery.
func (v Value) Subtype() uint8 { return uint8(sqlite3.Xsqlite3_value_subtype(v.tls, v.handle)) }

// Subtype attaches a number to the value just returned. The function must have been
// added with GivesSubtypes.
func (r Result) Subtype(subtype uint8) {
	sqlite3.Xsqlite3_result_subtype(r.tls, r.ctx, uint32(subtype))
}

// A Tally counts the running statements that have joined it. A connection can have one.
type Tally struct{ running int }

var tallies handles[Tally]

// Empty reports whether every statement that joined has ended.
func (t *Tally) Empty() bool { return t.running == 0 }

// Join counts the statement that a scalar function's result is for, once, until it ends.
func (t *Tally) Join(r Result) {
	// Data under a negative key lasts as long as the statement runs, as SQLite's JSON cache does.
	const key = -0x6e6561
	if sqlite3.Xsqlite3_get_auxdata(r.tls, r.ctx, key) != 0 {
		return
	}
	t.running++
	sqlite3.Xsqlite3_set_auxdata(r.tls, r.ctx, key, tallies.add(t), callback(leaveTally))
}

func leaveTally(_ *libc.TLS, handle uintptr) {
	tallies.get(handle).running--
	tallies.remove(handle)
}
