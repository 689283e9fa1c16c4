package glue

import (
	"fmt"
	"math/bits"
	"strings"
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

	conn   *Conn
	opened *cursor // the latest, until it starts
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

// A Site is one place where a compiled statement calls a table function.
type Site struct {
	// Serial is that of no other site on the connection.
	Serial uint64
	// Schema is that of the view or trigger that holds the call, unless that is temporary.
	Schema string
	// Statement is the SQL being run, if it holds the call and may have a WITH clause.
	Statement string
	// Writes is whether the statement does, and InTrigger whether the call is in a trigger's body.
	Writes, InTrigger bool
	// Dependent is whether an argument comes from the rows of another table in the same join.
	Dependent bool
	// Vague is whether the host cannot tell the Schema. Statement is then all the SQL that is running.
	Vague bool
}

// MayHaveWith spares most statements the search for CTEs, also those that call dist_prob_within.
func MayHaveWith(sql string) bool {
	lower := strings.ToLower(sql)
	return strings.Count(lower, "with") > strings.Count(lower, "within")
}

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
	// Ready is how many rows Next can give without any work.
	Ready() int
	Column(i int, result Result)
	// Row is the number of the row among all of the call's, from 1.
	Row() int64
	Close()
}

// A cTable is the part of a table that SQLite holds.
type cTable struct {
	base   cVtab
	handle uintptr
}

var tables handles[Table]

// AddTable registers a table function.
func (c *Conn) AddTable(name string, table *Table) error {
	cName := cString(c.tls, name)
	defer free(c.tls, cName)
	table.conn = c
	return c.check(c.createModule(cName, tables.add(table)))
}

func dropTable(_ *thread, handle uintptr) { tables.remove(handle) }

func connectTable(tls *thread, db, handle uintptr, _ int32, _, out, _ uintptr) int32 {
	table := tables.get(handle)
	columns := strings.Join(table.Columns, ", ")
	// The prefix keeps an argument's name from clashing with a user's column.
	params := "arg_" + strings.Join(table.Params, " HIDDEN, arg_") + " HIDDEN"
	declaration := cString(tls, fmt.Sprintf("CREATE TABLE x(%s, %s)", columns, params))
	defer free(tls, declaration)
	if code := declareTable(tls, db, declaration); code != codeOK {
		return code
	}
	address := allocate[cTable](tls)
	if address == 0 {
		return codeNoMemory
	}
	at[cTable](address).handle = handle
	*at[uintptr](out) = address
	return codeOK
}

func disconnectTable(tls *thread, address uintptr) int32 {
	free(tls, address)
	return codeOK
}

func failTable(tls *thread, address uintptr, err error) int32 {
	if err == nil {
		return codeOK
	}
	base := &at[cTable](address).base
	free(tls, base.FzErrMsg)
	code, message := reportOf(err)
	base.FzErrMsg = cString(tls, message)
	return code
}
