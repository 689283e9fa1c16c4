//go:build extension

// Package extension hosts the dist_ functions in the SQLite of another program. Importing it gives
// a shared library the entry point sqlite3_nearish_init.
package extension

import (
	"fmt"

	"example.com/nearish/sqlfuncs/internal/exprindex"
	"example.com/nearish/sqlfuncs/internal/functions"
	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/source"
)

// budget is for all the connections of the process.
var budget = source.NewBudget(source.DefaultBudget)

func init() { glue.Load = load }

func load(conn *glue.Conn) error {
	sources := source.NewProvider(conn, conn.LogChanges(), budget)
	if err := functions.Register(conn, sources); err != nil {
		return err
	}
	defer func() { conn.Closing = sources.Close }() // last, as nothing here keeps a statement
	for _, schema := range conn.Schemas() {
		stale, err := exprindex.Repair(conn, schema)
		if err != nil {
			return err
		}
		if len(stale) > 0 { // and an extension cannot keep queries from reading it
			return fmt.Errorf("the index %q was made where the dist_ functions round otherwise, "+
				"and could not be rebuilt; open the database for writing and outside a transaction, "+
				"or drop the index", stale[0])
		}
	}
	return nil
}
