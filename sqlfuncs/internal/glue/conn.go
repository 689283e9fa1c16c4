package glue

import (
	"context"
	"strings"
)

// A connection is what a Conn has in either host.
type connection struct {
	// Context is that of the statement being run.
	Context context.Context

	tls   *thread
	db    uintptr
	sites uint64 // how many there have been
}

// Writing reports whether a write transaction is open.
func (c *Conn) Writing() bool { return c.txnState(0) == writeTransaction }

// WritingTo reports whether a write transaction is open on a schema.
func (c *Conn) WritingTo(schema string) bool {
	name := cString(c.tls, schema)
	defer free(c.tls, name)
	return c.txnState(name) == writeTransaction
}

// InTransaction reports whether BEGIN or SAVEPOINT has opened a transaction.
func (c *Conn) InTransaction() bool { return !c.autocommit() }

// HasAttached reports whether there is a database beside main and temp.
func (c *Conn) HasAttached() bool { return c.dbName(2) != 0 }

// Schemas returns the names of the databases, by their number.
func (c *Conn) Schemas() []string {
	var names []string
	for {
		name := c.dbName(len(names))
		if name == 0 {
			return names
		}
		names = append(names, goString(name))
	}
}

// A runningStmt has begun and not ended.
type runningStmt struct {
	sql    string
	writes bool
}

// The columns of EXPLAIN.
const (
	OpcodeColumn = 1 + iota
	P1Column
	P2Column
	P3Column
	P4Column
	P5Column
)

// anyInstruction reports whether a statement's program, with its triggers', has one of some sort.
// It says so if in doubt.
func (c *Conn) anyInstruction(sql string, is func(opcode string, row *Stmt) bool) (found bool) {
	err := c.EachRow("EXPLAIN "+strings.TrimLeft(sql, "; \t\r\n"), func(row *Stmt) {
		found = found || is(row.Column(OpcodeColumn).String(), row)
	})
	return found || err != nil
}

// MaySlide reports whether a running statement could call the Drop of any Aggregate.
func (c *Conn) MaySlide() bool {
	for _, stmt := range c.running() {
		if c.anyInstruction(stmt.sql, func(opcode string, _ *Stmt) bool { return opcode == "AggInverse" }) {
			return true
		}
	}
	return false
}
