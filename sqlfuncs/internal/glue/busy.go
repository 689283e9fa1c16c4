//go:build !extension

package glue

import (
	"time"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// watchWaits makes a wait for a lock end once Context is done. It must be repeated,
// because PRAGMA busy_timeout and the modernc driver each put in a handler of their own.
func (c *Conn) watchWaits() {
	timeout := c.state().FbusyTimeout
	sqlite3.Xsqlite3_busy_handler(c.tls, c.db, callback(waitForLock), c.handle)
	c.state().FbusyTimeout = timeout // which a new handler clears
}

// waitForLock pauses, and reports whether to try again.
func waitForLock(_ *libc.TLS, handle uintptr, tries int32) int32 {
	const longestPause = 50 * time.Millisecond
	c := conns.get(handle)
	if tries == 0 {
		c.waitingSince = time.Now()
	}
	waited := time.Since(c.waitingSince)
	left := time.Duration(c.state().FbusyTimeout)*time.Millisecond - waited
	if left <= 0 {
		return 0
	}
	select {
	case <-c.Context.Done():
	case <-time.After(min(waited+time.Millisecond, longestPause, left)):
	}
	return libc.Bool32(c.Context.Err() == nil)
}
