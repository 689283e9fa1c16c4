// Package exprindex keeps SQLite's own indexes sound where they rest on the dist_
// functions, whose answers differ between processors and between releases.
//
// It compares each such index with its table. No stamp in the file could stand in for
// that, because a program that knows nothing of the stamp may have written since.
package exprindex

import (
	"errors"
	"fmt"

	"example.com/nearish/sqlfuncs/internal/glue"
)

// Repair rebuilds the indexes of a database that do not hold what the functions now give.
// It returns those that it could not rebuild for good, which the connection must Shun: the
// database may be read-only, or a UNIQUE index may no longer be unique. It writes nothing
// unless an index is stale.
func Repair(conn *glue.Conn, schema string) (stale []string, err error) {
	tables, err := suspects(conn, schema)
	if errors.Is(err, glue.ErrUnreadable) {
		return nil, nil // as any query will find
	}
	if err != nil {
		return nil, err
	}
	for _, t := range tables {
		left, err := repairTable(conn, schema, t)
		if err != nil {
			return nil, fmt.Errorf("bringing the indexes of %q up to date: %w", t.name, err)
		}
		stale = append(stale, left...)
	}
	return stale, nil
}

func repairTable(conn *glue.Conn, schema string, t table) (stale []string, err error) {
	sound, err := isSound(conn, schema, t)
	if sound || mustStop(conn, err) {
		return nil, err
	}
	for _, index := range t.indexes {
		err := conn.Exec("REINDEX " + glue.Quote(schema) + "." + glue.Quote(index.name))
		if mustStop(conn, err) {
			return nil, err
		}
		// A rollback would bring the old entries back.
		if err != nil || conn.InTransaction() {
			stale = append(stale, index.name)
		}
	}
	return stale, nil
}

// mustStop is false for an error that tells of the index, such as an expression that now fails.
func mustStop(conn *glue.Conn, err error) bool {
	return errors.Is(err, glue.ErrTransient) || err != nil && conn.Context.Err() != nil
}
