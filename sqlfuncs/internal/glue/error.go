package glue

import (
	"errors"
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
	case codeCorrupt, codeNotADB:
		return kind == ErrUnreadable
	case codeBusy, codeLocked, codeInterrupt, codeNoMemory:
		return kind == ErrTransient
	}
	return false
}

func (c *Conn) check(code int32) error {
	switch code {
	case codeOK:
		return nil
	case codeNoMemory: // which may be ours, and so unknown to the connection
		return sqliteError{code, errNoMemory.Error()}
	}
	return sqliteError{code, goString(c.errmsg())}
}
