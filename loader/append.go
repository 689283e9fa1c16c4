package loader

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"example.com/nearish/core/object"
)

// existingObjects pools new objects into those that a table has.
type existingObjects struct {
	read, update *sql.Stmt
	table        tableState
}

func openExisting(ctx context.Context, target store, state tableState) (e *existingObjects, err error) {
	e = &existingObjects{table: state}
	conn, table := target.conn, target.name()
	e.read, err = conn.PrepareContext(ctx, "SELECT obj, count(*) FROM "+table+" WHERE id = ?")
	if err != nil {
		return nil, err
	}
	e.update, err = conn.PrepareContext(ctx, "UPDATE "+table+" SET obj = ? WHERE id = ?")
	if err != nil {
		return nil, errors.Join(err, e.read.Close())
	}
	return e, nil
}

func (e *existingObjects) close() {
	e.read.Close()
	e.update.Close()
}

// poolInto reports whether the table has the id, and if so pools o into its object.
func (e *existingObjects) poolInto(ctx context.Context, id any, o object.Object) (pooled bool, err error) {
	ctx = context.WithoutCancel(ctx) // watching it would cost a goroutine a row
	var old object.Object
	var rows int
	if err := e.read.QueryRowContext(ctx, id).Scan(&old, &rows); err != nil {
		return false, err
	}
	if rows > 1 {
		return false, fmt.Errorf("the table has %d rows whose id is %v, so --append cannot tell which to add to",
			rows, id)
	}
	if err := e.table.admit(o, old); err != nil || rows == 0 {
		return false, err
	}
	if !old.IsZero() {
		builder := object.Builder{KeepSamples: e.table.entry.KeepSamples}
		if err := errors.Join(builder.Pool(old, 1), builder.Pool(o, 1)); err != nil {
			return false, fmt.Errorf("object %v: %w", id, err)
		}
		o = builder.Object()
	}
	_, err = e.update.ExecContext(ctx, o, id)
	return true, err
}
