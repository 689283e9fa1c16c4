package sqlfuncs

import (
	"fmt"
	"slices"
	"strings"

	"example.com/nearish/sqlfuncs/internal/glue"
)

// A cache keeps a connection's indexed sources from one statement to the next.
// An entry goes stale in one of four ways, and each is caught:
//
//	this connection changes a row of a table that it read   glue.Conn.ChangedSince
//	another connection commits, or any schema changes        versions
//	DETACH, or the rollback of a change of schema            sentinel
//	the rollback of changes that it was built on             it is never kept: settled
//
// Nor is a source kept whose rows depend on the clock, on chance or on a virtual table.
type cache struct {
	conn     *glue.Conn
	changes  *glue.ChangeLog
	budget   int64
	entries  []*cacheEntry // the most recently used last
	versions string
	sentinel *glue.Stmt
	settled  uint64 // the clock when every change was last committed or undone
}

type cacheEntry struct {
	name   sourceName
	tables []string
	clock  uint64
	source *source // nil if it has only been scanned, or is over the budget
	tooBig bool
}

const (
	// DefaultIndexMemory is how many bytes of indexes a connection keeps between
	// statements, unless the parameter _index_memory says otherwise.
	DefaultIndexMemory = 2 << 30

	mostEntries = 256
)

func (c *cache) settle() {
	if c.settled != c.changes.Clock() && !c.conn.Writing() {
		c.settled = c.changes.Clock()
	}
}

func (c *cache) clear() {
	if c.sentinel != nil {
		c.sentinel.Close()
	}
	c.entries, c.sentinel = nil, nil
}

// find drops what is stale, and returns the entry for a source or nil.
func (c *cache) find(name sourceName) (*cacheEntry, error) {
	versions, err := c.readVersions()
	if err != nil {
		return nil, err
	}
	if c.sentinel == nil || c.sentinel.Expired() || versions != c.versions {
		c.clear()
		if c.sentinel, err = c.conn.Query("SELECT 1"); err != nil {
			return nil, err
		}
		c.versions = versions
	}
	c.entries = slices.DeleteFunc(c.entries, func(e *cacheEntry) bool { return c.changes.ChangedSince(e.clock, e.tables) })
	i := slices.IndexFunc(c.entries, func(e *cacheEntry) bool { return e.name == name })
	if i < 0 {
		return nil, nil
	}
	found := c.entries[i]
	c.entries = append(slices.Delete(c.entries, i, i+1), found)
	return found, nil
}

func (c *cache) readVersions() (string, error) {
	var versions []byte
	for _, schema := range c.conn.Schemas() {
		for _, pragma := range [...]string{".data_version", ".schema_version"} {
			err := c.conn.EachRow("PRAGMA "+quote(schema)+pragma, func(row *glue.Stmt) {
				versions = append(append(versions, row.Column(0).Bytes()...), ' ')
			})
			if err != nil {
				return "", err
			}
		}
	}
	return string(versions), nil
}

// add records that a query has just been read, since the latest find, and keeps
// its source, if any, for as long as that is safe.
func (c *cache) add(name sourceName, query string, s *source) error {
	tables, steady, err := c.dependencies(query)
	if c.settle(); err != nil || !steady || c.changes.ChangedSince(c.settled, tables) {
		return err
	}
	entry := &cacheEntry{name: name, tables: tables, clock: c.changes.Clock(), source: s}
	if s != nil && s.bytes > c.budget {
		entry.source, entry.tooBig = nil, true
	}
	c.entries = append(slices.DeleteFunc(c.entries, func(e *cacheEntry) bool { return e.name == name }), entry)
	oldest, left := len(c.entries), c.budget
	for ; oldest > max(0, len(c.entries)-mostEntries); oldest-- {
		if s := c.entries[oldest-1].source; s != nil {
			if left -= s.bytes; left < 0 {
				break
			}
		}
	}
	c.entries = slices.Delete(c.entries, 0, oldest)
	return nil
}

// dependencies reads a query's compiled program for the tables that it opens.
// An authorizer would miss those that only USING refers to. steady is false if
// anything else can change the result.
func (c *cache) dependencies(query string) (tables []string, steady bool, err error) {
	const opcode, p2, p3, p4 = 1, 3, 4, 5
	var lookups []string
	schemas := c.conn.Schemas()
	steady = true
	err = c.conn.EachRow("EXPLAIN "+query, func(row *glue.Stmt) {
		switch string(row.Column(opcode).Bytes()) {
		case "OpenRead", "ReopenIdx":
			lookups = append(lookups, fmt.Sprintf("SELECT tbl_name FROM %s.sqlite_schema WHERE rootpage = %d",
				quote(schemas[row.Column(p3).Int()]), row.Column(p2).Int()))
		case "VOpen":
			steady = false
		case "Function", "PureFunc":
			name, _, _ := strings.Cut(string(row.Column(p4).Bytes()), "(")
			steady = steady && !slices.Contains(unsteadyFunctions, name)
		}
	})
	for i := 0; i < len(lookups) && err == nil; i++ {
		err = c.conn.EachRow(lookups[i], func(row *glue.Stmt) { tables = append(tables, string(row.Column(0).Bytes())) })
	}
	// No hook reports changes to SQLite's own tables.
	return tables, steady && !slices.ContainsFunc(tables, func(t string) bool { return strings.HasPrefix(t, "sqlite_") }), err
}

// unsteadyFunctions can give another result for the same arguments. The list
// is whole because a program cannot add functions to this driver.
var unsteadyFunctions = []string{
	"random", "randomblob", "changes", "total_changes", "last_insert_rowid", "sqlite_offset", "rtreecheck",
	"current_date", "current_time", "current_timestamp",
	"date", "time", "datetime", "julianday", "unixepoch", "strftime", "timediff", // given 'now'
}
