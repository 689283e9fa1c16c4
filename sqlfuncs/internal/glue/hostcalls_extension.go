//go:build extension

package glue

// #include "host_extension.h"
// #cgo noescape host_result_bytes
// #cgo nocallback host_result_bytes
// #cgo noescape host_bind
// #cgo nocallback host_bind
import "C"

import (
	"context"
	"errors"
	"unsafe"
)

// These are SQLite's calls of about the same names, as hostcalls_modernc.go has them too. Here a value is the
// address of a C.Cell, the context of a call is that of a C.Frame, and a statement that of a C.Statement.

// A thread is nothing, because C has its own.
type thread struct{}

// The structures of sqlite3.h, with modernc's names for their fields.
type (
	cVtab struct {
		_        uintptr
		_        int32
		FzErrMsg uintptr
	}
	cVtabCursor struct{ FpVtab uintptr }
	cIndexInfo  struct {
		FnConstraint                        int32
		FaConstraint                        uintptr
		FnOrderBy                           int32
		FaOrderBy, FaConstraintUsage        uintptr
		_                                   int32
		FidxStr                             uintptr
		FneedToFreeIdxStr, ForderByConsumed int32
		FestimatedCost                      float64
		FestimatedRows                      int64
		_                                   int32
		FcolUsed                            uint64
	}
	cConstraint struct {
		FiColumn     int32
		Fop, Fusable uint8
		_            int32
	}
	cUsage struct {
		FargvIndex int32
		Fomit      uint8
	}
	cOrderedTerm struct {
		FiColumn int32
		Fdesc    uint8
	}
)

// This does not compile where Go would lay out the largest of them otherwise than C does.
var _ [unsafe.Offsetof(C.sqlite3_index_info{}.colUsed)]byte = [unsafe.Offsetof(cIndexInfo{}.FcolUsed)]byte{}

type address = C.uintptr_t

func chars(text string) *C.char { return (*C.char)(unsafe.Pointer(unsafe.StringData(text))) }

func malloc(_ *thread, size int) uintptr { return uintptr(C.host_malloc(C.uint64_t(size))) }
func free(_ *thread, memory uintptr)     { C.host_free(address(memory)) }
func goString(text uintptr) string       { return C.GoString(at[C.char](text)) }

// Values

func valueType(_ *thread, v uintptr) Type     { return Type(at[C.Cell](v).class) }
func valueSubtype(_ *thread, v uintptr) uint8 { return uint8(at[C.Cell](v).subtype) }
func valueDup(_ *thread, v uintptr) uintptr   { return uintptr(C.host_value_dup(address(v))) }
func valueFree(_ *thread, v uintptr)          { C.host_value_free(address(v)) }

// cellAs returns a cell whose fields for two types are filled in.
func cellAs(v uintptr, one, other Type) *C.Cell {
	cell := at[C.Cell](v)
	if class := Type(cell.class); class != one && class != other {
		C.host_value_convert(address(v))
	}
	return cell
}

func valueInt(_ *thread, v uintptr) int64     { return int64(cellAs(v, Integer, Null).integer) }
func valueFloat(_ *thread, v uintptr) float64 { return float64(cellAs(v, Real, Integer).real) }

func valueBytes(_ *thread, v uintptr, _ Type) []byte {
	cell := cellAs(v, Blob, Text)
	return bytesAt(uintptr(cell.bytes), int32(cell.size))
}

func valueNumericType(tls *thread, v uintptr) Type {
	if valueType(tls, v) == Text {
		C.host_value_numeric(address(v))
	}
	return valueType(tls, v)
}

// No value is known to be in shared memory.
func (Value) shared() uintptr        { return 0 }
func holdShared(*thread, uintptr)    {}
func releaseShared(*thread, uintptr) {}

// The calls of functions

func resultInt(_ *thread, ctx uintptr, n int64) {
	frame := at[C.Frame](ctx)
	frame.class, frame.integer = C.SQLITE_INTEGER, C.int64_t(n)
}

func resultFloat(_ *thread, ctx uintptr, x float64) {
	frame := at[C.Frame](ctx)
	frame.class, frame.real = C.SQLITE_FLOAT, C.double(x)
}

func resultValue(_ *thread, ctx, v uintptr) { C.host_result_value(address(ctx), address(v)) }
func resultSubtype(_ *thread, ctx uintptr, sub uint8) {
	C.host_result_subtype(address(ctx), C.uint(sub))
}
func userData(_ *thread, ctx uintptr) uintptr { return uintptr(at[C.Frame](ctx).user_data) }

func resultBytes(_ *thread, ctx uintptr, class Type, data string) {
	C.host_result_bytes(address(ctx), C.int(class), chars(data), C.uint64_t(len(data)))
}

func resultError(_ *thread, ctx uintptr, err error) {
	code, message := reportOf(err)
	C.host_result_error(address(ctx), C.int(code), chars(message), C.int(len(message)))
}

// reportOf is how SQLite is told of an error. An interrupt and a lock keep their codes, which hosts act on.
func reportOf(err error) (code int32, message string) {
	inner, _ := errors.AsType[sqliteError](err)
	switch {
	case errors.Is(err, context.Canceled) || inner.code == codeInterrupt:
		return codeInterrupt, "interrupted"
	case inner.code == codeBusy:
		return codeBusy, err.Error()
	}
	return codeError, err.Error()
}

// groupHandle is nil if there is no memory, or if the group has none and need not.
func groupHandle(_ *thread, ctx uintptr, needed bool) *uintptr {
	size := C.int(0)
	if needed {
		size = C.sizeof_uintptr_t
	}
	return at[uintptr](uintptr(C.host_aggregate_context(address(ctx), size)))
}

func auxdata(_ *thread, ctx uintptr, key int) uintptr {
	return uintptr(C.host_get_auxdata(address(ctx), C.int(key)))
}

func setAuxdata(_ *thread, ctx uintptr, key int, handle uintptr) {
	C.host_set_auxdata(address(ctx), C.int(key), address(handle))
}

// Statements

func (c *Conn) prepare(sql uintptr) (stmt uintptr, code int32) {
	c.hearOfClosing()
	var out address
	code = int32(C.host_prepare(address(c.db), address(sql), &out))
	return uintptr(out), code
}

func step(_ *thread, stmt uintptr) int32 { return int32(C.host_step(address(stmt))) }
func reset(_ *thread, stmt uintptr)      { C.host_reset(address(stmt)) }
func finalize(_ *thread, stmt uintptr)   { C.host_finalize(address(stmt)) }
func recompilations(stmt uintptr) int    { return int(C.host_recompilations(address(stmt))) }

func columnValue(_ *thread, stmt uintptr, i int) uintptr {
	return stmt + C.sizeof_Statement + uintptr(i)*C.sizeof_Cell
}

func bind(_ *thread, stmt uintptr, position int32, cell *Cell) int32 {
	return int32(C.host_bind(address(stmt), C.int(position), C.int(cell.Type), C.int64_t(cell.Int), C.double(cell.Real),
		chars(asString(cell.Bytes)), C.uint64_t(len(cell.Bytes))))
}

// Connections

func (c *Conn) txnState(schema uintptr) int32 {
	return int32(C.host_txn_state(address(c.db), address(schema)))
}
func (c *Conn) autocommit() bool       { return C.host_autocommit(address(c.db)) != 0 }
func (c *Conn) dbName(i int) uintptr   { return uintptr(C.host_db_name(address(c.db), C.int(i))) }
func (c *Conn) errmsg() uintptr        { return uintptr(C.host_errmsg(address(c.db))) }
func (c *Conn) interruptFlag() uintptr { return uintptr(C.host_interrupt_flag(address(c.db))) }

// dataVersion is that of a schema by its number, or noVersion.
func (c *Conn) dataVersion(schema int) int64 {
	return int64(C.host_data_version(address(c.db), address(c.dbName(schema))))
}

const noVersion = -1

// running returns the statements that have begun and not ended.
func (c *Conn) running() (all []runningStmt) {
	var stmt, sql address
	var writes C.int
	for {
		stmt = C.host_next_running(address(c.db), stmt, &sql, &writes)
		if stmt == 0 {
			return all
		}
		all = append(all, runningStmt{goString(uintptr(sql)), writes != 0})
	}
}

func (c *Conn) createScalar(name uintptr, flags int32, handle uintptr) int32 {
	c.registered++
	return int32(C.host_create_function(address(c.db), address(name), C.int(flags), address(handle), 0))
}

func (c *Conn) createAggregate(name uintptr, flags int32, handle uintptr) int32 {
	c.registered++
	return int32(C.host_create_function(address(c.db), address(name), C.int(flags), address(handle), 1))
}

// Tables

func (c *Conn) createModule(name, handle uintptr) int32 {
	c.registered++
	if c.anyTable == "" {
		c.anyTable = goString(name)
	}
	return int32(C.host_create_module(address(c.db), address(name), address(handle)))
}

// declareTable makes it innocuous too.
func declareTable(_ *thread, db, declaration uintptr) int32 {
	return int32(C.host_declare_vtab(address(db), address(declaration)))
}

func constraintCollation(_ *thread, info uintptr, i int) uintptr {
	return uintptr(C.host_vtab_collation(address(info), C.int(i)))
}

func constraintIsConstant(info uintptr, i int) bool {
	return C.host_vtab_has_rhs(address(info), C.int(i)) != 0
}
