package source

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/stored"
)

// The columns of the query that reads a source.
const (
	idColumn = iota
	objColumn
	groupColumn
)

// columns returns those that a name reads of a relation. A stored index says which are its id and obj.
func (n Name) columns(r glue.Relation) []string {
	id, obj := stored.Columns(r)
	columns := []string{idColumn: cmp.Or(id, "id"), objColumn: cmp.Or(obj, "obj")}
	if n.Grouped {
		columns = append(columns, n.By)
	}
	return columns
}

// A relation is one meaning of a source's name.
type relation struct {
	schema string // empty if it is not given
	table  string
}

func (r relation) qualifier() string {
	if r.schema == "" {
		return ""
	}
	return glue.Quote(r.schema) + "."
}

// meanings lists what a name may mean, in order of preference: a table of that
// whole name, then a schema and a table on either side of any dot.
func meanings(conn *glue.Conn, name string) []relation {
	all := []relation{{table: name}}
	for dot := range len(name) {
		if name[dot] != '.' {
			continue
		}
		schema := name[:dot]
		if slices.ContainsFunc(conn.Schemas(), func(s string) bool { return strings.EqualFold(s, schema) }) {
			all = append(all, relation{schema: schema, table: name[dot+1:]})
		}
	}
	return all
}

// prepare compiles the query that reads a source. SQLite has one code for every
// fault in a statement, so a failure is told apart by asking simpler questions.
func prepare(conn *glue.Conn, name Name) (stmt *glue.Stmt, query string, err error) {
	for _, r := range meanings(conn, name.Table) {
		columns := name.columns(conn.Find(r.schema, r.table))
		query = r.selecting(columns...)
		stmt, err = conn.Query(query)
		if err == nil {
			return stmt, query, nil
		}
		if r.isAbsent(conn) {
			continue
		}
		if column, ok := r.missingColumn(conn, columns); ok {
			err = fmt.Errorf("source %q has no such column: %s (a source needs id and obj, or a stored index)",
				name.Table, column)
		}
		break
	}
	return nil, "", err
}

// selecting returns a query for some columns, or for a constant if there are none.
// They are qualified, because SQLite may take a lone "name" for a string.
func (r relation) selecting(columns ...string) string {
	list := "1"
	if len(columns) > 0 {
		qualified := make([]string, len(columns))
		for i, column := range columns {
			qualified[i] = "source." + glue.Quote(column)
		}
		list = strings.Join(qualified, ", ")
	}
	return "SELECT " + list + " FROM " + r.qualifier() + glue.Quote(r.table) + " AS source"
}

// isAbsent is false for a view that is there but broken, whose own error is the one to report.
func (r relation) isAbsent(conn *glue.Conn) bool {
	columns := 0
	err := conn.EachRow("PRAGMA "+r.qualifier()+"table_xinfo("+glue.Quote(r.table)+")", func(*glue.Stmt) { columns++ })
	return err == nil && columns == 0
}

// missingColumn returns the first column that a relation lacks, if it can be read at all.
func (r relation) missingColumn(conn *glue.Conn, columns []string) (string, bool) {
	if !compiles(conn, r.selecting()) {
		return "", false
	}
	for _, column := range columns {
		if !compiles(conn, r.selecting(column)) {
			return column, true
		}
	}
	return "", false
}

func compiles(conn *glue.Conn, query string) bool {
	stmt, err := conn.Query(query)
	if err != nil {
		return false
	}
	stmt.Close()
	return true
}
