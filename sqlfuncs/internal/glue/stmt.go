package glue

import (
	"errors"
	"strings"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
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
	defer sqlite3.Xsqlite3_free(c.tls, text)
	out := c.tls.Alloc(8)
	defer c.tls.Free(8)
	if err := c.check(sqlite3.Xsqlite3_prepare_v2(c.tls, c.db, text, -1, out, 0)); err != nil {
		return nil, err
	}
	return &Stmt{c, *at[uintptr](out)}, nil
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

// StatementLength is the length of the first statement in a script, with its semicolon.
func (c *Conn) StatementLength(script string) int {
	for i := range len(script) {
		if script[i] == ';' && c.isComplete(script[:i+1]) {
			return i + 1
		}
	}
	return len(script)
}

func (c *Conn) isComplete(sql string) bool {
	text := cString(c.tls, sql)
	defer sqlite3.Xsqlite3_free(c.tls, text)
	return text != 0 && sqlite3.Xsqlite3_complete(c.tls, text) != 0
}

// Params returns the names of the parameters, with their sign. A bare ? has none.
func (s *Stmt) Params() []string {
	names := make([]string, sqlite3.Xsqlite3_bind_parameter_count(s.conn.tls, s.handle))
	for i := range names {
		names[i] = libc.GoString(sqlite3.Xsqlite3_bind_parameter_name(s.conn.tls, s.handle, int32(i+1)))
	}
	return names
}

// Bind sets parameter i, counting from 0.
func (s *Stmt) Bind(i int, cell *Cell) error {
	tls := s.conn.tls
	position := int32(i + 1)
	var code int32
	switch cell.Type {
	case Integer:
		code = sqlite3.Xsqlite3_bind_int64(tls, s.handle, position, cell.Int)
	case Real:
		code = sqlite3.Xsqlite3_bind_double(tls, s.handle, position, cell.Real)
	case Text, Blob:
		address := cString(tls, cell.Bytes)
		if address == 0 {
			return errNoMemory
		}
		size := uint64(len(cell.Bytes))
		free := callback(sqlite3.Xsqlite3_free)
		if cell.Type == Text {
			code = sqlite3.Xsqlite3_bind_text64(tls, s.handle, position, address, size, free, sqlite3.SQLITE_UTF8)
		} else {
			code = sqlite3.Xsqlite3_bind_blob64(tls, s.handle, position, address, size, free)
		}
	default:
		code = sqlite3.Xsqlite3_bind_null(tls, s.handle, position)
	}
	return s.conn.check(code)
}

// BindInt sets parameter i to an integer.
func (s *Stmt) BindInt(i int, n int64) {
	sqlite3.Xsqlite3_bind_int64(s.conn.tls, s.handle, int32(i+1), n)
}

// Reset ends a run of the statement, so that it can be bound and run again.
func (s *Stmt) Reset() { sqlite3.Xsqlite3_reset(s.conn.tls, s.handle) }

// Step moves to the next row and reports whether there is one.
func (s *Stmt) Step() (bool, error) {
	if s.handle == 0 {
		return false, nil
	}
	code := sqlite3.Xsqlite3_step(s.conn.tls, s.handle)
	if code == sqlite3.SQLITE_ROW || code == sqlite3.SQLITE_DONE {
		return code == sqlite3.SQLITE_ROW, nil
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

// Columns returns the names of the result's columns.
func (s *Stmt) Columns() []string {
	names := make([]string, sqlite3.Xsqlite3_column_count(s.conn.tls, s.handle))
	for i := range names {
		names[i] = libc.GoString(sqlite3.Xsqlite3_column_name(s.conn.tls, s.handle, int32(i)))
	}
	return names
}

// Column returns a value of the current row, which lasts until the next Step.
func (s *Stmt) Column(i int) Value {
	return valueAt(s.conn.tls, sqlite3.Xsqlite3_column_value(s.conn.tls, s.handle, int32(i)))
}

// Expired reports whether something has happened since the statement was prepared
// that may change its meaning, such as DETACH or the rollback of a change of schema.
func (s *Stmt) Expired() bool { return sqlite3.Xsqlite3_expired(s.conn.tls, s.handle) != 0 }

// Close releases the statement.
func (s *Stmt) Close() { sqlite3.Xsqlite3_finalize(s.conn.tls, s.handle) }
