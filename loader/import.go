package loader

import (
	"context"
	"errors"

	"github.com/jmoiron/sqlx"

	"example.com/nearish/loader/internal/tabular"
)

// Import copies the rows of files, globs and folders into a table with typed
// columns. It reads them twice, so that the types suit every value.
func Import(ctx context.Context, conn *sqlx.Conn, paths []string, options Common) (*Report, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	target := store{conn, &options}
	appending, err := target.appending(ctx)
	if err != nil {
		return nil, err
	}
	reader, err := target.open(ctx, paths, nil)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	if appending {
		if err := followTable(ctx, target, reader); err != nil {
			return nil, err
		}
	}
	table, err := reader.Table(nil)
	if err != nil {
		return nil, err
	}
	if len(table.Names) == 0 {
		return nil, errors.New("the files are empty")
	}
	columns := columnsOf(table)
	counted := newTally(&options)
	insert := func() error { return copyRows(ctx, target, table, columns, counted) }
	err = target.transact(ctx, func() error { return target.fillImported(ctx, columns, counted, insert) })
	return counted.report(columns, reader.Guesses()), err
}

func copyRows(ctx context.Context, target store, table *tabular.Table, columns []column, counted *tally) error {
	onConflict, err := target.onConflict(ctx)
	if err != nil {
		return err
	}
	inserts := newInsert(target.conn, onConflict, target.name(), columns)
	defer inserts.close()
	for rows, err := range table.Rows() {
		if err != nil {
			return err
		}
		values, skips := validRows(rows, len(columns))
		if err := counted.add(rows.Batch, skips); err != nil {
			return err
		}
		if err := inserts.run(values); err != nil {
			return err
		}
	}
	counts := &counted.counts
	nothingToAppend := target.options.Append && counts.RowsRead == 0
	if counts.RowsRead == counts.RowsSkipped() && !nothingToAppend {
		return errors.New("no row can be used: " + counts.Summary())
	}
	return nil
}

func validRows(rows tabular.Rows, width int) (values []any, skips []Skip) {
	if rows.Invalid == nil {
		return rows.Values, nil
	}
	for row := range rows.Len() {
		if bad := rows.Invalid[row]; bad != nil {
			skips = append(skips, skipOf(bad))
		} else {
			values = append(values, rows.Values[row*width:][:width]...)
		}
	}
	return values, skips
}
