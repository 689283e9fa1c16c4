// Package sqldriver hosts the dist_ functions in database/sql, by wrapping the
// driver of modernc.org/sqlite.
package sqldriver

import (
	"context"
	"database/sql/driver"
	"sync"
)

// New returns a driver whose connections each keep indexMemory bytes of indexes,
// unless the name of the database says otherwise.
func New(indexMemory int64) driver.Driver { return nearishDriver{indexMemory} }

type nearishDriver struct{ indexMemory int64 }

func (d nearishDriver) Open(name string) (driver.Conn, error) {
	s, err := parseName(name, d.indexMemory)
	if err != nil {
		return nil, err
	}
	return open(context.Background(), s, new(inspection))
}

func (d nearishDriver) OpenConnector(name string) (driver.Connector, error) {
	s, err := parseName(name, d.indexMemory)
	if err != nil {
		return nil, err
	}
	return &connector{driver: d, settings: s}, nil
}

// A connector opens the connections of one sql.DB.
type connector struct {
	driver     driver.Driver
	settings   settings
	inspection inspection

	// A shared in-memory database lasts as long as some connection to it.
	mutex  sync.Mutex
	keeper driver.Conn
}

func (c *connector) Driver() driver.Driver { return c.driver }

func (c *connector) Connect(ctx context.Context) (driver.Conn, error) {
	if err := c.keepMemory(ctx); err != nil {
		return nil, err
	}
	return open(ctx, c.settings, &c.inspection)
}

func (c *connector) keepMemory(ctx context.Context) (err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.settings.inMemory && c.keeper == nil {
		c.keeper, err = open(ctx, c.settings, &c.inspection)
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
