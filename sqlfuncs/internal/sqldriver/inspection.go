package sqldriver

import (
	"context"
	"sync"

	"example.com/nearish/sqlfuncs/internal/exprindex"
)

// An inspection is what the open connections of a pool know of the main database's
// indexes. Comparing those with their tables takes a scan, so only the first does it.
type inspection struct {
	mutex sync.Mutex
	conns int
	stale []string
}

func (i *inspection) join(ctx context.Context, c *conn) (err error) {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	if i.conns == 0 {
		i.stale, err = c.repair(ctx, "main")
		if err != nil {
			return err
		}
	}
	i.conns++
	c.inspection = i
	c.direct.Shun("main", i.stale)
	return nil
}

func (i *inspection) leave() {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	i.conns--
}

func (c *conn) repair(ctx context.Context, schema string) (stale []string, err error) {
	c.enter(ctx)
	c.direct.Watch()
	defer c.direct.Unwatch()
	stale, err = exprindex.Repair(c.direct, schema)
	return stale, c.leave(err)
}
