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
	tls, position, code := s.conn.tls, int32(i+1), int32(0)
	switch cell.Type {
	case Integer:
		code = sqlite3.Xsqlite3_bind_int64(tls, s.handle, position, cell.Int)
	case Real:
		code = sqlite3.Xsqlite3_bind_double(tls, s.handle, position, cell.Real)
	case Text, Blob:
		address, size := cString(tls, cell.Bytes), uint64(len(cell.Bytes))
		if address == 0 {
			return errNoMemory
		}
		if cell.Type == Text {
			code = sqlite3.Xsqlite3_bind_text64(tls, s.handle, position, address, size, callback(sqlite3.Xsqlite3_free), sqlite3.SQLITE_UTF8)
		} else {
			code = sqlite3.Xsqlite3_bind_blob64(tls, s.handle, position, address, size, callback(sqlite3.Xsqlite3_free))
		}
	default:
		code = sqlite3.Xsqlite3_bind_null(tls, s.handle, position)
	}
	return s.conn.check(code)
}

// Step moves to the next row and reports whether there is one.
func (s *Stmt) Step() (bool, error) {
	if s.handle == 0 {
		return false, nil
	}
	switch code := sqlite3.Xsqlite3_step(s.conn.tls, s.handle); code {
	case sqlite3.SQLITE_ROW, sqlite3.SQLITE_DONE:
		return code == sqlite3.SQLITE_ROW, nil
	default:
		return false, s.conn.check(code)
	}
}

// Each calls visit at every row that is left.
func (s *Stmt) Each(visit func() error) error {
	for {
		more, err := s.Step()
		if more {
			err = visit()
		}
		if !more || err != nil {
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

// Close releases the statement.
func (s *Stmt) Close() { sqlite3.Xsqlite3_finalize(s.conn.tls, s.handle) }
