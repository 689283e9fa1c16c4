package sqldriver

import (
	"context"
	"database/sql/driver"
	"errors"

	"example.com/nearish/sqlfuncs/internal/glue"
)

type innerStmt interface {
	driver.Stmt
	driver.StmtExecContext
	driver.StmtQueryContext
}

type innerRows interface {
	driver.RowsColumnTypeDatabaseTypeName
	driver.RowsColumnTypeLength
	driver.RowsColumnTypeNullable
	driver.RowsColumnTypePrecisionScale
	driver.RowsColumnTypeScanType
}

type stmt struct {
	innerStmt
	conn *conn
}

func (s *stmt) ExecContext(ctx context.Context, args []driver.NamedValue) (driver.Result, error) {
	if err := s.conn.catchUp(ctx); err != nil {
		return nil, err
	}
	s.conn.enter(ctx)
	result, err := s.innerStmt.ExecContext(ctx, args)
	return result, s.conn.leave(err)
}

func (s *stmt) QueryContext(ctx context.Context, args []driver.NamedValue) (driver.Rows, error) {
	if err := s.conn.catchUp(ctx); err != nil {
		return nil, err
	}
	s.conn.enter(ctx)
	return s.conn.wrapRows(s.innerStmt.QueryContext(ctx, args))
}

func (c *conn) wrapRows(started driver.Rows, err error) (driver.Rows, error) {
	ctx := c.direct.Context
	err = c.leave(err)
	if err != nil {
		return nil, err
	}
	inner, ok := started.(innerRows)
	if !ok {
		return nil, errors.Join(glue.ErrUnsupportedDriver, started.Close())
	}
	return &rows{innerRows: inner, conn: c, ctx: ctx, cancellable: ctx.Done() != nil}, nil
}

type rows struct {
	innerRows
	conn        *conn
	ctx         context.Context
	cancellable bool
}

func (r *rows) Next(dest []driver.Value) error {
	r.conn.enter(r.ctx)
	if r.cancellable {
		r.conn.direct.Watch()
	}
	return r.conn.leave(r.innerRows.Next(dest))
}
