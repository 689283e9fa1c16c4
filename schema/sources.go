package schema

import (
	"context"

	"github.com/jmoiron/sqlx"
)

// A Source is a file that went into a table.
type Source struct {
	Path        string
	RowsRead    int64 `db:"rows_read"`
	RowsSkipped int64 `db:"rows_skipped"`

	// Bytes and Hash are those of the unpacked file. They are zero if they are not known.
	Bytes int64
	Hash  string
	// Selection says which of the file's data was taken.
	Selection string
}

const ofTable = "mark IN (SELECT mark FROM " + marks + " WHERE owner = ?)"

// Sources returns the files that went into the table that has a name now, in order.
func Sources(ctx context.Context, conn *sqlx.Conn, table string) (sources []Source, err error) {
	if version, err := Version(ctx, conn); version < marksVersion || err != nil {
		return nil, err
	}
	const query = "SELECT path, rows_read, rows_skipped, bytes, hash, selection FROM main.nearish_sources " +
		"WHERE " + ofTable + " ORDER BY rowid"
	err = conn.SelectContext(ctx, &sources, query, table)
	return sources, err
}

// AddSources is Record for a table that needs no entry.
func AddSources(ctx context.Context, conn *sqlx.Conn, table string, sources []Source) error {
	mark, err := Mark(ctx, conn, table)
	if mark == "" || err != nil {
		return err
	}
	const add = `INSERT INTO main.nearish_sources
		(table_name, mark, path, rows_read, rows_skipped, bytes, hash, selection) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`
	for _, s := range sources {
		_, err := conn.ExecContext(ctx, add,
			table, mark, s.Path, s.RowsRead, s.RowsSkipped, s.Bytes, s.Hash, s.Selection)
		if err != nil {
			return err
		}
	}
	return nil
}

// ForgetSources is for a table that no longer has their rows.
func ForgetSources(ctx context.Context, conn *sqlx.Conn, table string) error {
	if version, err := Version(ctx, conn); version < marksVersion || err != nil {
		return err
	}
	_, err := conn.ExecContext(ctx, "DELETE FROM main.nearish_sources WHERE "+ofTable, table)
	return err
}
