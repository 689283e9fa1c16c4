// Package gluetest gives tests a bare connection, without the nearish driver.
package gluetest

import (
	"strings"
	"testing"

	"modernc.org/sqlite"

	"example.com/nearish/sqlfuncs/internal/glue"
)

// A Conn is a connection that lasts as long as a test.
type Conn struct {
	*glue.Conn
	t testing.TB
}

// Open connects to a file, or to ":memory:".
func Open(t testing.TB, path string) Conn {
	t.Helper()
	owner, err := new(sqlite.Driver).Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = owner.Close() })
	conn, err := glue.Attach(owner)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(conn.Detach)
	return Conn{conn, t}
}

// Run runs statements that must succeed.
func (c Conn) Run(statements ...string) {
	c.t.Helper()
	for _, sql := range statements {
		if err := c.Exec(sql); err != nil {
			c.t.Fatalf("%s: %v", sql, err)
		}
	}
}

// Expect checks what a statement gives: its values in reading order, separated by
// spaces and with NULL as nothing, or else "error: " and the message.
func (c Conn) Expect(sql, want string) {
	c.t.Helper()
	var values []string
	err := c.EachRow(sql, func(row *glue.Stmt) {
		for i := range row.Columns() {
			values = append(values, string(row.Column(i).Bytes()))
		}
	})
	got := strings.Join(values, " ")
	if err != nil {
		got = "error: " + err.Error()
	}
	if got != want {
		c.t.Errorf("%s\ngot  %s\nwant %s", sql, got, want)
	}
}
