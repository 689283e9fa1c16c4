//go:build !extension

package glue

import (
	"slices"
	"unsafe"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// SQLite has no call that keeps the planner from an index. So this file, alone, reaches
// into the connection's parsed copy of the schema, and makes the index partial there, on
// a condition that is always true and that no query states. The file is not touched, and
// writes, REINDEX and integrity_check treat the index as before.

// unstated is the condition: an integer that is not 0.
const unstated = 0x6e656172

// Shun keeps queries from reading these indexes of a database, in place of any named before.
// While there are some, it takes the connection's authorizer, which is the only callback
// between SQLite's reading a schema again and its planning a query.
func (c *Conn) Shun(schema string, indexes []string) {
	if len(indexes) == 0 {
		delete(c.shunned, schema)
		return
	}
	if c.shunned == nil {
		c.shunned = map[string][]string{}
	}
	c.shunned[schema] = indexes
	c.reclaimAuthorizer()
}

func (c *Conn) reclaimAuthorizer() {
	db := c.state()
	if len(c.shunned) == 0 || db.FxAuth == callback(shunBeforePlanning) {
		return
	}
	c.authorizer = hook{db.FxAuth, db.FpAuthArg}
	sqlite3.Xsqlite3_set_authorizer(c.tls, c.db, callback(shunBeforePlanning), c.handle)
}

type authorizerFunc = func(tls *libc.TLS, argument uintptr, action int32, first, second, schema, within uintptr) int32

func shunBeforePlanning(tls *libc.TLS, handle uintptr, action int32, first, second, schema, within uintptr) int32 {
	c := conns.get(handle)
	for _, database := range c.databases() {
		names := c.shunned[libc.GoString(database.FzDbSName)]
		if len(names) > 0 && !shunAmong(tls, at[sqlite3.TSchema](database.FpSchema), names) {
			return sqlite3.SQLITE_DENY
		}
	}
	if next := c.authorizer; next.function != 0 {
		return goFunc[authorizerFunc](next.function)(tls, next.argument, action, first, second, schema, within)
	}
	return sqlite3.SQLITE_OK
}

// shunAmong and shun report whether there was enough memory.
func shunAmong(tls *libc.TLS, schema *sqlite3.TSchema, names []string) bool {
	entry := at[sqlite3.THashElem](schema.FidxHash.Ffirst)
	for ; entry != nil; entry = at[sqlite3.THashElem](entry.Fnext) {
		index := at[sqlite3.TIndex](entry.Fdata)
		if slices.Contains(names, libc.GoString(index.FzName)) && !shun(tls, index) {
			return false
		}
	}
	return true
}

func shun(tls *libc.TLS, index *sqlite3.TIndex) bool {
	old := index.FpPartIdxWhere
	if isUnstated(old) || old != 0 && isUnstated(at[sqlite3.TExpr](old).FpRight) {
		return true
	}
	condition := place(tls, sqlite3.TExpr{Fop: sqlite3.TK_INTEGER, Fflags: sqlite3.EP_IntValue, FnHeight: 1})
	if condition == 0 {
		return false
	}
	*integerOf(condition) = unstated
	if old == 0 {
		index.FpPartIdxWhere = condition
		return true
	}
	both := place(tls, sqlite3.TExpr{Fop: sqlite3.TK_AND, FpLeft: old, FpRight: condition})
	if both == 0 {
		sqlite3.Xsqlite3_free(tls, condition)
		return false
	}
	index.FpPartIdxWhere = both
	return true
}

func isUnstated(expr uintptr) bool {
	return expr != 0 && at[sqlite3.TExpr](expr).Fflags&sqlite3.EP_IntValue != 0 && *integerOf(expr) == unstated
}

func integerOf(expr uintptr) *int32 { return (*int32)(unsafe.Pointer(&at[sqlite3.TExpr](expr).Fu)) }
