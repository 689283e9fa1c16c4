package glue

import (
	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// A memo is what a scalar function has made of a large argument, for as long as its statement runs.
type memo struct {
	made   any
	shared uintptr // the argument's memory, if the memo holds a reference to it
}

var memos handles[memo]

// sharedKey is that of the memo for a value in shared memory. Data under a negative key lasts as
// long as the statement runs, as SQLite's JSON cache does.
const sharedKey = -0x6e6562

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

// Recall returns what Remember was given for an argument, if that is surely the same as it was then, or else nil.
// It takes no time that grows with the argument. A subquery's value is never known to be the same.
func (r Result) Recall(position int, v Value) any {
	shared := v.shared()
	if shared != 0 {
		position = sharedKey
	}
	handle := sqlite3.Xsqlite3_get_auxdata(r.tls, r.ctx, int32(position))
	if handle == 0 || memos.get(handle).shared != shared {
		return nil
	}
	return memos.get(handle).made
}

// Remember keeps something that was made of an argument.
func (r Result) Remember(position int, v Value, made any) {
	m := &memo{made, v.shared()}
	if m.shared != 0 {
		holdShared(r.tls, m.shared) // so that no other value can come to have its address
		position = sharedKey
	}
	sqlite3.Xsqlite3_set_auxdata(r.tls, r.ctx, int32(position), memos.add(m), callback(dropMemo))
}

func dropMemo(tls *libc.TLS, handle uintptr) {
	if shared := memos.get(handle).shared; shared != 0 {
		releaseShared(tls, shared)
	}
	memos.remove(handle)
}
