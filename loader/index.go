package loader

import (
	"context"
	"fmt"

	"example.com/nearish/schema"
)

// storedIndex returns the id and the object column of the table's stored index, or nil if it has none.
func (s store) storedIndex(ctx context.Context) (columns []string, err error) {
	const query = `SELECT c.name FROM pragma_index_list(?, 'main') AS i, pragma_index_info(i.name, 'main') AS c
		WHERE i.name GLOB ? ORDER BY c.seqno`
	err = s.conn.SelectContext(ctx, &columns, query, s.options.Table, schema.IndexPrefix+"*")
	if len(columns) == 1 {
		columns = []string{"rowid", columns[0]}
	}
	return columns, err
}

// createIndex does nothing if the table has that index already.
func (s store) createIndex(ctx context.Context, id, obj string) error {
	_, err := s.conn.ExecContext(ctx, "SELECT dist_create_index(?, ?, ?)", "main."+s.options.Table, id, obj)
	if err != nil {
		return fmt.Errorf("indexing table %q: %s", s.options.Table, sqlMessage(err))
	}
	return nil
}

// withoutIndex runs write with the table's stored index set aside, if it has one, and then builds that again.
func (s store) withoutIndex(ctx context.Context, write func() error) error {
	columns, err := s.storedIndex(ctx)
	if err != nil {
		return err
	}
	if columns == nil {
		return write()
	}
	if _, err := s.conn.ExecContext(ctx, "SELECT dist_drop_index(?)", "main."+s.options.Table); err != nil {
		return err
	}
	if err := write(); err != nil {
		return err
	}
	return s.createIndex(ctx, columns[0], columns[1])
}

// outgrowsIndex reports whether building the table's index again is faster than having it follow some more rows.
func (s store) outgrowsIndex(ctx context.Context, rows int) (outgrows bool, err error) {
	const followingCosts = 16 // times as much for each row
	query := "SELECT count(*) < ?1 FROM (SELECT 1 FROM " + s.name() + " LIMIT ?1)"
	err = s.conn.GetContext(ctx, &outgrows, query, followingCosts*rows)
	return outgrows, err
}

// writeIndexed is writeObjects for a table that may have a stored index.
func (w *writer) writeIndexed(ctx context.Context, table tableState) error {
	target := w.plan.target
	write := func() error { return w.writeObjects(ctx, table) }
	has, err := target.storedIndex(ctx)
	if err != nil {
		return err
	}
	if has == nil {
		return write()
	}
	outgrows, err := target.outgrowsIndex(ctx, w.gathered.ids.len())
	if err != nil {
		return err
	}
	if outgrows {
		return target.withoutIndex(ctx, write)
	}
	return write()
}
