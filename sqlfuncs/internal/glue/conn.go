package glue

import (
	"context"
	"crypto/rand"
	"database/sql/driver"
	"errors"
	"fmt"
	"sync"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// A Conn is direct access to a connection that the modernc driver owns.
type Conn struct {
	// Context is that of the statement being run.
	Context context.Context

	tls        *libc.TLS
	db, handle uintptr
	changes    changes
}

var conns handles[Conn]

// The driver does not reveal its connections' addresses. So every new connection
// in the process gets this one function, by which Attach asks for the address.
const addressFunction = "nearish_connection"

// Prepare must be called before opening a connection that Attach will be given.
var Prepare = sync.OnceFunc(func() {
	tls := libc.NewTLS()
	defer tls.Close()
	sqlite3.Xsqlite3_auto_extension(tls, callback(installAddressFunction))
})

func installAddressFunction(tls *libc.TLS, db, _, _ uintptr) int32 {
	return defineAddressFunction(tls, db, callback(returnAddress))
}

func defineAddressFunction(tls *libc.TLS, db, function uintptr) int32 {
	name := cString(tls, addressFunction)
	defer sqlite3.Xsqlite3_free(tls, name)
	return sqlite3.Xsqlite3_create_function(tls, db, name, 1, sqlite3.SQLITE_UTF8|sqlite3.SQLITE_DIRECTONLY, 0, function, 0, 0)
}

var attaching sync.Map // from a token to its *Conn

// returnAddress passes the address to Attach and never to SQL.
func returnAddress(tls *libc.TLS, ctx uintptr, _ int32, argv uintptr) {
	if conn, ok := attaching.LoadAndDelete(string(valueAt(tls, *at[uintptr](argv)).Bytes())); ok {
		conn.(*Conn).db = sqlite3.Xsqlite3_context_db_handle(tls, ctx)
	}
}

// Attach returns direct access to a newly opened connection.
func Attach(owner driver.ExecerContext) (*Conn, error) {
	c, token := &Conn{Context: context.Background()}, rand.Text()
	attaching.Store(token, c)
	defer attaching.Delete(token)
	if _, err := owner.ExecContext(context.Background(), fmt.Sprintf("SELECT %s('%s')", addressFunction, token), nil); err != nil {
		return nil, err
	}
	c.tls, c.handle = libc.NewTLS(), conns.add(c)
	c.countChanges()
	if err := c.check(defineAddressFunction(c.tls, c.db, 0)); err != nil {
		c.Detach()
		return nil, err
	}
	return c, nil
}

// Detach must be called before the owner closes the connection.
func (c *Conn) Detach() {
	sqlite3.Xsqlite3_progress_handler(c.tls, c.db, 0, 0, 0)
	sqlite3.Xsqlite3_preupdate_hook(c.tls, c.db, 0, 0)
	conns.remove(c.handle)
	c.tls.Close()
}

// Watch makes the statements that step from now on fail once Context is done.
// The driver watches a context only up to a statement's first row, and ends any
// Watch when it stops.
func (c *Conn) Watch() {
	const instructionsPerCheck = 1000
	sqlite3.Xsqlite3_progress_handler(c.tls, c.db, instructionsPerCheck, callback(checkContext), c.handle)
}

func checkContext(_ *libc.TLS, handle uintptr) int32 {
	return libc.Bool32(conns.get(handle).Context.Err() != nil)
}

func (c *Conn) check(code int32) error {
	if code == sqlite3.SQLITE_OK {
		return nil
	}
	return errors.New(libc.GoString(sqlite3.Xsqlite3_errmsg(c.tls, c.db)))
}
