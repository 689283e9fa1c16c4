package schema

import (
	"context"
	"fmt"

	"github.com/jmoiron/sqlx"
)

// An OldEntry is an entry from version 1. It has only the name that its table was loaded with,
// which SQL may since have given to another.
type OldEntry struct {
	Table
	Samples int64 // that its loads used
	// Made ranks, by age, the unmarked table that has its name now. It is 0 if there is none.
	Made int64
}

// Unmarked returns the entries from version 1 that no table has adopted, oldest first.
func Unmarked(ctx context.Context, conn *sqlx.Conn) (entries []OldEntry, err error) {
	version, err := Version(ctx, conn)
	if version == 0 || err != nil {
		return nil, err
	}
	unmarked := "t.mark IS NULL AND s.mark IS NULL"
	if version < marksVersion {
		unmarked = "true"
	}
	// A renamed table keeps its rowid in sqlite_schema.
	const query = `SELECT t.name, ` + entryColumns + `, ifnull(sum(rows_read - rows_skipped), 0),
			(SELECT ifnull(max(rowid), 0) FROM main.sqlite_schema WHERE type = 'table' AND t.name = name
				AND t.name NOT IN (SELECT owner FROM ` + marks + `))
		FROM main.nearish_tables AS t LEFT JOIN main.nearish_sources AS s ON table_name = t.name AND %s
		WHERE %[1]s GROUP BY t.name ORDER BY min(s.rowid)`
	rows, err := conn.QueryContext(ctx, fmt.Sprintf(query, unmarked))
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var e OldEntry
		if err := rows.Scan(append(e.fields(), &e.Samples, &e.Made)...); err != nil {
			return nil, err
		}
		entries = append(entries, e)
	}
	return entries, rows.Err()
}

// Adopt gives a table the old entry of some name, and its sources.
func Adopt(ctx context.Context, conn *sqlx.Conn, table, oldName string) error {
	mark, err := Mark(ctx, conn, table)
	if err != nil {
		return err
	}
	_, err = conn.ExecContext(ctx, `
		UPDATE main.nearish_tables SET mark = ?1 WHERE mark IS NULL AND name = ?2;
		UPDATE main.nearish_sources SET mark = ?1 WHERE mark IS NULL AND table_name = ?2`, mark, oldName)
	return err
}

// UnrecordedScales returns the entries that are marked ScalesUnrecorded, even of tables that are gone.
func UnrecordedScales(ctx context.Context, conn *sqlx.Conn) (entries []Table, err error) {
	if version, err := Version(ctx, conn); version < marksVersion || err != nil {
		return nil, err
	}
	const query = "SELECT name, " + entryColumns + " FROM main.nearish_tables WHERE scales_unrecorded"
	rows, err := conn.QueryContext(ctx, query)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		t := Table{ScalesUnrecorded: true}
		if err := rows.Scan(t.fields()...); err != nil {
			return nil, err
		}
		entries = append(entries, t)
	}
	return entries, rows.Err()
}
