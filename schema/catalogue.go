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
	Name        string
	IDColumns   []string  // that the id is made of; a bucket is COLUMN=DURATION, and the time of fixes COLUMN=fix
	Axes        []string  // the columns of the coordinates, if the objects were made from some
	Scales      []float64 // what each of Axes was multiplied by
	KeepSamples bool
}

// A Source is a file that went into a table.
type Source struct {
	Table, Path           string
	RowsRead, RowsSkipped int64
}

// Lookup returns a table's entry, or nil if it has none.
func Lookup(ctx context.Context, conn *sqlx.Conn, name string) (*Table, error) {
	if version, err := Version(ctx, conn); version == 0 || err != nil {
		return nil, err
	}
	const query = "SELECT name, id_columns, axes, scales, keep_samples FROM main.nearish_tables WHERE name = ?"
	t := new(Table)
	row := conn.QueryRowContext(ctx, query, name)
	err := row.Scan(&t.Name, asList(&t.IDColumns), asList(&t.Axes), asList(&t.Scales), &t.KeepSamples)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return t, err
}

// Record writes a table's entry and adds to its sources. It first creates the catalogue
// or brings it up to date. Call it inside the transaction that writes the table.
func Record(ctx context.Context, conn *sqlx.Conn, t Table, sources []Source) error {
	const (
		addTable = `INSERT OR REPLACE INTO main.nearish_tables (name, id_columns, axes, scales, keep_samples)
			VALUES (?, ?, ?, ?, ?)`
		addSource = "INSERT INTO main.nearish_sources (table_name, path, rows_read, rows_skipped) VALUES (?, ?, ?, ?)"
	)
	if err := migrate(ctx, conn); err != nil {
		return err
	}
	_, err := conn.ExecContext(ctx, addTable,
		t.Name, asList(&t.IDColumns), asList(&t.Axes), asList(&t.Scales), t.KeepSamples)
	if err != nil {
		return err
	}
	for _, s := range sources {
		if _, err := conn.ExecContext(ctx, addSource, s.Table, s.Path, s.RowsRead, s.RowsSkipped); err != nil {
			return err
		}
	}
	return nil
}

// Forget removes whatever the catalogue has on a table.
func Forget(ctx context.Context, conn *sqlx.Conn, name string) error {
	if version, err := Version(ctx, conn); version == 0 || err != nil {
		return err
	}
	_, err := conn.ExecContext(ctx,
		"DELETE FROM main.nearish_tables WHERE name = ?1; DELETE FROM main.nearish_sources WHERE table_name = ?1", name)
	return err
}

// A list is stored as a JSON array.
type list[T any] []T

func asList[T any](items *[]T) *list[T] { return (*list[T])(items) }

// Value implements driver.Valuer.
func (l *list[T]) Value() (driver.Value, error) {
	text, err := json.Marshal(append([]T{}, *l...)) // [] and not null, if it is nil
	return string(text), err
}

// Scan implements sql.Scanner.
func (l *list[T]) Scan(value any) error {
	text, ok := value.(string)
	if !ok {
		return fmt.Errorf("the catalogue holds %T where a JSON array belongs", value)
	}
	return json.Unmarshal([]byte(text), (*[]T)(l))
}
