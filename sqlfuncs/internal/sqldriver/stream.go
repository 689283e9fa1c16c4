package sqldriver

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"

	"example.com/nearish/sqlfuncs/internal/glue"
)

// A Sink receives a statement's result.
type Sink interface {
	Header(columns []string) error
	Row(cells []glue.Cell) error
}

// Stream runs one statement through the glue, past database/sql's conversions.
func Stream(ctx context.Context, on *sql.Conn, statement string, params map[string]glue.Cell, sink Sink) error {
	// A short statement would end before its context was next looked at.
	if err := ctx.Err(); err != nil {
		return err
	}
	return on.Raw(func(raw any) error {
		c, ok := raw.(*conn)
		if !ok {
			return errors.New("the connection is not of the nearish driver")
		}
		if err := c.catchUp(ctx); err != nil {
			return err
		}
		c.enter(ctx)
		c.direct.Watch()
		err := c.leave(c.stream(statement, params, sink))
		if err != nil || !attachStatement.MatchString(statement) {
			return err
		}
		return c.inspectAttached(ctx)
	})
}

func (c *conn) stream(statement string, params map[string]glue.Cell, sink Sink) error {
	stmt, err := c.direct.Query(statement)
	if err != nil {
		return err
	}
	defer stmt.Close()
	if err := bind(stmt, params); err != nil {
		return err
	}
	// The header waits for the first step, so that a statement which fails prints nothing.
	more, err := stmt.Step()
	if err != nil {
		return err
	}
	columns := stmt.Columns()
	if len(columns) == 0 && !more {
		return nil
	}
	if err := sink.Header(columns); err != nil {
		return err
	}
	cells := make([]glue.Cell, len(columns))
	for more {
		for i := range cells {
			stmt.Column(i).Read(&cells[i])
		}
		if err := sink.Row(cells); err != nil {
			return err
		}
		more, err = stmt.Step()
	}
	return err
}

func bind(stmt *glue.Stmt, params map[string]glue.Cell) error {
	for i, name := range stmt.Params() {
		withoutSign := name[min(1, len(name)):]
		value, ok := params[withoutSign]
		if !ok {
			return fmt.Errorf("parameter %s has no value", cmp.Or(name, "?"))
		}
		if err := stmt.Bind(i, &value); err != nil {
			return err
		}
	}
	return nil
}
