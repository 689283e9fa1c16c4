package source

import (
	"fmt"
	"slices"
	"strings"

	"example.com/nearish/sqlfuncs/internal/glue"
)

// The columns of PRAGMA function_list.
const (
	nameColumn    = 0
	builtInColumn = 1
	kindColumn    = 2
	flagsColumn   = 5
)

// A btree is the storage of a table or an index.
type btree struct {
	schema   string
	rootPage int64
}

// dependencies reads a query's compiled program for the tables that it opens.
// An authorizer would miss those that only USING refers to. steady is false if
// anything else can change the result, but for the clock: only running the query shows that.
func dependencies(conn *glue.Conn, query string) (tables []string, steady bool, err error) {
	opened, steady, err := explain(conn, query)
	if err != nil {
		return nil, false, err
	}
	note := func(row *glue.Stmt) { tables = append(tables, string(row.Column(0).Bytes())) }
	for _, b := range opened {
		owner := fmt.Sprintf("SELECT tbl_name FROM %s.sqlite_schema WHERE rootpage = %d",
			glue.Quote(b.schema), b.rootPage)
		if err := conn.EachRow(owner, note); err != nil {
			return nil, false, err
		}
	}
	// No hook reports changes to SQLite's own tables.
	readsInternal := slices.ContainsFunc(tables, func(t string) bool { return strings.HasPrefix(t, "sqlite_") })
	return tables, steady && !readsInternal, nil
}

func explain(conn *glue.Conn, query string) (opened []btree, steady bool, err error) {
	schemas := conn.Schemas()
	var called []string // as in "substr(2)"
	steady = true
	namesZone := false
	err = conn.EachRow("EXPLAIN "+query, func(row *glue.Stmt) {
		operand := string(row.Column(glue.P4Column).Bytes())
		switch string(row.Column(glue.OpcodeColumn).Bytes()) {
		case "OpenRead", "ReopenIdx":
			schema := schemas[row.Column(glue.P3Column).Int()]
			opened = append(opened, btree{schema: schema, rootPage: row.Column(glue.P2Column).Int()})
		case "VOpen", "Offset":
			steady = false
		case "Function", "PureFunc", "AggStep":
			called = append(called, operand)
			name, _, _ := strings.Cut(operand, "(")
			steady = steady && (glue.Privileged || !slices.Contains(dateFunctions, name))
		case "String8":
			namesZone = namesZone || slices.Contains(zoneModifiers, strings.ToLower(operand))
		}
	})
	if err != nil || !steady || len(called) == 0 {
		return opened, steady, err
	}
	steady, err = areDeterministic(conn, called)
	return opened, steady && !namesZone, err
}

// dateFunctions may read the clock, which only a privileged host would see.
var dateFunctions = []string{"date", "time", "datetime", "julianday", "unixepoch", "strftime", "timediff"}

// zoneModifiers make a date function depend on the machine's time zone, which can be changed.
var zoneModifiers = []string{"localtime", "utc"}

// areDeterministic reports whether each of some functions depends on its arguments alone.
// SQLite says so of the date functions, and omits to say so of its own aggregates.
func areDeterministic(conn *glue.Conn, functions []string) (bool, error) {
	const deterministic = 0x800 // SQLITE_DETERMINISTIC
	all := true
	err := conn.EachRow("PRAGMA function_list", func(row *glue.Stmt) {
		isOwnAggregate := row.Column(builtInColumn).Int() != 0 && string(row.Column(kindColumn).Bytes()) != "s"
		if isOwnAggregate || row.Column(flagsColumn).Int()&deterministic != 0 {
			return
		}
		prefix := string(row.Column(nameColumn).Bytes()) + "("
		if slices.ContainsFunc(functions, func(f string) bool { return strings.HasPrefix(f, prefix) }) {
			all = false
		}
	})
	return all, err
}
