package glue

import (
	"fmt"
	"math/bits"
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
	// Origins are the columns that repeat a source's. They compare as those do, and rows can be
	// looked up by them. Locate finds the source of a name, for a Site's Schema.
	Origins []Origin
	Locate  func(schema, name string) Relation
	// Ascending are the columns by all of which the rows come in order.
	Ascending Set
	// Cost and Rows tell the query planner what one call takes and returns.
	Cost      float64
	Rows      int64
	NewCursor func() Cursor

	conn *Conn
}

// An Origin says that a Column has the values of the one with a Name in the source that a Param names.
type Origin struct {
	Column, Param int
	Name          string
}

// A Set has bit i set if it holds i.
type Set uint16

// Has reports whether the set holds i.
func (s Set) Has(i int) bool { return s>>i&1 != 0 }

func (s Set) countBelow(i int) int { return bits.OnesCount16(uint16(s) & (1<<i - 1)) }

// A Call is one call of a Table's function.
type Call struct {
	Args Args
	Used Set // the columns that the statement reads
	Site Site
	// Unless Key is NoKey, rows may be left out if that column cannot equal KeyValue.
	Key      int
	KeyValue Value
}

// A Cursor runs a Table's function, perhaps many times within one statement.
type Cursor interface {
	// Start begins a call, before its first row.
	Start(call *Call) error
	Next() (bool, error)
	Column(i int, result Result)
	// Row is the number of the row among all of the call's, from 1.
	Row() int64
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
	table.conn = c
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
