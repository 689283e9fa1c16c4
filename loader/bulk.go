package loader

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"strings"

	"github.com/jmoiron/sqlx"

	"example.com/nearish/schema"
)

// A bulk statement takes many rows of values at a time, with no database/sql in between. That
// is twice as fast as a row at a time.
type bulk struct {
	conn          *sqlx.Conn
	before, after string // the SQL around its list of rows
	width         int

	statements map[int]driver.Stmt // by their number of rows
	args       []driver.NamedValue
}

func newBulk(conn *sqlx.Conn, before, after string, width int) *bulk {
	return &bulk{conn: conn, before: before, after: after, width: width, statements: map[int]driver.Stmt{}}
}

// newInsert returns what adds rows to a table. onConflict is as store.onConflict gives it.
func newInsert(conn *sqlx.Conn, onConflict, table string, columns []column) *bulk {
	var names []string
	for _, c := range columns {
		names = append(names, schema.Quote(c.name))
	}
	start := fmt.Sprintf("INSERT %s INTO %s (%s) VALUES ", onConflict, table, strings.Join(names, ","))
	return newBulk(conn, start, "", len(columns))
}

// orFail spares SQLite from copying each page that a statement changes, in case it has to undo that
// statement alone. Any failure here undoes the whole transaction.
const orFail = "OR FAIL"

// onConflict returns orFail, or nothing if that would overrule a choice of the table or its triggers.
func (s store) onConflict(ctx context.Context) (string, error) {
	const query = `SELECT iif(count(*), '', ?2) FROM (
			SELECT * FROM main.sqlite_schema UNION ALL SELECT * FROM temp.sqlite_schema)
		WHERE tbl_name = ?1 COLLATE NOCASE AND (type = 'trigger' OR sql LIKE '%conflict%')`
	var clause string
	err := s.conn.GetContext(ctx, &clause, query, s.options.Table, orFail)
	return clause, err
}

// run runs the statement for some rows, whose values come one after another.
func (b *bulk) run(values []any) error {
	return b.each(values, func(stmt driver.Stmt, args []driver.NamedValue) error {
		_, err := stmt.(driver.StmtExecContext).ExecContext(context.Background(), args)
		return err
	})
}

// each cuts some rows into pieces, and calls use with the statement and the arguments of each.
func (b *bulk) each(values []any, use func(driver.Stmt, []driver.NamedValue) error) error {
	const mostValues = 512
	return b.conn.Raw(func(raw any) error {
		for len(values) > 0 {
			// Powers of two keep the statements few.
			rows := 1 << (bits.Len(uint(max(min(len(values), mostValues)/b.width, 1))) - 1)
			stmt, err := b.prepared(raw.(driver.ConnPrepareContext), rows)
			if err != nil {
				return err
			}
			b.args = b.args[:0]
			for i, v := range values[:rows*b.width] {
				b.args = append(b.args, driver.NamedValue{Ordinal: i + 1, Value: v})
			}
			if err := use(stmt, b.args); err != nil {
				return err
			}
			values = values[rows*b.width:]
		}
		return nil
	})
}

func (b *bulk) prepared(conn driver.ConnPrepareContext, rows int) (driver.Stmt, error) {
	if stmt := b.statements[rows]; stmt != nil {
		return stmt, nil
	}
	row := "(?" + strings.Repeat(",?", b.width-1) + ")"
	stmt, err := conn.PrepareContext(context.Background(), b.before+row+strings.Repeat(","+row, rows-1)+b.after)
	if err == nil {
		b.statements[rows] = stmt
	}
	return stmt, err
}

func (b *bulk) close() {
	_ = b.conn.Raw(func(any) error {
		for _, stmt := range b.statements {
			_ = stmt.Close() // which can only repeat an error that has been returned
		}
		return nil
	})
}

// query runs the statement for some rows, and calls visit with each row of its results.
func (b *bulk) query(values []any, visit func(row []driver.Value) error) error {
	return b.each(values, func(stmt driver.Stmt, args []driver.NamedValue) error {
		rows, err := stmt.(driver.StmtQueryContext).QueryContext(context.Background(), args)
		if err != nil {
			return err
		}
		defer func() { _ = rows.Close() }() // Next has returned any error
		row := make([]driver.Value, len(rows.Columns()))
		for err == nil {
			err = rows.Next(row)
			if err == nil {
				err = visit(row)
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		return err
	})
}
