// Package sqlfuncs registers the "nearish" driver for database/sql and sqlx: an
// embedded SQLite with the dist_ functions.
//
//	import _ "example.com/nearish/sqlfuncs"
//
//	db, err := sql.Open("nearish", "sensors.db")
//
// A name may carry the parameters of modernc.org/sqlite. Unless it says
// otherwise, a connection waits up to 30 seconds for a lock, and a misspelt
// "column" is an error instead of a string. All connections of one sql.DB share
// its ":memory:" database.
package sqlfuncs

import (
	"context"
	"crypto/rand"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"sync"

	"github.com/jmoiron/sqlx"
	"modernc.org/sqlite"

	"example.com/nearish/sqlfuncs/internal/glue"
)

// DriverName is the name to give sql.Open.
const DriverName = "nearish"

func init() {
	sql.Register(DriverName, nearishDriver{})
	sqlx.BindDriver(DriverName, sqlx.QUESTION)
}

type nearishDriver struct{}

func (nearishDriver) Open(name string) (driver.Conn, error) {
	c, err := newConnector(name)
	if err != nil {
		return nil, err
	}
	return c.open()
}

func (nearishDriver) OpenConnector(name string) (driver.Connector, error) { return newConnector(name) }

type connector struct {
	name        string
	memory      bool
	indexMemory int64

	// A shared in-memory database lasts as long as some connection to it.
	mutex  sync.Mutex
	keeper driver.Conn
}

func newConnector(name string) (*connector, error) {
	path, query, _ := strings.Cut(name, "?")
	params, err := url.ParseQuery(query)
	if err != nil {
		return nil, fmt.Errorf("parameters of %q: %w", name, err)
	}
	if !params.Has("_dqs") {
		params.Set("_dqs", "0")
	}
	if !params.Has("_busy_timeout") && !params.Has("_timeout") && !strings.Contains(strings.ToLower(query), "busy_timeout") {
		params.Set("_busy_timeout", "30000")
	}
	c := &connector{memory: path == ":memory:" || path == "", indexMemory: DefaultIndexMemory}
	if params.Has("_index_memory") {
		if c.indexMemory, err = strconv.ParseInt(params.Get("_index_memory"), 10, 64); err != nil || c.indexMemory < 0 {
			return nil, fmt.Errorf("_index_memory is %q; want a number of bytes", params.Get("_index_memory"))
		}
	}
	if c.memory {
		path = "file:/" + rand.Text()
		params.Set("vfs", "memdb")
	}
	// SQLite reads a URI's + as itself.
	c.name = path + "?" + strings.ReplaceAll(params.Encode(), "+", "%20")
	return c, nil
}

func (c *connector) Driver() driver.Driver { return nearishDriver{} }

func (c *connector) Connect(context.Context) (driver.Conn, error) {
	if err := c.keepMemory(); err != nil {
		return nil, err
	}
	return c.open()
}

func (c *connector) keepMemory() (err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.memory && c.keeper == nil {
		c.keeper, err = c.open()
	}
	return err
}

// Close is called by sql.DB's Close.
func (c *connector) Close() error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.keeper == nil {
		return nil
	}
	return c.keeper.Close()
}

func (c *connector) open() (driver.Conn, error) {
	glue.Prepare()
	// A driver of our own has none of the functions that the program gave "sqlite".
	opened, err := new(sqlite.Driver).Open(c.name)
	if err != nil {
		return nil, err
	}
	inner, ok := opened.(innerConn)
	if !ok {
		_ = opened.Close()
		return nil, errUnsupportedDriver
	}
	direct, err := glue.Attach(func(sql string) error {
		_, err := inner.ExecContext(context.Background(), sql, nil)
		return err
	})
	if err != nil {
		_ = inner.Close()
		return nil, err
	}
	result := &conn{innerConn: inner, direct: direct, cache: cache{conn: direct, changes: direct.LogChanges(), budget: c.indexMemory}}
	for _, f := range Functions() {
		if err := f.register(result); err != nil {
			_ = result.Close()
			return nil, err
		}
	}
	return result, nil
}
