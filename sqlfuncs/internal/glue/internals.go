//go:build !extension

package glue

import (
	"unsafe"

	"modernc.org/libc"
)

// SQLite's C interface tells a table function nothing of the statement that calls it, and fixes
// the types of its columns for good. To behave as plain SQL does, planning needs these functions of
// SQLite's compiler. Their names and signatures must be checked at each upgrade.

//go:linkname initParse modernc.org/sqlite/lib._sqlite3ParseObjectInit
func initParse(tls *libc.TLS, parse, db uintptr)

//go:linkname resetParse modernc.org/sqlite/lib._sqlite3ParseObjectReset
func resetParse(tls *libc.TLS, parse unsafe.Pointer)

//go:linkname atEndOfParse modernc.org/sqlite/lib._sqlite3ParserAddCleanup
func atEndOfParse(tls *libc.TLS, parse, function, argument uintptr) uintptr

//go:linkname findTable modernc.org/sqlite/lib._sqlite3FindTable
func findTable(tls *libc.TLS, db, name, schema uintptr) uintptr

//go:linkname findIndex modernc.org/sqlite/lib._sqlite3FindIndex
func findIndex(tls *libc.TLS, db, name, schema uintptr) uintptr

//go:linkname deriveColumns modernc.org/sqlite/lib._sqlite3ViewGetColumnNames
func deriveColumns(tls *libc.TLS, parse, table uintptr) (errors int32)

//go:linkname forgetDerivedColumns modernc.org/sqlite/lib._sqliteViewResetAll
func forgetDerivedColumns(tls *libc.TLS, db uintptr, schema int32)

//go:linkname columnIndex modernc.org/sqlite/lib._sqlite3ColumnIndex
func columnIndex(tls *libc.TLS, table, name uintptr) int32

//go:linkname columnCollation modernc.org/sqlite/lib._sqlite3ColumnColl
func columnCollation(tls *libc.TLS, column uintptr) uintptr

//go:linkname whereTerm modernc.org/sqlite/lib._termFromWhereClause
func whereTerm(tls *libc.TLS, clause uintptr, i int32) uintptr

//go:linkname isConstant modernc.org/sqlite/lib._sqlite3ExprIsConstant
func isConstant(tls *libc.TLS, parse, expr uintptr) int32

//go:linkname walkExpr modernc.org/sqlite/lib._sqlite3WalkExpr
func walkExpr(tls *libc.TLS, walker, expr uintptr) int32

//go:linkname boundValue modernc.org/sqlite/lib._sqlite3VdbeGetBoundValue
func boundValue(tls *libc.TLS, program uintptr, variable int32, affinity uint8) uintptr

//go:linkname addInstruction modernc.org/sqlite/lib._sqlite3VdbeAddOp3
func addInstruction(tls *libc.TLS, program uintptr, opcode, p1, p2, p3 int32) (address int32)

//go:linkname freeFor modernc.org/sqlite/lib._sqlite3DbFree
func freeFor(tls *libc.TLS, db, memory uintptr)

//go:linkname holdShared modernc.org/sqlite/lib._sqlite3RCStrRef
func holdShared(tls *libc.TLS, memory uintptr) uintptr

//go:linkname releaseShared modernc.org/sqlite/lib._sqlite3RCStrUnref
func releaseShared(tls *libc.TLS, memory uintptr)
