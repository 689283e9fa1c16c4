package loader

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"strings"

	"github.com/jmoiron/sqlx"

	"example.com/nearish/schema"
)

// insert adds rows to a table. values holds them one after another.
func insert(conn *sqlx.Conn, table string, columns []column, values []any) error {
	// Many rows to a statement, and no database/sql in between, are twice as fast.
	const valuesPerStatement = 500
	var names []string
	for _, c := range columns {
		names = append(names, schema.Quote(c.name))
	}
	start := fmt.Sprintf("INSERT INTO %s (%s) VALUES ", table, strings.Join(names, ","))
	row := "(?" + strings.Repeat(",?", len(columns)-1) + ")"
	args := make([]driver.NamedValue, max(1, valuesPerStatement/len(columns))*len(columns))
	for i := range args {
		args[i].Ordinal = i + 1
	}
	return conn.Raw(func(raw any) (err error) {
		for len(values) > 0 && err == nil {
			args = args[:min(len(args), len(values))]
			sql := start + row + strings.Repeat(","+row, len(args)/len(columns)-1)
			values, err = insertWhole(raw.(driver.ConnPrepareContext), sql, args, values)
		}
		return err
	})
}

// insertWhole runs a statement for as long as values fill it, and returns the rest.
func insertWhole(conn driver.ConnPrepareContext, sql string, args []driver.NamedValue, values []any) ([]any, error) {
	stmt, err := conn.PrepareContext(context.Background(), sql)
	if err != nil {
		return nil, err
	}
	for ; len(values) >= len(args) && err == nil; values = values[len(args):] {
		for i := range args {
			args[i].Value = values[i]
		}
		_, err = stmt.(driver.StmtExecContext).ExecContext(context.Background(), args)
	}
	return values, errors.Join(err, stmt.Close())
}
