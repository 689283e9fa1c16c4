package loader

import (
	"context"
	"errors"

	"github.com/jmoiron/sqlx"

	"example.com/nearish/loader/tabular"
)

// Import copies the rows of files, globs and folders into a table with typed
// columns. It reads them twice, so that the types suit every value.
func Import(ctx context.Context, conn *sqlx.Conn, paths []string, options Common) (*Report, error) {
	target, report := store{conn, &options}, new(Report)
	if err := options.check(); err != nil {
		return nil, err
	}
	if _, err := target.appending(ctx); err != nil {
		return nil, err
	}
	reader, err := tabular.Open(ctx, paths, options.Stdin, options.Reading)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	table, err := reader.Table(nil)
	if err != nil {
		return nil, err
	}
	if report.Columns, report.Guesses = columnsOf(table), reader.Guesses(); len(table.Names) == 0 {
		return nil, errors.New("the files are empty")
	}
	return report, target.transact(ctx, func() error {
		appending, err := target.appending(ctx)
		if err != nil {
			return err
		}
		if err := target.prepare(ctx, report.Columns, appending); err != nil {
			return err
		}
		for rows, err := range table.Rows() {
			if err != nil {
				return err
			}
			values, skips := validRows(rows, len(table.Names))
			if err := report.count(&options, rows.Batch, skips); err != nil {
				return err
			}
			if err := insert(conn, target.name(), report.Columns, values); err != nil {
				return err
			}
		}
		return nil
	})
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
