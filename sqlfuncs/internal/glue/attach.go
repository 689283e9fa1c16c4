package glue

import (
	"context"
	"crypto/rand"
	"fmt"
	"sync"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// The modernc driver does not reveal its connections' addresses. So every new
// connection in the process gets this one function, by which Attach asks for the address.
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

// defineAddressFunction deletes the function if it is given 0.
func defineAddressFunction(tls *libc.TLS, db, function uintptr) int32 {
	const flags = sqlite3.SQLITE_UTF8 | sqlite3.SQLITE_DIRECTONLY
	name := cString(tls, addressFunction)
	defer sqlite3.Xsqlite3_free(tls, name)
	return sqlite3.Xsqlite3_create_function(tls, db, name, 1, flags, 0, function, 0, 0)
}

var attaching sync.Map // from a token to its *Conn

// returnAddress passes the address to Attach and never to SQL.
func returnAddress(tls *libc.TLS, ctx uintptr, _ int32, argv uintptr) {
	token := valueAt(tls, *at[uintptr](argv)).Bytes()
	conn, ok := attaching.LoadAndDelete(string(token))
	if ok {
		conn.(*Conn).db = sqlite3.Xsqlite3_context_db_handle(tls, ctx)
	}
}

// Attach returns direct access to the newly opened connection that exec runs SQL on.
func Attach(exec func(sql string) error) (*Conn, error) {
	c := &Conn{Context: context.Background()}
	token := rand.Text()
	attaching.Store(token, c)
	defer attaching.Delete(token)
	if err := exec(fmt.Sprintf("SELECT %s('%s')", addressFunction, token)); err != nil {
		return nil, err
	}
	c.tls = libc.NewTLS()
	c.handle = conns.add(c)
	if err := c.check(defineAddressFunction(c.tls, c.db, 0)); err != nil {
		c.Detach()
		return nil, err
	}
	return c, nil
}

// Detach must be called before the owner closes the connection.
func (c *Conn) Detach() {
	c.Unwatch()
	sqlite3.Xsqlite3_set_authorizer(c.tls, c.db, 0, 0)
	sqlite3.Xsqlite3_preupdate_hook(c.tls, c.db, 0, 0)
	conns.remove(c.handle)
	c.tls.Close()
}
