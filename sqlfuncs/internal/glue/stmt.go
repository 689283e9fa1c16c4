package glue

import (
	"errors"
	"strings"
)

// A Stmt is a statement on a Conn. Within a callback it sees what the calling
// statement sees.
type Stmt struct {
	conn   *Conn
	handle uintptr // 0 for text without a statement
}

// Query prepares the first statement in sql.
func (c *Conn) Query(sql string) (*Stmt, error) {
	if strings.IndexByte(sql, 0) >= 0 {
		return nil, errors.New("the SQL holds a NUL character")
	}
	text := cString(c.tls, sql)
	if text == 0 {
		return nil, errNoMemory
	}
	defer free(c.tls, text)
	handle, code := c.prepare(text)
	if err := c.check(code); err != nil {
		return nil, err
	}
	return &Stmt{c, handle}, nil
}

// EachRow runs the first statement in sql, and calls visit at every row.
func (c *Conn) EachRow(sql string, visit func(row *Stmt)) error {
	stmt, err := c.Query(sql)
	if err != nil {
		return err
	}
	defer stmt.Close()
	return stmt.Each(func() error {
		visit(stmt)
		return nil
	})
}

// Exec runs the first statement in sql.
func (c *Conn) Exec(sql string) error { return c.EachRow(sql, func(*Stmt) {}) }

// Quote makes a name fit to stand in SQL.
func Quote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// Bind sets parameter i, counting from 0.
func (s *Stmt) Bind(i int, cell *Cell) error {
	return s.conn.check(bind(s.conn.tls, s.handle, int32(i+1), cell))
}

// BindInt sets parameter i to an integer.
func (s *Stmt) BindInt(i int, n int64) {
	bind(s.conn.tls, s.handle, int32(i+1), &Cell{Type: Integer, Int: n})
}

// Reset ends a run of the statement, so that it can be bound and run again.
func (s *Stmt) Reset() { reset(s.conn.tls, s.handle) }

// Step moves to the next row and reports whether there is one.
func (s *Stmt) Step() (bool, error) {
	if s.handle == 0 {
		return false, nil
	}
	code := step(s.conn.tls, s.handle)
	if code == codeRow || code == codeDone {
		return code == codeRow, nil
	}
	return false, s.conn.check(code)
}

// Each calls visit at every row that is left.
func (s *Stmt) Each(visit func() error) error {
	for {
		more, err := s.Step()
		if !more {
			return err
		}
		if err := visit(); err != nil {
			return err
		}
	}
}

// Column returns a value of the current row, which lasts until the next Step.
func (s *Stmt) Column(i int) Value {
	return valueAt(s.conn.tls, columnValue(s.conn.tls, s.handle, i))
}

// Close releases the statement.
func (s *Stmt) Close() { finalize(s.conn.tls, s.handle) }
