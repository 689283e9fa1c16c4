//go:build !extension

package glue

import (
	"context"
	"errors"
	"reflect"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// ErrUnsupportedDriver is for a modernc driver that lacks something which this one has.
var ErrUnsupportedDriver = errors.New("this version of modernc.org/sqlite is not supported")

// Attach returns direct access to a connection that the modernc driver has just opened.
func Attach(owner any) (*Conn, error) {
	db := addressOf(owner)
	if db == 0 {
		return nil, ErrUnsupportedDriver
	}
	c := &Conn{connection: connection{Context: context.Background(), tls: libc.NewTLS(), db: db}}
	c.handle = conns.add(c)
	if err := c.countClockReads(); err != nil {
		c.Detach()
		return nil, err
	}
	return c, nil
}

// addressOf reads a private field, or returns 0. The only public way to the
// address is an automatic extension, which would touch every connection in the process.
func addressOf(owner any) uintptr {
	conn := reflect.Indirect(reflect.ValueOf(owner))
	if conn.Kind() != reflect.Struct {
		return 0
	}
	db := conn.FieldByName("db")
	if db.Kind() != reflect.Uintptr {
		return 0
	}
	return uintptr(db.Uint())
}

// Detach must be called before the owner closes the connection.
func (c *Conn) Detach() {
	c.Unwatch()
	sqlite3.Xsqlite3_busy_timeout(c.tls, c.db, c.state().FbusyTimeout)
	sqlite3.Xsqlite3_set_authorizer(c.tls, c.db, 0, 0)
	sqlite3.Xsqlite3_preupdate_hook(c.tls, c.db, 0, 0)
	clockReaders.Delete(c.tls)
	conns.remove(c.handle)
	c.tls.Close()
}
