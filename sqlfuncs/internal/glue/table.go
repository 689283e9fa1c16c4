package glue

import (
	"fmt"
	"strings"
	"sync"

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

// A cTable is the part of a table that SQLite holds.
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
	handle := tables.add(table)
	return c.check(sqlite3.Xsqlite3_create_module_v2(c.tls, c.db, cName, module(), handle, callback(dropTable)))
}

func dropTable(_ *libc.TLS, handle uintptr) { tables.remove(handle) }

func connectTable(tls *libc.TLS, db, handle uintptr, _ int32, _, out, _ uintptr) int32 {
	table := tables.get(handle)
	columns := strings.Join(table.Columns, ", ")
	// The prefix keeps an argument's name from clashing with a user's column.
	params := "arg_" + strings.Join(table.Params, " HIDDEN, arg_") + " HIDDEN"
	declaration := cString(tls, fmt.Sprintf("CREATE TABLE x(%s, %s)", columns, params))
	defer sqlite3.Xsqlite3_free(tls, declaration)
	if code := sqlite3.Xsqlite3_declare_vtab(tls, db, declaration); code != sqlite3.SQLITE_OK {
		return code
	}
	sqlite3.Xsqlite3_vtab_config(tls, db, sqlite3.SQLITE_VTAB_INNOCUOUS, 0)
	address := allocate[cTable](tls)
	if address == 0 {
		return sqlite3.SQLITE_NOMEM
	}
	at[cTable](address).handle = handle
	*at[uintptr](out) = address
	return sqlite3.SQLITE_OK
}

func disconnectTable(tls *libc.TLS, address uintptr) int32 {
	sqlite3.Xsqlite3_free(tls, address)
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
