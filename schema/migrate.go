// Package schema owns the tables that nearish adds to a database: the catalogue
// of loaded tables, and the version of that catalogue. Their names start with
// "nearish_". Everything else, user_version included, belongs to the application.
package schema

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/jmoiron/sqlx"
)

// Prefix starts the name of every table that this package owns.
const Prefix = "nearish_"

// IndexPrefix starts the name of every part of a stored index, which dist_create_index makes.
const IndexPrefix = Prefix + "index_"

// Migration n takes the catalogue from version n − 1 to n. None is ever edited
// after its release.
//
//go:embed migrations/*.sql
var migrationFiles embed.FS

func migrations() []string {
	names, _ := fs.Glob(migrationFiles, "migrations/*.sql") // fails only on a bad pattern
	return names
}

// ErrNewer is the error, wrapped with the versions, for a database that a later release wrote.
var ErrNewer = errors.New("the database was written by a newer nearish")

// Version returns the version of the catalogue, which is 0 if there is none. It
// fails with ErrNewer for a version that this release does not know.
func Version(ctx context.Context, db sqlx.QueryerContext) (version int, err error) {
	if exists, err := Exists(ctx, db, "nearish_schema"); !exists || err != nil {
		return 0, err
	}
	if err := sqlx.GetContext(ctx, db, &version, "SELECT max(version) FROM main.nearish_schema"); err != nil {
		return 0, fmt.Errorf("reading the version in nearish_schema: %w", err)
	}
	if known := len(migrations()); version > known {
		return 0, fmt.Errorf("%w: its schema is version %d and this release knows up to %d; upgrade nearish to open it",
			ErrNewer, version, known)
	}
	return max(version, 0), nil
}

// migrate creates the catalogue or brings it up to date.
func migrate(ctx context.Context, conn *sqlx.Conn) error {
	version, err := Version(ctx, conn)
	if err != nil {
		return err
	}
	for _, name := range migrations()[version:] {
		script, err := migrationFiles.ReadFile(name)
		if err != nil {
			return err
		}
		version++
		step := fmt.Sprintf("%s; UPDATE main.nearish_schema SET version = %d", script, version)
		if _, err := conn.ExecContext(ctx, step); err != nil {
			return fmt.Errorf("migrating the catalogue to version %d: %w", version, err)
		}
	}
	return nil
}

// Exists reports whether the main database has a table, view or index of that name.
func Exists(ctx context.Context, db sqlx.QueryerContext, name string) (exists bool, err error) {
	kind, err := Kind(ctx, db, name)
	return kind != "", err
}

// Kind returns "table", "virtual table", "view" or "index" for what has a name in the main database, or "".
func Kind(ctx context.Context, db sqlx.QueryerContext, name string) (kind string, err error) {
	const query = `SELECT ifnull(max(iif(sql LIKE 'CREATE VIRTUAL %', 'virtual table', type)), '')
		FROM main.sqlite_schema WHERE type != 'trigger' AND name = ? COLLATE NOCASE`
	err = sqlx.GetContext(ctx, db, &kind, query, name)
	return kind, err
}

// Quote makes any name an SQL identifier.
func Quote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }
