//go:build !extension

package glue

import (
	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// SyncAhead sends to the disk what the open transaction has so far written to the main database or
// its log, so that the commit has less to wait for.
func (c *Conn) SyncAhead() error {
	const off = 1 // the level of PRAGMA synchronous = OFF
	if c.databases()[0].Fsafety_level == off {
		return nil
	}
	out := c.tls.Alloc(8)
	defer c.tls.Free(8)
	for _, which := range [...]int32{sqlite3.SQLITE_FCNTL_JOURNAL_POINTER, sqlite3.SQLITE_FCNTL_FILE_POINTER} {
		if sqlite3.Xsqlite3_file_control(c.tls, c.db, 0, which, out) != sqlite3.SQLITE_OK {
			continue
		}
		file := *at[uintptr](out)
		methods := at[sqlite3.Tsqlite3_io_methods](at[sqlite3.Tsqlite3_file](file).FpMethods)
		if methods == nil {
			continue
		}
		sync := goFunc[func(*libc.TLS, uintptr, int32) int32](methods.FxSync)
		// The system may report a failure only once, so the commit would not hear of it.
		if code := sync(c.tls, file, sqlite3.SQLITE_SYNC_NORMAL); code != sqlite3.SQLITE_OK {
			return sqliteError{code, libc.GoString(sqlite3.Xsqlite3_errstr(c.tls, code))}
		}
	}
	return nil
}
