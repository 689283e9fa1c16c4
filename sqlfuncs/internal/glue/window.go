package glue

import (
	"strings"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// MaySlide reports whether a running statement could call the Drop of any Aggregate. It says so if in doubt.
func (c *Conn) MaySlide() bool {
	const opcodeColumn = 1
	for _, sql := range c.running() {
		slides := false
		err := c.EachRow("EXPLAIN "+sql, func(row *Stmt) {
			slides = slides || string(row.Column(opcodeColumn).Bytes()) == "AggInverse"
		})
		if slides || err != nil {
			return true
		}
	}
	return false
}

// running returns the text of each statement that has begun and not ended.
func (c *Conn) running() (texts []string) {
	for s := sqlite3.Xsqlite3_next_stmt(c.tls, c.db, 0); s != 0; s = sqlite3.Xsqlite3_next_stmt(c.tls, c.db, s) {
		if sqlite3.Xsqlite3_stmt_busy(c.tls, s) != 0 {
			texts = append(texts, strings.TrimLeft(libc.GoString(sqlite3.Xsqlite3_sql(c.tls, s)), "; \t\r\n"))
		}
	}
	return texts
}
