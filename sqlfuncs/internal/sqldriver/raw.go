package sqldriver

import (
	"context"
	"database/sql/driver"
	"errors"

	"modernc.org/sqlite"
)

// rawConn is what the modernc driver offers through sql.Conn.Raw.
type rawConn interface {
	sqlite.HookRegisterer
	sqlite.AuthorizerRegisterer
	sqlite.FileControl
	sqlite.DBStatus
	ColumnInfo(query string) ([]sqlite.ColumnInfo, error)
	IsReadOnly(schema string) (bool, error)
	NewBackup(destination string) (*sqlite.Backup, error)
	NewRestore(source string) (*sqlite.Backup, error)
	Serialize() ([]byte, error)
	Deserialize(image []byte) error
}

// Unwrap is how sqlite.Limit finds its connection.
func (c *conn) Unwrap() driver.Conn { return c.innerConn }

// NewRestore starts to replace the main database with a copy of another.
func (c *conn) NewRestore(source string) (*sqlite.Backup, error) {
	c.replaced = true
	return c.innerConn.NewRestore(source)
}

// Serialize returns the main database as the bytes of a file.
func (c *conn) Serialize() ([]byte, error) {
	// These bytes of the header may ask for a write-ahead log, which Deserialize cannot give.
	const writeVersion, readVersion, withoutLog = 18, 19, 1
	image, err := c.innerConn.Serialize()
	if c.sharesMemory && len(image) > readVersion {
		image[writeVersion] = withoutLog
		image[readVersion] = withoutLog
	}
	return image, err
}

// Deserialize replaces the main database with what Serialize gave.
func (c *conn) Deserialize(image []byte) error {
	c.replaced = true
	if !c.sharesMemory {
		return c.innerConn.Deserialize(image)
	}
	// SQLite would part this connection from the rest of its pool.
	scratch, direct, err := openBare(":memory:")
	if err != nil {
		return err
	}
	err = scratch.Deserialize(image)
	if err == nil {
		err = c.direct.CopyFrom(direct)
	}
	direct.Detach()
	return errors.Join(err, scratch.Close())
}

// catchUp comes before each statement. It deals with what the program has done through sql.Conn.Raw.
func (c *conn) catchUp(ctx context.Context) error {
	c.direct.ReclaimHooks()
	c.sources.FinishScans()
	if !c.replaced {
		return nil
	}
	c.changes.NoteUnseen()
	stale, err := c.repair(ctx, "main")
	if err != nil {
		return err
	}
	c.direct.Shun("main", stale)
	c.replaced = false
	return nil
}
