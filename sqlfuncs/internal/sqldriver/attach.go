package sqldriver

import (
	"context"
	"database/sql/driver"
	"errors"
	"regexp"
	"strings"

	"example.com/nearish/sqlfuncs/internal/glue"
)

// The indexes of an attached database must be inspected before the next statement. The
// modernc driver runs a whole script in one call, so scripts are cut after each ATTACH.

const filler = `(?:[\s;\x{feff}]|--[^\n]*(?:\n|$)|/\*(?:[^*]|\*+[^*/])*(?:\*+/|\**$))*`

var (
	attachStatement = regexp.MustCompile(`(?i)^` + filler + `attach\b`)
	noStatement     = regexp.MustCompile(`^` + filler + `$`)
)

// cutAfterAttach cuts a script after its first ATTACH. rest is empty unless it has a statement.
func (c *conn) cutAfterAttach(script string) (head, rest string, found bool) {
	if !mentionsAttach(script) {
		return script, "", false
	}
	for end := 0; end < len(script); {
		start := end
		end += c.direct.StatementLength(script[start:])
		if !attachStatement.MatchString(script[start:end]) {
			continue
		}
		if noStatement.MatchString(script[end:]) {
			return script, "", true
		}
		return script[:end], script[end:], true
	}
	return script, "", false
}

// mentionsAttach spares nearly every script from being cut into statements.
func mentionsAttach(script string) bool {
	const word = "attach"
	const lowerCase = 0x20
	for i := range len(script) - len(word) + 1 {
		if script[i]|lowerCase == word[0] && strings.EqualFold(script[i:i+len(word)], word) {
			return true
		}
	}
	return false
}

// inspectingAttached gives run the pieces of a script, and returns the result of the last.
func inspectingAttached[T any](ctx context.Context, c *conn, script string, run func(string) (T, error)) (T, error) {
	if err := c.catchUp(ctx); err != nil {
		return *new(T), err
	}
	for {
		head, rest, found := c.cutAfterAttach(script)
		result, err := run(head)
		if !found || err != nil {
			return result, err
		}
		err = c.inspectAttached(ctx)
		if err == nil && rest == "" {
			return result, nil
		}
		if unwanted, ok := any(result).(driver.Rows); ok {
			err = errors.Join(err, unwanted.Close())
		}
		if err != nil {
			return *new(T), err
		}
		script = rest
	}
}

// inspectAttached deals with the database that was attached last, or else detaches it.
func (c *conn) inspectAttached(ctx context.Context) error {
	schemas := c.direct.Schemas()
	schema := schemas[len(schemas)-1]
	stale, err := c.repair(ctx, schema)
	if err != nil {
		return errors.Join(err, c.direct.Exec("DETACH "+glue.Quote(schema)))
	}
	c.direct.Shun(schema, stale)
	return nil
}

// An attachingStmt is a prepared script with an ATTACH, which runs as if it were not prepared.
type attachingStmt struct {
	innerStmt
	conn   *conn
	script string
}

func (s *attachingStmt) ExecContext(ctx context.Context, args []driver.NamedValue) (driver.Result, error) {
	return s.conn.ExecContext(ctx, s.script, args)
}

func (s *attachingStmt) QueryContext(ctx context.Context, args []driver.NamedValue) (driver.Rows, error) {
	return s.conn.QueryContext(ctx, s.script, args)
}
