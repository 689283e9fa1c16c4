package loader

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"

	"example.com/nearish/core/object"
)

// A stage is a temporary table on one connection, in which expressions see a batch at a time.
type stage struct {
	*expressions
	conn   *sqlx.Conn
	insert *bulk
}

func (st *stage) create(ctx context.Context) error {
	create := fmt.Sprintf("CREATE TABLE %s (%s)", stagingTable, definitions(st.columns))
	if _, err := st.conn.ExecContext(ctx, create); err != nil {
		return err
	}
	_, err := st.conn.ExecContext(ctx, st.query, 0)
	return err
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
