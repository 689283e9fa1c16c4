package loader

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"

	"example.com/nearish/core/object"
	"example.com/nearish/loader/internal/tabular"
	"example.com/nearish/loader/internal/value"
)

// expressions evaluates --where and --object, on a batch at a time in a temporary table.
type expressions struct {
	conn      *sqlx.Conn
	table     *tabular.Table
	columns   []column
	query     string
	hasObject bool
}

const (
	stagingTable = "temp.nearish_rows"
	stagingRow   = "nearish_row"
)

func newExpressions(ctx context.Context, conn *sqlx.Conn, reader *tabular.Reader, o *Options) (*expressions, error) {
	// Only the columns that the SQL may name need to be readable.
	text := strings.ToLower(strings.ReplaceAll(o.Where+" "+o.Object, `""`, `"`))
	var all []string
	table, err := reader.Table(func(c *tabular.Column) bool {
		all = append(all, c.Name)
		return strings.Contains(text, strings.ToLower(c.Name))
	})
	if err != nil {
		return nil, err
	}
	e := &expressions{conn: conn, table: table, columns: columnsOf(table), hasObject: o.Object != ""}
	e.columns = append(e.columns, column{name: stagingRow, declaration: "INTEGER PRIMARY KEY"})
	if !slices.Contains(table.Names, tabular.FileColumn) {
		e.columns = append(e.columns, column{name: tabular.FileColumn, kind: value.Text})
	}
	// The line breaks end any comment in the user's SQL.
	const query = "SELECT %s, CASE WHEN (%s\n) THEN ifnull((%s\n), '') END FROM %s WHERE %[1]s >= ? ORDER BY %[1]s"
	e.query = fmt.Sprintf(query, stagingRow, cmp.Or(o.Where, "1"), cmp.Or(o.Object, "1"), stagingTable)
	create := fmt.Sprintf("CREATE TABLE %s (%s)", stagingTable, definitions(e.columns))
	if _, err := conn.ExecContext(ctx, create); err != nil {
		return nil, err
	}
	if _, err := conn.ExecContext(ctx, e.query, 0); err != nil {
		e.close()
		return nil, explainSQL(err, all)
	}
	return e, nil
}

// explainSQL adds the column that a misspelt one was probably meant to be.
func explainSQL(err error, columns []string) error {
	message := sqlMessage(err)
	if _, name, ok := strings.Cut(message, "no such column: "); ok {
		if near := tabular.Nearest(columns, name); near != "" {
			message += fmt.Sprintf(" (did you mean %q?)", near)
		}
	}
	return fmt.Errorf("in --object or --where: %s", message)
}

func (e *expressions) close() {
	_, _ = e.conn.ExecContext(context.Background(), "DROP TABLE "+stagingTable)
}

const plainErrorPrefix = "SQL logic error: "

// sqlMessage is an error without the driver's trimmings.
func sqlMessage(err error) string {
	return strings.TrimSuffix(strings.TrimPrefix(err.Error(), plainErrorPrefix), " (1)")
}

// evaluate leaves out the rows that the expressions reject, and finds the objects of the rest.
func (e *expressions) evaluate(ctx context.Context, s *samples) error {
	width := len(e.table.Names)
	values := make([]any, 0, s.batch.Len()*len(e.columns))
	for row := range s.batch.Len() {
		if bad := s.typed.Invalid[row]; bad != nil {
			s.leaveOut(row, skipOf(bad))
			continue
		}
		extras := [...]any{int64(row), s.batch.File.Path}
		values = append(values, s.typed.Values[row*width:][:width]...)
		values = append(values, extras[:len(e.columns)-width]...)
	}
	if _, err := e.conn.ExecContext(ctx, "DELETE FROM "+stagingTable); err != nil {
		return err
	}
	if err := insert(e.conn, stagingTable, e.columns, values); err != nil {
		return err
	}
	if e.hasObject {
		s.objects = make([]object.Object, s.batch.Len())
	}
	// An error ends the query, so it belongs to the first row that has not come.
	for from := 0; ; {
		next, err := e.readFrom(ctx, s, from)
		if err == nil || !strings.HasPrefix(err.Error(), plainErrorPrefix) {
			return err
		}
		ahead := slices.Index(s.leftOut[next:], false)
		if ahead < 0 {
			return err
		}
		failed := next + ahead
		s.skip(failed, BadRow, sqlMessage(err))
		from = failed + 1
	}
}

var errNoObject = errors.New("--object must give an object, from a function such as dist_point or dist_ellipse")

// readFrom runs the query from a row on, and returns the row after the last that came.
func (e *expressions) readFrom(ctx context.Context, s *samples, from int) (next int, err error) {
	rows, err := e.conn.QueryContext(ctx, e.query, from)
	if err != nil {
		return from, err
	}
	defer rows.Close()
	for next = from; rows.Next(); next++ {
		var result any
		if err := rows.Scan(&next, &result); err != nil {
			return next, err
		}
		switch {
		case result == nil:
			s.skip(next, Filtered, "")
		case result == "":
			s.skip(next, MissingObject, "")
		case e.hasObject:
			if err := s.objects[next].Scan(result); err != nil {
				return next, errNoObject
			}
		}
	}
	return next, rows.Err()
}
