package schema

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/jmoiron/sqlx"
)

// A Table is the catalogue's entry for a table of objects.
type Table struct {
	Name        string        `db:"name"`
	IDColumns   List[string]  `db:"id_columns"`
	Axes        List[string]  `db:"axes"`
	Scales      List[float64] `db:"scales"`
	KeepSamples bool          `db:"keep_samples"`
}

// A Source is a file that went into a table.
type Source struct {
	Table       string `db:"table_name"`
	Path        string `db:"path"`
	RowsRead    int64  `db:"rows_read"`
	RowsSkipped int64  `db:"rows_skipped"`
}

// A List is stored as a JSON array.
type List[T any] []T

// Value implements driver.Valuer.
func (l List[T]) Value() (driver.Value, error) {
	text, err := json.Marshal(append([]T{}, l...))
	return string(text), err
}

// Scan implements sql.Scanner.
func (l *List[T]) Scan(value any) error {
	text, ok := value.(string)
	if !ok {
		return fmt.Errorf("the catalogue holds %T where a JSON array belongs", value)
	}
	return json.Unmarshal([]byte(text), (*[]T)(l))
}

// Lookup returns a table's entry, or nil if it has none.
func Lookup(ctx context.Context, db sqlx.QueryerContext, name string) (*Table, error) {
	if version, err := Version(ctx, db); version == 0 || err != nil {
		return nil, err
	}
	table := new(Table)
	err := sqlx.GetContext(ctx, db, table,
		"SELECT name, id_columns, axes, scales, keep_samples FROM main.nearish_tables WHERE name = ?", name)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return table, err
}

// Record writes a table's entry and adds to its sources.
func Record(ctx context.Context, tx Execer, table Table, sources []Source) error {
	if err := Migrate(ctx, tx); err != nil {
		return err
	}
	err := namedExec(ctx, tx, `INSERT OR REPLACE INTO main.nearish_tables (name, id_columns, axes, scales, keep_samples)
		VALUES (:name, :id_columns, :axes, :scales, :keep_samples)`, table)
	for i := 0; i < len(sources) && err == nil; i++ {
		err = namedExec(ctx, tx, `INSERT INTO main.nearish_sources (table_name, path, rows_read, rows_skipped)
			VALUES (:table_name, :path, :rows_read, :rows_skipped)`, sources[i])
	}
	return err
}

// Forget removes whatever the catalogue has on a table.
func Forget(ctx context.Context, tx Execer, name string) error {
	if version, err := Version(ctx, tx); version == 0 || err != nil {
		return err
	}
	_, err := tx.ExecContext(ctx,
		"DELETE FROM main.nearish_tables WHERE name = ?1; DELETE FROM main.nearish_sources WHERE table_name = ?1", name)
	return err
}

func namedExec(ctx context.Context, tx Execer, query string, fields any) error {
	query, args, err := sqlx.Named(query, fields)
	if err == nil {
		_, err = tx.ExecContext(ctx, query, args...)
	}
	return err
}
