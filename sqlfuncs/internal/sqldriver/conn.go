package sqldriver

import (
	"context"
	"database/sql/driver"
	"errors"

	"modernc.org/sqlite"

	"example.com/nearish/sqlfuncs/internal/functions"
	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/source"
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

type conn struct {
	innerConn
	direct  *glue.Conn
	sources *source.Provider
}

// open returns a connection that has the dist_ functions.
func open(s settings) (driver.Conn, error) {
	glue.Prepare()
	// A driver of our own has none of the functions that the program gave "sqlite".
	opened, err := new(sqlite.Driver).Open(s.innerName)
	if err != nil {
		return nil, err
	}
	inner, ok := opened.(innerConn)
	if !ok {
		_ = opened.Close()
		return nil, errUnsupportedDriver
	}
	direct, err := glue.Attach(func(sql string) error {
		_, err := inner.ExecContext(context.Background(), sql, nil)
		return err
	})
	if err != nil {
		_ = inner.Close()
		return nil, err
	}
	sources := source.NewProvider(direct, direct.LogChanges(), s.indexMemory)
	c := &conn{innerConn: inner, direct: direct, sources: sources}
	if err := functions.Register(direct, sources); err != nil {
		_ = c.Close()
		return nil, err
	}
	return c, nil
}

// KeptSources names the sources whose indexes the connection has in memory.
func (c *conn) KeptSources() []string { return c.sources.Kept() }

func (c *conn) Close() error {
	c.sources.Close()
	c.direct.Detach()
	return c.innerConn.Close()
}

// enter and leave bracket every call that runs SQL.
func (c *conn) enter(ctx context.Context) {
	c.direct.Context = ctx
	c.sources.Settle()
}

// leave reports a cancellation as such, and not as the interruption that SQLite saw.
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
	return &stmt{innerStmt: inner, conn: c}, nil
}
