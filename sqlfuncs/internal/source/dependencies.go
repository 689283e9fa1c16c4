package source

import (
	"fmt"
	"slices"
	"strings"

	"example.com/nearish/sqlfuncs/internal/glue"
)

// The columns of EXPLAIN, by what they hold for the opcodes that matter here.
const (
	opcodeColumn   = 1
	rootPageColumn = 3 // p2
	schemaColumn   = 4 // p3
	functionColumn = 5 // p4
)

// unsteadyFunctions can give another result for the same arguments. The list
// is whole only while a host lets no program add functions of its own.
var unsteadyFunctions = []string{
	"random", "randomblob", "changes", "total_changes", "last_insert_rowid", "sqlite_offset", "rtreecheck",
	"current_date", "current_time", "current_timestamp",
	"date", "time", "datetime", "julianday", "unixepoch", "strftime", "timediff", // given 'now'
}

// A btree is the storage of a table or an index.
type btree struct {
	schema   string
	rootPage int64
}

// dependencies reads a query's compiled program for the tables that it opens.
// An authorizer would miss those that only USING refers to. steady is false if
// anything else can change the result.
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
	steady = true
	err = conn.EachRow("EXPLAIN "+query, func(row *glue.Stmt) {
		switch string(row.Column(opcodeColumn).Bytes()) {
		case "OpenRead", "ReopenIdx":
			schema := schemas[row.Column(schemaColumn).Int()]
			opened = append(opened, btree{schema: schema, rootPage: row.Column(rootPageColumn).Int()})
		case "VOpen":
			steady = false
		case "Function", "PureFunc":
			name, _, _ := strings.Cut(string(row.Column(functionColumn).Bytes()), "(")
			if slices.Contains(unsteadyFunctions, name) {
				steady = false
			}
		}
	})
	return opened, steady, err
}
