package glue

import (
	"errors"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// Kinds of SQLite's errors, for errors.Is.
var (
	// ErrUnreadable is a file that is damaged, or no database.
	ErrUnreadable = errors.New("unreadable database")
	// ErrTransient is a failure that may not come again, such as a lock that was held for too long.
	ErrTransient = errors.New("transient failure")
)

type sqliteError struct {
	code    int32
	message string
}

func (e sqliteError) Error() string { return e.message }

func (e sqliteError) Is(kind error) bool {
	const primary = 0xff
	switch e.code & primary {
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		return kind == ErrUnreadable
	case sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_INTERRUPT, sqlite3.SQLITE_NOMEM:
		return kind == ErrTransient
	}
	return false
}

func (c *Conn) check(code int32) error {
	if code == sqlite3.SQLITE_OK {
		return nil
	}
	return sqliteError{code, libc.GoString(sqlite3.Xsqlite3_errmsg(c.tls, c.db))}
}
