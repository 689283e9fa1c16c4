package sqlfuncs

import (
	"context"
	"database/sql/driver"
	"errors"

	"example.com/nearish/sqlfuncs/internal/glue"
)

// The types here wrap the modernc driver's, to tell the dist_ functions which
// context they run under and to watch it beyond the first row.

var errUnsupportedDriver = errors.New("this version of modernc.org/sqlite is not supported")

type innerConn interface {
	driver.Conn
	driver.ConnBeginTx
	driver.ConnPrepareContext
	driver.ExecerContext
	driver.QueryerContext
	driver.Pinger
	driver.SessionResetter
	driver.Validator
}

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

type conn struct {
	innerConn
	direct  *glue.Conn
	cache   cache
	reading []string // the sources being read, innermost last
}

func (c *conn) Close() error {
	c.cache.clear()
	c.direct.Detach()
	return c.innerConn.Close()
}

// enter and leave bracket every call that runs SQL.
func (c *conn) enter(ctx context.Context) {
	c.direct.Context = ctx
	c.cache.settle()
}

func (c *conn) leave(err error) error {
	ctx := c.direct.Context
	c.direct.Context = context.Background()
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

func (c *conn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	c.enter(ctx)
	result, err := c.innerConn.ExecContext(ctx, query, args)
	return result, c.leave(err)
}

func (c *conn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	c.enter(ctx)
	return c.wrapRows(c.innerConn.QueryContext(ctx, query, args))
}

func (c *conn) PrepareContext(ctx context.Context, query string) (driver.Stmt, error) {
	prepared, err := c.innerConn.PrepareContext(ctx, query)
	if err != nil {
		return nil, err
	}
	inner, ok := prepared.(innerStmt)
	if !ok {
		return nil, errors.Join(errUnsupportedDriver, prepared.Close())
	}
	return &stmt{inner, c}, nil
}

type stmt struct {
	innerStmt
	conn *conn
}

func (s *stmt) ExecContext(ctx context.Context, args []driver.NamedValue) (driver.Result, error) {
	s.conn.enter(ctx)
	result, err := s.innerStmt.ExecContext(ctx, args)
	return result, s.conn.leave(err)
}

func (s *stmt) QueryContext(ctx context.Context, args []driver.NamedValue) (driver.Rows, error) {
	s.conn.enter(ctx)
	return s.conn.wrapRows(s.innerStmt.QueryContext(ctx, args))
}

func (c *conn) wrapRows(started driver.Rows, err error) (driver.Rows, error) {
	ctx := c.direct.Context
	if err := c.leave(err); err != nil {
		return nil, err
	}
	inner, ok := started.(innerRows)
	if !ok {
		return nil, errors.Join(errUnsupportedDriver, started.Close())
	}
	return &rows{inner, c, ctx, ctx.Done() != nil}, nil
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
