package sqldriver

import (
	"context"
	"database/sql/driver"
	"errors"

	"example.com/nearish/sqlfuncs/internal/functions"
	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/source"
)

// The types here wrap the modernc driver's, to tell the dist_ functions which
// context they run under and to watch it beyond the first row.

type innerConn interface {
	driver.Conn
	driver.ConnBeginTx
	driver.ConnPrepareContext
	driver.ExecerContext
	driver.QueryerContext
	driver.Pinger
	driver.SessionResetter
	driver.Validator
	rawConn
}

type conn struct {
	innerConn
	direct     *glue.Conn
	sources    *source.Provider
	budget     *source.Budget
	inspection *inspection // nil until the connection has joined it

	recent       recentStatements
	changes      *glue.ChangeLog
	sharesMemory bool
	replaced     bool // the main database, since the last statement
}

// openBare returns a connection of the modernc driver, and direct access to it.
func openBare(name string) (innerConn, *glue.Conn, error) {
	opened, err := openInner(name)
	if err != nil {
		return nil, nil, err
	}
	inner, ok := opened.(innerConn)
	if !ok {
		return nil, nil, errors.Join(glue.ErrUnsupportedDriver, opened.Close())
	}
	direct, err := glue.Attach(inner)
	if err != nil {
		return nil, nil, errors.Join(err, inner.Close())
	}
	return inner, direct, nil
}

// open returns a connection that has the dist_ functions, and reads no stale index.
func open(ctx context.Context, s settings, pool *inspection, budget *source.Budget) (driver.Conn, error) {
	inner, direct, err := openBare(s.innerName)
	if err != nil {
		return nil, err
	}
	changes := direct.LogChanges()
	sources := source.NewProvider(direct, changes, budget)
	c := &conn{
		innerConn: inner, direct: direct, sources: sources, budget: budget, changes: changes, sharesMemory: s.inMemory,
		recent: recentStatements{},
	}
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

// IndexMemory is how many bytes the indexes of the connection's pool take.
func (c *conn) IndexMemory() int64 { return c.budget.Used() }

// AddCollation gives this connection alone an order of texts. The loader compares times by one.
func (c *conn) AddCollation(name string, compare func(a, b []byte) int) error {
	return c.direct.AddCollation(name, compare)
}

// SyncAhead is that of glue.Conn. The loader calls it while its other goroutines are at work.
func (c *conn) SyncAhead() error { return c.direct.SyncAhead() }

func (c *conn) Close() error {
	if c.inspection != nil {
		c.inspection.leave()
	}
	c.recent.close()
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
	if c.mayKeep(query, args) {
		return c.execRecent(ctx, query, args)
	}
	return inspectingAttached(ctx, c, query, func(piece string) (driver.Result, error) {
		c.enter(ctx)
		result, err := c.innerConn.ExecContext(ctx, piece, args)
		return result, c.leave(err)
	})
}

func (c *conn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	if c.mayKeep(query, args) {
		return c.queryRecent(ctx, query, args)
	}
	return inspectingAttached(ctx, c, query, func(piece string) (driver.Rows, error) {
		c.enter(ctx)
		return c.wrapRows(c.innerConn.QueryContext(ctx, piece, args))
	})
}

func (c *conn) prepare(ctx context.Context, query string) (innerStmt, error) {
	if err := c.catchUp(ctx); err != nil {
		return nil, err
	}
	prepared, err := c.innerConn.PrepareContext(ctx, query)
	if err != nil {
		return nil, err
	}
	inner, ok := prepared.(innerStmt)
	if !ok {
		return nil, errors.Join(glue.ErrUnsupportedDriver, prepared.Close())
	}
	return inner, nil
}

func (c *conn) PrepareContext(ctx context.Context, query string) (driver.Stmt, error) {
	inner, err := c.prepare(ctx, query)
	if err != nil {
		return nil, err
	}
	if _, _, attaches := c.cutAfterAttach(query); attaches {
		return &attachingStmt{innerStmt: inner, conn: c, script: query}, nil
	}
	return &stmt{innerStmt: inner, conn: c}, nil
}
