// Package sqldriver hosts the dist_ functions in database/sql, by wrapping the
// driver of modernc.org/sqlite.
package sqldriver

import (
	"context"
	"database/sql/driver"
	"sync"

	"example.com/nearish/sqlfuncs/internal/source"
)

// New returns a driver whose pools each keep indexMemory bytes of indexes,
// unless the name of the database says otherwise.
func New(indexMemory int64) driver.Driver { return nearishDriver{indexMemory} }

type nearishDriver struct{ indexMemory int64 }

func (d nearishDriver) Open(name string) (driver.Conn, error) {
	s, err := parseName(name, d.indexMemory)
	if err != nil {
		return nil, err
	}
	return newConnector(d, s).open(context.Background())
}

func (d nearishDriver) OpenConnector(name string) (driver.Connector, error) {
	s, err := parseName(name, d.indexMemory)
	if err != nil {
		return nil, err
	}
	return newConnector(d, s), nil
}

// A connector opens the connections of one sql.DB.
type connector struct {
	driver     driver.Driver
	settings   settings
	inspection inspection
	budget     *source.Budget

	// A shared in-memory database lasts as long as some connection to it.
	mutex  sync.Mutex
	keeper driver.Conn
}

func newConnector(d driver.Driver, s settings) *connector {
	return &connector{driver: d, settings: s, budget: source.NewBudget(s.indexMemory)}
}

func (c *connector) Driver() driver.Driver { return c.driver }

func (c *connector) Connect(ctx context.Context) (driver.Conn, error) {
	if err := c.keepMemory(ctx); err != nil {
		return nil, err
	}
	return c.open(ctx)
}

func (c *connector) open(ctx context.Context) (driver.Conn, error) {
	return open(ctx, c.settings, &c.inspection, c.budget)
}

func (c *connector) keepMemory(ctx context.Context) (err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.settings.inMemory && c.keeper == nil {
		c.keeper, err = c.open(ctx)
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
