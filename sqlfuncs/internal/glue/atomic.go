package glue

import (
	"sync/atomic"
	"unsafe"

	sqlite3 "modernc.org/sqlite/lib"
)

// WritingTo reports whether a write transaction is open on a schema.
func (c *Conn) WritingTo(schema string) bool {
	name := cString(c.tls, schema)
	defer sqlite3.Xsqlite3_free(c.tls, name)
	return sqlite3.Xsqlite3_txn_state(c.tls, c.db, name) == sqlite3.SQLITE_TXN_WRITE
}

// Atomically keeps all the writes of change, or none if it fails. It is for a function that
// a statement calls which does not itself write.
func (c *Conn) Atomically(change func() error) (err error) {
	// Taking the lock at once lets it wait for other writers.
	begin, keep, undo := "BEGIN IMMEDIATE", "COMMIT", []string{"ROLLBACK"}
	if c.InTransaction() {
		begin, keep = "SAVEPOINT nearish_change", "RELEASE nearish_change"
		undo = []string{"ROLLBACK TO nearish_change", keep}
	}
	if err := c.Exec(begin); err != nil {
		return err
	}
	kept := false
	defer func() { // even after a panic
		for i := 0; !kept && i < len(undo); i++ {
			// After an interrupt SQLite would refuse the rollback too, and leave the transaction open.
			atomic.StoreInt32((*int32)(unsafe.Pointer(&c.state().Fu1)), 0)
			_ = c.Exec(undo[i]) // which fails if SQLite has already rolled back
		}
	}()
	if err := change(); err != nil {
		return err
	}
	err = c.Exec(keep)
	kept = err == nil
	return err
}
