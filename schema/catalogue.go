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
	// ScalesUnrecorded says that the objects do not hold their scales, as in format 1.
	// The entry then outlives its table, whose objects may have been copied.
	ScalesUnrecorded bool
}

const entryColumns = "id_columns, axes, scales, keep_samples"

// fields returns where a name and entryColumns are scanned to.
func (t *Table) fields() []any {
	return []any{&t.Name, asList(&t.IDColumns), asList(&t.Axes), asList(&t.Scales), &t.KeepSamples}
}

// Lookup returns the entry of the table that has a name now, or nil if it has none.
// For entries from version 1, see Unmarked.
func Lookup(ctx context.Context, conn *sqlx.Conn, name string) (*Table, error) {
	if version, err := Version(ctx, conn); version < marksVersion || err != nil {
		return nil, err
	}
	const query = "SELECT owner, " + entryColumns + ", scales_unrecorded FROM main.nearish_tables " +
		"JOIN " + marks + " USING (mark) WHERE owner = ?"
	t := new(Table)
	err := conn.QueryRowContext(ctx, query, name).Scan(append(t.fields(), &t.ScalesUnrecorded)...)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return t, err
}

// Record writes a table's entry and adds to its sources. It first creates the catalogue
// or brings it up to date. Call it inside the transaction that writes the table.
func Record(ctx context.Context, conn *sqlx.Conn, t Table, sources []Source) error {
	mark, err := Mark(ctx, conn, t.Name)
	if mark == "" || err != nil {
		return err
	}
	const add = "INSERT OR REPLACE INTO main.nearish_tables (name, " + entryColumns + ", scales_unrecorded, mark) " +
		"VALUES (?, ?, ?, ?, ?, ?, ?)"
	if _, err := conn.ExecContext(ctx, add, append(t.fields(), t.ScalesUnrecorded, mark)...); err != nil {
		return err
	}
	return AddSources(ctx, conn, t.Name, sources)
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
