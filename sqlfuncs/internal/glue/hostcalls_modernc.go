//go:build !extension

package glue

import (
	"sync"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// These are SQLite's calls of about the same names, as hostcalls_extension.go has them too.

type (
	thread       = libc.TLS
	cVtab        = sqlite3.Tsqlite3_vtab
	cVtabCursor  = sqlite3.Tsqlite3_vtab_cursor
	cIndexInfo   = sqlite3.Tsqlite3_index_info
	cConstraint  = sqlite3.Tsqlite3_index_constraint
	cUsage       = sqlite3.Tsqlite3_index_constraint_usage
	cOrderedTerm = sqlite3.Tsqlite3_index_orderby
)

func malloc(tls *thread, size int) uintptr { return sqlite3.Xsqlite3_malloc64(tls, uint64(size)) }
func free(tls *thread, address uintptr)    { sqlite3.Xsqlite3_free(tls, address) }
func goString(address uintptr) string      { return libc.GoString(address) }

// Values

func valueType(tls *thread, v uintptr) Type     { return Type(sqlite3.Xsqlite3_value_type(tls, v)) }
func valueInt(tls *thread, v uintptr) int64     { return sqlite3.Xsqlite3_value_int64(tls, v) }
func valueFloat(tls *thread, v uintptr) float64 { return sqlite3.Xsqlite3_value_double(tls, v) }
func valueSubtype(tls *thread, v uintptr) uint8 { return uint8(sqlite3.Xsqlite3_value_subtype(tls, v)) }
func valueDup(tls *thread, v uintptr) uintptr   { return sqlite3.Xsqlite3_value_dup(tls, v) }
func valueFree(tls *thread, v uintptr)          { sqlite3.Xsqlite3_value_free(tls, v) }

func valueNumericType(tls *thread, v uintptr) Type {
	return Type(sqlite3.Xsqlite3_value_numeric_type(tls, v))
}

func valueBytes(tls *thread, v uintptr, class Type) []byte {
	var address uintptr
	if class == Blob {
		address = sqlite3.Xsqlite3_value_blob(tls, v)
	} else {
		address = sqlite3.Xsqlite3_value_text(tls, v)
	}
	return bytesAt(address, sqlite3.Xsqlite3_value_bytes(tls, v))
}

// The calls of functions

func resultInt(tls *thread, ctx uintptr, n int64)     { sqlite3.Xsqlite3_result_int64(tls, ctx, n) }
func resultFloat(tls *thread, ctx uintptr, x float64) { sqlite3.Xsqlite3_result_double(tls, ctx, x) }
func resultValue(tls *thread, ctx, v uintptr)         { sqlite3.Xsqlite3_result_value(tls, ctx, v) }
func resultSubtype(tls *thread, ctx uintptr, sub uint8) {
	sqlite3.Xsqlite3_result_subtype(tls, ctx, uint32(sub))
}
func userData(tls *thread, ctx uintptr) uintptr { return sqlite3.Xsqlite3_user_data(tls, ctx) }

func resultBytes(tls *thread, ctx uintptr, class Type, data string) {
	address, size, release := cString(tls, data), uint64(len(data)), callback(sqlite3.Xsqlite3_free)
	switch {
	case address == 0:
		sqlite3.Xsqlite3_result_error_nomem(tls, ctx)
	case class == Text:
		sqlite3.Xsqlite3_result_text64(tls, ctx, address, size, release, flagUTF8)
	default:
		sqlite3.Xsqlite3_result_blob64(tls, ctx, address, size, release)
	}
}

func resultError(tls *thread, ctx uintptr, err error) {
	message := cString(tls, err.Error())
	if message == 0 {
		sqlite3.Xsqlite3_result_error_nomem(tls, ctx)
		return
	}
	sqlite3.Xsqlite3_result_error(tls, ctx, message, -1)
	free(tls, message)
}

// reportOf is how SQLite is told of an error.
func reportOf(err error) (code int32, message string) { return codeError, err.Error() }

// groupHandle is nil if there is no memory, or if the group has none and need not.
func groupHandle(tls *thread, ctx uintptr, needed bool) *uintptr {
	return at[uintptr](sqlite3.Xsqlite3_aggregate_context(tls, ctx, 8*libc.Bool32(needed)))
}

func auxdata(tls *thread, ctx uintptr, key int) uintptr {
	return sqlite3.Xsqlite3_get_auxdata(tls, ctx, int32(key))
}

func setAuxdata(tls *thread, ctx uintptr, key int, handle uintptr) {
	sqlite3.Xsqlite3_set_auxdata(tls, ctx, int32(key), handle, callback(dropKept))
}

// Statements

func (c *Conn) prepare(sql uintptr) (stmt uintptr, code int32) {
	out := c.tls.Alloc(8)
	defer c.tls.Free(8)
	code = sqlite3.Xsqlite3_prepare_v2(c.tls, c.db, sql, -1, out, 0)
	return *at[uintptr](out), code
}

func step(tls *thread, stmt uintptr) int32 { return sqlite3.Xsqlite3_step(tls, stmt) }
func reset(tls *thread, stmt uintptr)      { sqlite3.Xsqlite3_reset(tls, stmt) }
func finalize(tls *thread, stmt uintptr)   { sqlite3.Xsqlite3_finalize(tls, stmt) }

func columnValue(tls *thread, stmt uintptr, i int) uintptr {
	return sqlite3.Xsqlite3_column_value(tls, stmt, int32(i))
}

func bind(tls *thread, stmt uintptr, position int32, cell *Cell) int32 {
	switch cell.Type {
	case Integer:
		return sqlite3.Xsqlite3_bind_int64(tls, stmt, position, cell.Int)
	case Real:
		return sqlite3.Xsqlite3_bind_double(tls, stmt, position, cell.Real)
	case Text, Blob:
		address, size, release := cString(tls, cell.Bytes), uint64(len(cell.Bytes)), callback(sqlite3.Xsqlite3_free)
		if address == 0 {
			return codeNoMemory
		}
		if cell.Type == Text {
			return sqlite3.Xsqlite3_bind_text64(tls, stmt, position, address, size, release, flagUTF8)
		}
		return sqlite3.Xsqlite3_bind_blob64(tls, stmt, position, address, size, release)
	}
	return sqlite3.Xsqlite3_bind_null(tls, stmt, position)
}

// Connections

func (c *Conn) txnState(schema uintptr) int32 { return sqlite3.Xsqlite3_txn_state(c.tls, c.db, schema) }
func (c *Conn) autocommit() bool              { return sqlite3.Xsqlite3_get_autocommit(c.tls, c.db) != 0 }
func (c *Conn) dbName(i int) uintptr          { return sqlite3.Xsqlite3_db_name(c.tls, c.db, int32(i)) }
func (c *Conn) errmsg() uintptr               { return sqlite3.Xsqlite3_errmsg(c.tls, c.db) }

// running returns the statements that have begun and not ended.
func (c *Conn) running() (all []runningStmt) {
	for s := sqlite3.Xsqlite3_next_stmt(c.tls, c.db, 0); s != 0; s = sqlite3.Xsqlite3_next_stmt(c.tls, c.db, s) {
		if sqlite3.Xsqlite3_stmt_busy(c.tls, s) != 0 {
			writes := sqlite3.Xsqlite3_stmt_readonly(c.tls, s) == 0
			all = append(all, runningStmt{goString(sqlite3.Xsqlite3_sql(c.tls, s)), writes})
		}
	}
	return all
}

func (c *Conn) createScalar(name uintptr, flags int32, handle uintptr) int32 {
	return sqlite3.Xsqlite3_create_function_v2(c.tls, c.db, name, -1, flags, handle,
		callback(callScalar), 0, 0, callback(dropFunction))
}

func (c *Conn) createAggregate(name uintptr, flags int32, handle uintptr) int32 {
	return sqlite3.Xsqlite3_create_window_function(c.tls, c.db, name, -1, flags, handle,
		callback(stepGroup), callback(finishGroup), callback(windowValue), callback(dropRow), callback(dropFunction))
}

// Tables

var module = sync.OnceValue(func() uintptr {
	tls := libc.NewTLS()
	defer tls.Close()
	return place(tls, sqlite3.Tsqlite3_module{
		FxConnect:    callback(connectTable),
		FxBestIndex:  callback(planCall),
		FxDisconnect: callback(disconnectTable),
		FxOpen:       callback(openCursor),
		FxClose:      callback(closeCursor),
		FxFilter:     callback(startCall),
		FxNext:       callback(nextRow),
		FxEof:        callback(atEnd),
		FxColumn:     callback(readColumn),
		FxRowid:      callback(readRowid),
	})
})

func atEnd(_ *thread, address uintptr) int32 { return at[cCursor](address).done }

func (c *Conn) createModule(name, handle uintptr) int32 {
	return sqlite3.Xsqlite3_create_module_v2(c.tls, c.db, name, module(), handle, callback(dropTable))
}

// declareTable makes it innocuous too.
func declareTable(tls *thread, db, declaration uintptr) int32 {
	sqlite3.Xsqlite3_vtab_config(tls, db, sqlite3.SQLITE_VTAB_INNOCUOUS, 0)
	return sqlite3.Xsqlite3_declare_vtab(tls, db, declaration)
}

func constraintCollation(tls *thread, info uintptr, i int) uintptr {
	return sqlite3.Xsqlite3_vtab_collation(tls, info, int32(i))
}
