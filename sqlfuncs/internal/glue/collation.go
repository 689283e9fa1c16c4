//go:build !extension

package glue

import (
	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

var collations handles[func(a, b []byte) int]

// AddCollation registers an order of texts, in place of any of that name. compare must not panic.
func (c *Conn) AddCollation(name string, compare func(a, b []byte) int) error {
	cName := cString(c.tls, name)
	defer sqlite3.Xsqlite3_free(c.tls, cName)
	handle := collations.add(&compare)
	code := sqlite3.Xsqlite3_create_collation_v2(c.tls, c.db, cName, sqlite3.SQLITE_UTF8, handle,
		callback(collate), callback(dropCollation))
	if code != sqlite3.SQLITE_OK {
		collations.remove(handle) // SQLite drops a function that it refuses, but not a collation
	}
	return c.check(code)
}

func collate(_ *libc.TLS, handle uintptr, sizeA int32, a uintptr, sizeB int32, b uintptr) int32 {
	compare := *collations.get(handle)
	return int32(compare(bytesAt(a, sizeA), bytesAt(b, sizeB)))
}

func dropCollation(_ *libc.TLS, handle uintptr) { collations.remove(handle) }
