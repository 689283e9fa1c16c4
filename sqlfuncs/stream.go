package sqlfuncs

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"

	"example.com/nearish/sqlfuncs/internal/glue"
)

// A Cell is an SQL value. Its Type says which field holds it.
type Cell = glue.Cell

// The types of Cell.
const (
	Null    = glue.Null
	Integer = glue.Integer
	Real    = glue.Real
	Text    = glue.Text
	Blob    = glue.Blob
)

// A Sink receives a statement's result.
type Sink interface {
	// Header is called first, unless the statement has no columns.
	Header(columns []string) error
	// Row must not keep the cells or their bytes.
	Row(cells []Cell) error
}

// Stream runs one statement and passes its rows to sink exactly as SQLite holds
// them, without database/sql's conversions and allocations. params holds the
// values of named parameters, by name without its sign.
func Stream(ctx context.Context, on *sql.Conn, statement string, params map[string]Cell, sink Sink) error {
	return on.Raw(func(raw any) error {
		c, ok := raw.(*conn)
		if !ok {
			return errors.New("the connection is not of the nearish driver")
		}
		c.enter(ctx)
		c.direct.Watch()
		return c.leave(c.stream(statement, params, sink))
	})
}

func (c *conn) stream(statement string, params map[string]Cell, sink Sink) error {
	stmt, err := c.direct.Query(statement)
	if err != nil {
		return err
	}
	defer stmt.Close()
	for i, name := range stmt.Params() {
		value, ok := params[name[min(1, len(name)):]]
		if !ok {
			return fmt.Errorf("parameter %s has no value", cmp.Or(name, "?"))
		}
		if err := stmt.Bind(i, &value); err != nil {
			return err
		}
	}
	// The header waits for the first step, so that a statement which fails prints nothing.
	more, err := stmt.Step()
	columns := stmt.Columns()
	if err != nil || len(columns) == 0 && !more {
		return err
	}
	if err := sink.Header(columns); err != nil || !more {
		return err
	}
	cells := make([]Cell, len(columns))
	row := func() error {
		for i := range cells {
			stmt.Column(i).Read(&cells[i])
		}
		return sink.Row(cells)
	}
	if err = row(); err == nil {
		err = stmt.Each(row)
	}
	return err
}
