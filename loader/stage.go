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
	"example.com/nearish/loader/internal/value"
)

// A stage is a temporary table on one connection, in which expressions see a batch at a time.
type stage struct {
	*expressions
	conn   *sqlx.Conn
	insert *bulk
	// problem is the first that a collation has met, which cannot fail.
	problem error
}

func (st *stage) create(ctx context.Context) error {
	columns := slices.Clone(st.columns)
	for i, c := range columns {
		if c.kind != value.Times {
			continue
		}
		collation := fmt.Sprint("nearish_time_", i)
		columns[i].declaration = "TEXT COLLATE " + collation
		if err := st.compareAsTimes(collation, st.table.Format(i)); err != nil {
			return err
		}
	}
	create := fmt.Sprintf("CREATE TABLE %s (%s)", stagingTable, definitions(columns))
	if _, err := st.conn.ExecContext(ctx, create); err != nil {
		return err
	}
	_, err := st.conn.ExecContext(ctx, st.query, 0)
	return err
}

// compareAsTimes adds a collation for a column of times, so that it does not matter how a literal is spelt.
func (st *stage) compareAsTimes(name string, format *value.Format) error {
	type collator interface {
		AddCollation(name string, compare func(a, b []byte) int) error
	}
	return st.conn.Raw(func(raw any) error {
		conn, ok := raw.(collator)
		if !ok {
			return errors.New("they need a connection of the nearish driver")
		}
		return conn.AddCollation(name, func(a, b []byte) int {
			order, err := format.CompareTimes(a, b)
			st.problem = cmp.Or(st.problem, err)
			return order
		})
	})
}

func (st *stage) drop() {
	st.insert.close()
	_, _ = st.conn.ExecContext(context.Background(), "DROP TABLE IF EXISTS "+stagingTable)
}

// evaluate is that of expressions. values are the rows of the staging table.
func (st *stage) evaluate(ctx context.Context, s *samples, values []any) error {
	if _, err := st.conn.ExecContext(ctx, "DELETE FROM "+stagingTable); err != nil {
		return err
	}
	if err := st.insert.run(values); err != nil {
		return err
	}
	if st.hasObject {
		s.objects = make([][]byte, s.batch.Len())
	}
	// An error ends the query, so it belongs to the first row that has not come.
	for from := 0; ; {
		next, err := st.readFrom(ctx, s, from)
		if st.problem != nil {
			return explainSQL(st.problem, nil)
		}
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
func (st *stage) readFrom(ctx context.Context, s *samples, from int) (next int, err error) {
	rows, err := st.conn.QueryContext(ctx, st.query, from)
	if err != nil {
		return from, err
	}
	defer rows.Close()
	var row int64
	var result any
	for next = from; rows.Next(); next++ {
		if err := rows.Scan(&row, &result); err != nil {
			return next, err
		}
		next = int(row)
		encoded, _ := result.([]byte)
		switch {
		case result == nil:
			s.skip(next, Filtered, "")
		case result == "":
			s.skip(next, MissingObject, "")
		case !st.hasObject:
		case !object.IsEncoded(encoded):
			return next, errNoObject
		default:
			s.objects[next] = encoded
		}
	}
	return next, rows.Err()
}
