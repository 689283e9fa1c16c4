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
	direct     *glue.Conn
	sources    *source.Provider
	inspection *inspection // nil until the connection has joined it
}

// open returns a connection that has the dist_ functions, and reads no stale index.
func open(ctx context.Context, s settings, pool *inspection) (driver.Conn, error) {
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
	if err := pool.join(ctx, c); err != nil {
		_ = c.Close()
		return nil, err
	}
	return c, nil
}

// KeptSources names the sources whose indexes the connection has in memory.
func (c *conn) KeptSources() []string { return c.sources.Kept() }

func (c *conn) Close() error {
	if c.inspection != nil {
		c.inspection.leave()
	}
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
	return inspectingAttached(ctx, c, query, func(piece string) (driver.Result, error) {
		c.enter(ctx)
		result, err := c.innerConn.ExecContext(ctx, piece, args)
		return result, c.leave(err)
	})
}

func (c *conn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	return inspectingAttached(ctx, c, query, func(piece string) (driver.Rows, error) {
		c.enter(ctx)
		return c.wrapRows(c.innerConn.QueryContext(ctx, piece, args))
	})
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
	if _, _, attaches := c.cutAfterAttach(query); attaches {
		return &attachingStmt{innerStmt: inner, conn: c, script: query}, nil
	}
	return &stmt{innerStmt: inner, conn: c}, nil
}
