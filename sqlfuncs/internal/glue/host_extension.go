//go:build extension

package glue

// #cgo CFLAGS: -O2
// #include "host_extension.h"
import "C"

import (
	"strings"
	"sync"
)

// Privileged is true of a host that is told before each statement, and sees when one asks for the time.
const Privileged = false

// A Conn is a connection that has loaded the extension.
type Conn struct {
	connection
	watchman watchman
	changes  ChangeLog
	schemas  map[string]*schemaView

	// Closing releases the Stmts that have been kept, which would keep SQLite from closing the connection.
	// It may be called more than once, and the connection may yet carry on.
	Closing func()

	registered int    // functions and tables, which SQLite drops when the connection has closed
	anyTable   string // the name of one
	connected  int    // tables
}

// Load gives a connection its functions. The extension's main package must set it.
var Load func(*Conn) error

// loaded has the Conn of each connection, by its address.
var loaded sync.Map

// nearishLoad returns a message if it fails.
//
//export nearishLoad
func nearishLoad(db uintptr) (message uintptr) {
	c := &Conn{connection: connection{db: db}}
	if _, again := loaded.LoadOrStore(db, c); again {
		return 0
	}
	c.changes.conn = c
	c.watchman.begin(c)
	c.registered++
	defer c.unregister()
	defer c.watchman.enter().leave()
	if err := Load(c); err != nil {
		loaded.Delete(db)
		return cString(nil, "nearish: "+err.Error())
	}
	return 0
}

func (c *Conn) unregister() {
	c.registered--
	if c.registered == 0 {
		c.watchman.retire()
		loaded.CompareAndDelete(c.db, c)
	}
}

// hearOfClosing sees that a table is connected. SQLite disconnects those before it looks for statements that are left.
func (c *Conn) hearOfClosing() {
	if c.connected == 0 && c.Closing != nil {
		c.connected++ // for the while, or this would call itself
		if stmt, err := c.Query("SELECT 1 FROM " + c.anyTable); err == nil {
			stmt.Close()
		}
		c.connected--
	}
}

// HasAuthorizer cannot be known. But setting one expires every statement, and so whatever rests on one.
func (*Conn) HasAuthorizer() bool { return false }

// ClockReads cannot be known.
func (*Conn) ClockReads() uint64 { return 0 }

// Expired reports whether something has happened since the statement was prepared
// that may change its meaning, such as DETACH or the rollback of a change of schema. It runs the statement.
func (s *Stmt) Expired() bool {
	_, err := s.Step()
	s.Reset()
	return err != nil || recompilations(s.handle) > 0
}

// A planning knows only what SQLite tells any table.
type planning struct {
	tls  *thread
	info uintptr
}

func newPlanning(tls *thread, _ *Conn, info uintptr) *planning { return &planning{tls, info} }

func (*planning) describe(*Table, *plan, []int) {}

func (p *planning) varies(constraint int) bool { return !constraintIsConstant(p.info, constraint) }

// siteNow adds what only the running statements can tell, one of which has the site.
func (c *Conn) siteNow(planned Site) Site {
	var texts []string
	for _, stmt := range c.running() {
		texts = append(texts, stmt.sql)
		planned.Writes = planned.Writes || stmt.writes
	}
	planned.Statement, planned.Vague = strings.Join(texts, "\n;\n"), true
	return planned
}

//export nearishCall
func nearishCall(kind C.int, frame uintptr, argc int32, argv uintptr) {
	defer functions.get(userData(nil, frame)).conn.watchman.enter().leave()
	switch kind {
	case C.CallScalar:
		callScalar(nil, frame, argc, argv)
	case C.CallStep:
		stepGroup(nil, frame, argc, argv)
	case C.CallInverse:
		dropRow(nil, frame, argc, argv)
	case C.CallValue:
		windowValue(nil, frame)
	case C.CallFinal:
		finishGroup(nil, frame)
	}
}

//export nearishDrop
func nearishDrop(kind C.int, handle uintptr) {
	switch kind {
	case C.HandleFunction:
		functions.get(handle).conn.unregister()
		dropFunction(nil, handle)
	case C.HandleTable:
		tables.get(handle).conn.unregister()
		dropTable(nil, handle)
	case C.HandleKept:
		dropKept(nil, handle)
	}
}

//export nearishConnect
func nearishConnect(db, handle, out uintptr) int32 {
	code := connectTable(nil, db, handle, 0, 0, out, 0)
	if code == codeOK {
		tables.get(handle).conn.connected++
	}
	return code
}

//export nearishDisconnect
func nearishDisconnect(table uintptr) int32 {
	c := tables.get(at[cTable](table).handle).conn
	c.connected--
	c.forgetSchemas()
	if c.Closing != nil {
		c.Closing()
	}
	return disconnectTable(nil, table)
}

//export nearishPlan
func nearishPlan(table, info uintptr) int32 { return planCall(nil, table, info) }

//export nearishOpen
func nearishOpen(table, out uintptr) int32 { return openCursor(nil, table, out) }

//export nearishClose
func nearishClose(cursor uintptr) int32 { return closeCursor(nil, cursor) }

func watchmanOf(cursor uintptr) *watchman {
	return &cursors.get(at[cCursor](cursor).handle).table.conn.watchman
}

//export nearishStart
func nearishStart(cursor, plan uintptr, argc int32, argv uintptr) int32 {
	defer watchmanOf(cursor).enter().leave()
	return startCall(nil, cursor, 0, plan, argc, argv)
}

//export nearishNext
func nearishNext(cursor uintptr) int32 {
	defer watchmanOf(cursor).enter().leave()
	code := nextRow(nil, cursor)
	if state := at[cCursor](cursor); code == codeOK && state.done == 0 {
		readAhead(state)
	}
	return code
}

//export nearishColumn
func nearishColumn(cursor, frame uintptr, column int32) int32 {
	return readColumn(nil, cursor, frame, column)
}

//export nearishRowid
func nearishRowid(cursor, out uintptr) int32 { return readRowid(nil, cursor, out) }
