package exprindex

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"example.com/nearish/sqlfuncs/internal/functions"
	"example.com/nearish/sqlfuncs/internal/glue"
)

// A table has some indexes that may rest on the functions.
type table struct {
	name    string
	indexes []index
}

type index struct {
	name      string
	condition string // of a partial index
}

// callPattern matches a function's name, perhaps quoted, before a parenthesis or a comment.
// It may also match within a string, which costs only a needless check.
var callPattern = sync.OnceValue(func() *regexp.Regexp {
	var names []string
	for _, topic := range functions.Topics {
		for _, f := range topic.Functions {
			names = append(names, f.Name)
		}
	}
	return regexp.MustCompile(`(?i)\b(` + strings.Join(names, "|") + ")[\"`\\]]?" + `\s*(\(|/\*|--)`)
})

func calls(definition string) bool {
	return strings.Contains(strings.ToLower(definition), "dist_") && callPattern().MatchString(definition)
}

// suspects finds the indexes that call a function, or may read a virtual column that does.
func suspects(conn *glue.Conn, schema string) ([]table, error) {
	var callers []string // the tables for which some definition has a call
	definitions := map[string]string{}
	query := "SELECT name, tbl_name, sql FROM " + glue.Quote(schema) + ".sqlite_schema " +
		"WHERE type IN ('table', 'index')"
	err := conn.EachRow(query, func(row *glue.Stmt) {
		definition := text(row, 2)
		definitions[text(row, 0)] = definition
		if calls(definition) {
			callers = append(callers, text(row, 1))
		}
	})
	if err != nil {
		return nil, err
	}
	slices.Sort(callers)
	var tables []table
	for _, name := range slices.Compact(callers) {
		t := table{name: name}
		err := eachIndex(conn, schema, name, func(indexName string, mayReadVirtual bool) {
			definition := definitions[indexName]
			if calls(definition) || mayReadVirtual && calls(definitions[name]) {
				t.indexes = append(t.indexes, index{indexName, conditionOf(definition)})
			}
		})
		if err != nil {
			return nil, err
		}
		if len(t.indexes) > 0 {
			tables = append(tables, t)
		}
	}
	return tables, nil
}

// A virtual column has hidden = 2, and an expression in an index has cid = -2.
const indexesOfTable = `SELECT list.name, EXISTS (
		SELECT 1 FROM pragma_table_xinfo(?1, ?2) AS col, pragma_index_info(list.name, ?2) AS part
		WHERE col.hidden = 2 AND (list.partial OR part.cid IN (col.cid, -2)))
	FROM pragma_index_list(?1, ?2) AS list`

func eachIndex(conn *glue.Conn, schema, table string, visit func(index string, mayReadVirtual bool)) error {
	stmt, err := prepare(conn, indexesOfTable, table, schema)
	if err != nil {
		return err
	}
	defer stmt.Close()
	return stmt.Each(func() error {
		visit(text(stmt, 0), stmt.Column(1).Int() != 0)
		return nil
	})
}
