package loader

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"example.com/nearish/loader/tabular"
	"example.com/nearish/schema"
)

// write puts the pool's objects in the table. A row is the id, the parts of the id
// if it has several, the other columns if each object has one row, and the object.
func (l *load) write(ctx context.Context) error {
	columns, parts := l.idLayout()
	others, err := l.otherColumns()
	if err != nil {
		return err
	}
	names := tabular.Names{}
	columns = append(append(columns, columnsOf(others)...), Column{Name: "obj", declaration: "BLOB"})
	for _, reserved := range []string{"id", "obj"} {
		names.Unique(reserved)
	}
	for i := 1; i < len(columns)-1; i++ {
		columns[i].Name = names.Unique(columns[i].Name)
	}
	l.report.Columns = columns
	return l.target.transact(ctx, func() error {
		planned, lastID := slices.Clone(l.entry.Scales), l.lastID
		appending, err := l.checkTable(ctx)
		if err != nil {
			return err
		}
		if !slices.Equal(planned, l.entry.Scales) || lastID != l.lastID {
			return fmt.Errorf("table %q changed while the files were read; load them again", l.Table)
		}
		if err := l.target.prepare(ctx, columns, appending); err != nil {
			return err
		}
		if err := l.writeObjects(ctx, columns, parts, others, appending); err != nil {
			return err
		}
		return schema.Record(ctx, l.target.conn, l.entry, l.report.sources)
	})
}

// idLayout returns the column of the id and those of its parts, and how many the latter are.
func (l *load) idLayout() (columns []Column, parts int) {
	columns = []Column{{Name: "id"}}
	if names := l.idColumns(); len(names) > 1 {
		for _, name := range names {
			columns = append(columns, Column{Name: name})
		}
	}
	for _, id := range l.pool.ids {
		columns[0].Kind = max(columns[0].Kind, idKind(id))
		if len(columns) > 1 {
			for i, part := range splitID(id) {
				columns[1+i].Kind = max(columns[1+i].Kind, idKind(part))
			}
		}
	}
	columns[0].declaration = declarations[columns[0].Kind] + " NOT NULL PRIMARY KEY"
	return columns, len(columns) - 1
}

// otherColumns returns the columns that stay in the table: none if an object has several rows.
func (l *load) otherColumns() (*tabular.Table, error) {
	if l.repeats || l.Moments {
		return new(tabular.Table), nil
	}
	var inID []*tabular.Column
	for _, f := range l.reader.Files() {
		for _, name := range l.ID {
			inID = append(inID, f.Column(name))
		}
	}
	return l.reader.Table(func(c *tabular.Column) bool { return !slices.Contains(inID, c) })
}

// otherValues yields the other columns of each object's one row.
func (l *load) otherValues(others *tabular.Table) iter.Seq2[[]any, error] {
	return func(yield func([]any, error) bool) {
		wanted, before, width := l.firstRows, int64(0), len(others.Names)
		for rows, err := range others.Rows() {
			if err != nil {
				yield(nil, err)
				return
			}
			for ; len(wanted) > 0 && wanted[0] < before+int64(rows.Len()); wanted = wanted[1:] {
				row := int(wanted[0] - before)
				if bad := rows.Invalid[row]; bad != nil {
					err = bad
				}
				if !yield(rows.Values[row*width:][:width], err) {
					return
				}
			}
			before += int64(rows.Len())
		}
		yield(nil, errors.New("a file changed while it was read"))
	}
}

func (l *load) writeObjects(ctx context.Context, columns []Column, parts int, others *tabular.Table, appending bool) error {
	nextOthers, stop := iter.Pull2(l.otherValues(others))
	defer stop()
	var existing *existingObjects
	if appending {
		var err error
		if existing, err = l.openExisting(ctx); err != nil {
			return err
		}
		defer existing.close()
	}
	ids, values := l.pool.ids, []any(nil)
	for objects, err := range l.pool.objects(ctx) {
		for i := 0; i < len(objects) && err == nil; i, ids = i+1, ids[1:] {
			start := len(values)
			values = append(values, idValue(ids[0], columns[0].Kind))
			if parts > 0 {
				for j, part := range splitID(ids[0]) {
					values = append(values, idValue(part, columns[1+j].Kind))
				}
			}
			if len(others.Names) > 0 {
				var row []any
				row, err, _ = nextOthers()
				values = append(values, row...)
			}
			values = append(values, objects[i].Bytes())
			if appending && err == nil {
				var pooled bool
				if pooled, err = existing.poolInto(ctx, values[start], objects[i]); pooled {
					values = values[:start]
				}
			}
		}
		const valuesPerInsert = 1 << 13
		if err == nil && (len(values) >= valuesPerInsert || len(ids) == 0 || l.entry.KeepSamples) {
			err, values = insert(l.target.conn, l.target.name(), columns, values), values[:0]
		}
		if err != nil {
			return err
		}
	}
	return nil
}
