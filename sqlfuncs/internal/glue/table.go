package glue

import (
	"fmt"
	"strings"
	"sync"
	"unsafe"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// A Table is a function that returns rows. SQLite knows it as a virtual table
// whose arguments are hidden columns after the others.
type Table struct {
	Columns []string
	Params  []string
	// Cost and Rows tell the query planner what one call takes and returns.
	Cost      float64
	Rows      int64
	NewCursor func() Cursor
}

// A Set has bit i set if it holds i.
type Set uint16

// Has reports whether the set holds i.
func (s Set) Has(i int) bool { return s>>i&1 != 0 }

// A Cursor runs a Table's function, perhaps many times within one statement.
type Cursor interface {
	// Start begins a call, before its first row. The statement reads only the
	// columns in used.
	Start(args Args, used Set) error
	Next() (bool, error)
	Column(i int, result Result)
	Close()
}

type cTable struct {
	base   sqlite3.Tsqlite3_vtab
	handle uintptr
}

var tables handles[Table]

var module = sync.OnceValue(func() uintptr {
	tls := libc.NewTLS()
	defer tls.Close()
	address := allocate[sqlite3.Tsqlite3_module](tls)
	*at[sqlite3.Tsqlite3_module](address) = sqlite3.Tsqlite3_module{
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
	}
	return address
})

// AddTable registers a table function.
func (c *Conn) AddTable(name string, table *Table) error {
	cName := cString(c.tls, name)
	defer sqlite3.Xsqlite3_free(c.tls, cName)
	return c.check(sqlite3.Xsqlite3_create_module_v2(c.tls, c.db, cName, module(), tables.add(table), callback(dropTable)))
}

func dropTable(_ *libc.TLS, handle uintptr) { tables.remove(handle) }

func connectTable(tls *libc.TLS, db, handle uintptr, _ int32, _, out, _ uintptr) int32 {
	table := tables.get(handle)
	// The prefix keeps an argument's name from clashing with a user's column.
	declaration := cString(tls, fmt.Sprintf("CREATE TABLE x(%s, arg_%s HIDDEN)",
		strings.Join(table.Columns, ", "), strings.Join(table.Params, " HIDDEN, arg_")))
	defer sqlite3.Xsqlite3_free(tls, declaration)
	if code := sqlite3.Xsqlite3_declare_vtab(tls, db, declaration); code != sqlite3.SQLITE_OK {
		return code
	}
	sqlite3.Xsqlite3_vtab_config(tls, db, sqlite3.SQLITE_VTAB_INNOCUOUS, 0)
	address := allocate[cTable](tls)
	if address == 0 {
		return sqlite3.SQLITE_NOMEM
	}
	at[cTable](address).handle, *at[uintptr](out) = handle, address
	return sqlite3.SQLITE_OK
}

func disconnectTable(tls *libc.TLS, address uintptr) int32 {
	sqlite3.Xsqlite3_free(tls, address)
	return sqlite3.SQLITE_OK
}

// planCall has one plan: pass the arguments, up to the first that is left out.
// The plan's number is the set of columns that the statement reads.
func planCall(_ *libc.TLS, address, infoAddress uintptr) int32 {
	table, info := tables.get(at[cTable](address).handle), at[sqlite3.Tsqlite3_index_info](infoAddress)
	constraints := unsafe.Slice(at[sqlite3.Tsqlite3_index_constraint](info.FaConstraint), info.FnConstraint)
	usages := unsafe.Slice(at[sqlite3.Tsqlite3_index_constraint_usage](info.FaConstraintUsage), info.FnConstraint)
	var given, usable Set
	var constraintOf [16]int
	for i, constraint := range constraints {
		param := int(constraint.FiColumn) - len(table.Columns)
		if param < 0 || constraint.Fop != sqlite3.SQLITE_INDEX_CONSTRAINT_EQ {
			continue
		}
		given |= 1 << param
		if constraint.Fusable != 0 && !usable.Has(param) {
			usable |= 1 << param
			constraintOf[param] = i
		}
	}
	if usable != given {
		return sqlite3.SQLITE_CONSTRAINT // an argument's table must come first
	}
	for param := 0; given.Has(param); param++ {
		usages[constraintOf[param]] = sqlite3.Tsqlite3_index_constraint_usage{FargvIndex: int32(param + 1), Fomit: 1}
	}
	info.FidxNum = int32(info.FcolUsed & (1<<len(table.Columns) - 1))
	info.FestimatedCost, info.FestimatedRows = table.Cost, table.Rows
	return sqlite3.SQLITE_OK
}

func failTable(tls *libc.TLS, address uintptr, err error) int32 {
	if err == nil {
		return sqlite3.SQLITE_OK
	}
	base := &at[cTable](address).base
	sqlite3.Xsqlite3_free(tls, base.FzErrMsg)
	base.FzErrMsg = cString(tls, err.Error())
	return sqlite3.SQLITE_ERROR
}
