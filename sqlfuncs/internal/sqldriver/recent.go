package sqldriver

import (
	"context"
	"database/sql/driver"
	"strings"
)

// A service runs a few statements again and again with other arguments, mostly without preparing them.
// Compiling one costs as much as a search by an index. So a connection keeps the latest, while they are idle.
type recentStatements map[string]innerStmt

const mostRecent, longestRecent = 32, 4096

// mayKeep reports whether a statement that was kept would do just what a new one does.
func (c *conn) mayKeep(query string, args []driver.NamedValue) bool {
	if len(args) == 0 || len(query) > longestRecent || mentionsAttach(query) {
		return false
	}
	// SQLite compiles a statement again when its tables change. It does not for an EXPLAIN, for an authorizer
	// that changes its mind, or for a new table that hides one in an attached database.
	start := strings.TrimSpace(query)
	return strings.IndexAny(start, "SIUDRWsiudrw") == 0 && !c.direct.HasAuthorizer() && !c.direct.HasAttached()
}

// take returns a statement that nothing else is using.
func (c *conn) take(ctx context.Context, query string) (innerStmt, error) {
	if kept := c.recent[query]; kept != nil {
		delete(c.recent, query)
		return kept, nil
	}
	return c.prepare(ctx, query)
}

// giveBack keeps a statement that has finished, in place of any one other if there is no room.
func (r recentStatements) giveBack(query string, s innerStmt) {
	for other, kept := range r {
		if len(r) >= mostRecent || other == query {
			_ = kept.Close() // it is not running
			delete(r, other)
		}
	}
	r[query] = s
}

func (r recentStatements) close() {
	for _, kept := range r {
		_ = kept.Close()
	}
	clear(r)
}

func (c *conn) execRecent(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	s, err := c.take(ctx, query)
	if err != nil {
		return nil, err
	}
	defer c.recent.giveBack(query, s)
	return (&stmt{innerStmt: s, conn: c}).ExecContext(ctx, args)
}

func (c *conn) queryRecent(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	s, err := c.take(ctx, query)
	if err != nil {
		return nil, err
	}
	started, err := (&stmt{innerStmt: s, conn: c}).QueryContext(ctx, args)
	if err != nil {
		c.recent.giveBack(query, s)
		return nil, err
	}
	return &recentRows{started.(*rows), query, s}, nil
}

// recentRows give their statement back when they are closed.
type recentRows struct {
	*rows
	query string
	stmt  innerStmt
}

func (r *recentRows) Close() error {
	defer r.conn.recent.giveBack(r.query, r.stmt)
	return r.rows.Close()
}
