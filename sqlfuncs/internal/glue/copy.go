//go:build !extension

package glue

import sqlite3 "modernc.org/sqlite/lib"

// CopyFrom replaces the main database with that of another connection.
func (c *Conn) CopyFrom(source *Conn) error {
	const allPages = -1
	schema := sqlite3.Xsqlite3_db_name(c.tls, c.db, 0)
	backup := sqlite3.Xsqlite3_backup_init(c.tls, c.db, schema, source.db, schema)
	if backup == 0 {
		return c.check(sqlite3.Xsqlite3_errcode(c.tls, c.db))
	}
	sqlite3.Xsqlite3_backup_step(c.tls, backup, allPages)
	return c.check(sqlite3.Xsqlite3_backup_finish(c.tls, backup)) // which repeats the step's error
}
