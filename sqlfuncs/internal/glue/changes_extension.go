//go:build extension

package glue

import "slices"

// A ChangeLog stands in for the pre-update hook, which SQLite does not offer to an extension. It knows
// no tables. Its clock ticks with each commit, and all the while that a write transaction is open.
type ChangeLog struct {
	conn     *Conn
	clock    uint64
	versions []int64 // of each schema, at the latest tick
}

// LogChanges returns the connection's log.
func (c *Conn) LogChanges() *ChangeLog { return &c.changes }

// Clock moves on whenever any row may have changed.
func (l *ChangeLog) Clock() uint64 {
	var versions []int64
	for schema := 0; l.conn.dbName(schema) != 0; schema++ {
		versions = append(versions, l.conn.dataVersion(schema))
	}
	if l.conn.Writing() || slices.Contains(versions, noVersion) || !slices.Equal(versions, l.versions) {
		l.clock++
	}
	l.versions = versions
	return l.clock
}

// ChangedSince reports whether any table may have changed since the Clock showed a time.
func (l *ChangeLog) ChangedSince(clock uint64, _ []string) bool { return l.Clock() > clock }

// Unfinished knows only that a table has no unfinished rows if no running statement writes to it.
func (l *ChangeLog) Unfinished(schema, table string) (rows []int64, known bool) {
	c := l.conn
	number, root := int64(slices.Index(c.Schemas(), schema)), c.Find(schema, table).rootPage
	writesIt := func(opcode string, row *Stmt) bool {
		return opcode == "OpenWrite" && row.Column(P2Column).Int() == root && row.Column(P3Column).Int() == number
	}
	for _, stmt := range c.running() {
		if stmt.writes && c.anyInstruction(stmt.sql, writesIt) {
			return nil, false
		}
	}
	return nil, true
}
