//go:build !extension

package glue

import (
	"sync"
	"time"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// A date function reads the clock or not according to its arguments, which may come from
// a table. It asks the connection's VFS, so each connection gets a copy of that which counts.

var (
	clockReaders sync.Map // from the TLS of a Conn to the Conn

	// The copies last for ever, because a connection's files outlast its Conn.
	countingMutex sync.Mutex
	countingVFSs  = map[sqlite3.Tsqlite3_vfs]uintptr{}
)

// ClockReads moves on whenever a Stmt asks for the time.
func (c *Conn) ClockReads() uint64 { return c.clockReads }

func (c *Conn) countClockReads() error {
	const firstWithInt64Time = 2
	vfs := *at[sqlite3.Tsqlite3_vfs](c.vfsForOtherFiles())
	vfs.FiVersion = max(vfs.FiVersion, firstWithInt64Time)
	vfs.FpNext = 0
	vfs.FxCurrentTimeInt64 = callback(readClock)

	countingMutex.Lock()
	defer countingMutex.Unlock()
	if countingVFSs[vfs] == 0 {
		countingVFSs[vfs] = place(c.tls, vfs)
	}
	if countingVFSs[vfs] == 0 {
		return errNoMemory
	}
	c.state().FpVfs = countingVFSs[vfs]
	clockReaders.Store(c.tls, c)
	return nil
}

// readClock gives the Julian day, in milliseconds.
func readClock(tls *libc.TLS, _, out uintptr) int32 {
	const unixEpoch = 2440587.5 * 24 * 60 * 60 * 1000
	if c, ok := clockReaders.Load(tls); ok {
		c.(*Conn).clockReads++
	}
	*at[int64](out) = unixEpoch + time.Now().UnixMilli()
	return sqlite3.SQLITE_OK
}
