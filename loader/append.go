package loader

import (
	"context"
	"database/sql/driver"
	"fmt"
	"strings"

	"example.com/nearish/core/object"
	"example.com/nearish/core/parallel"
	"example.com/nearish/schema"
)

// existingObjects pools new objects into those that a table has.
type existingObjects struct {
	target       store
	table        tableState
	read, update *bulk
	width        int // of a new row
	others       int // how many of its values, before the last, are the other columns
	indexed      bool
	// collated says that ids may be equal to the table although they differ, as under NOCASE.
	collated bool
}

// passingIndex is made for the length of an append, if the table's ids have no index.
const passingIndex = schema.Prefix + "appending"

func openExisting(ctx context.Context, w *writer, table tableState, onConflict string) (*existingObjects, error) {
	target := w.plan.target
	e := &existingObjects{target: target, table: table, width: len(w.columns), others: len(w.others)}
	e.read = newBulk(target.conn, "SELECT new.column1, old.obj FROM (VALUES ",
		") AS new CROSS JOIN "+target.name()+" AS old ON old.id = new.column2", 2)

	// Another column keeps its value only while that is true of all the object's rows.
	changes := "obj = new.column" + fmt.Sprint(e.others+2)
	for i, c := range w.columns[e.width-1-e.others : e.width-1] {
		changes += fmt.Sprintf(", %s = iif(old.%[1]s = new.column%d, old.%[1]s, NULL)", schema.Quote(c.name), i+2)
	}
	e.update = newBulk(target.conn, "UPDATE "+onConflict+" "+target.name()+" AS old SET "+changes+" FROM (VALUES ",
		") AS new WHERE old.id = new.column1", e.others+2)
	const mayCollate = `SELECT count(*) > 0 FROM main.sqlite_schema
		WHERE name = ? COLLATE NOCASE AND (type = 'view' OR sql LIKE '%collate%')`
	if err := target.conn.GetContext(ctx, &e.collated, mayCollate, target.options.Table); err != nil {
		return nil, err
	}
	return e, e.ensureIndex(ctx)
}

func (e *existingObjects) ensureIndex(ctx context.Context) error {
	conn, name := e.target.conn, e.target.options.Table
	var ignored any
	var step, kind string
	explained := conn.QueryRowContext(ctx, "EXPLAIN QUERY PLAN SELECT obj FROM "+e.target.name()+" WHERE id = 1")
	if err := explained.Scan(&ignored, &ignored, &ignored, &step); err != nil {
		return err
	}
	const kindOfTable = "SELECT type FROM pragma_table_list(?) WHERE schema = 'main'"
	if err := conn.GetContext(ctx, &kind, kindOfTable, name); err != nil {
		return err
	}
	e.indexed = kind == "table" && !strings.HasPrefix(step, "SEARCH")
	if !e.indexed {
		return nil
	}
	_, err := conn.ExecContext(ctx, fmt.Sprintf("CREATE INDEX main.%s ON %s (id)", passingIndex, schema.Quote(name)))
	return err
}

func (e *existingObjects) close(ctx context.Context) (err error) {
	e.read.close()
	e.update.close()
	if e.indexed {
		_, err = e.target.conn.ExecContext(ctx, "DROP INDEX IF EXISTS main."+passingIndex)
	}
	return err
}

// poolInto pools the rows whose ids the table has into its own, and inserts the rest.
func (e *existingObjects) poolInto(ctx context.Context, rows newRows, insert func(newRows) error) error {
	if e.collated && len(rows.objects) > 1 {
		return e.poolSingly(ctx, rows, insert)
	}
	old, err := e.find(rows)
	if err != nil {
		return err
	}
	pooled := make([][]byte, len(rows.objects))
	err = parallel.Each(ctx, len(pooled), 16, func() func(int) error {
		return func(i int) (err error) {
			if encoded, found := old[i]; found {
				pooled[i], err = e.pool(encoded, rows.objects[i], rows.values[i*e.width])
			}
			return err
		}
	})
	if err != nil {
		return err
	}
	var rest newRows
	var changes []any
	for i, o := range rows.objects {
		row := rows.values[i*e.width:][:e.width]
		if pooled[i] == nil {
			rest.values = append(rest.values, row...)
			rest.objects = append(rest.objects, o)
			continue
		}
		changes = append(changes, row[0])
		changes = append(changes, row[e.width-1-e.others:e.width-1]...)
		changes = append(changes, pooled[i])
	}
	if err := e.update.run(changes); err != nil {
		return err
	}
	return insert(rest)
}

// poolSingly writes each row before it looks for the next, which may then find it.
func (e *existingObjects) poolSingly(ctx context.Context, rows newRows, insert func(newRows) error) error {
	for i := range rows.objects {
		one := newRows{values: rows.values[i*e.width:][:e.width], objects: rows.objects[i:][:1]}
		if err := e.poolInto(ctx, one, insert); err != nil {
			return err
		}
	}
	return nil
}

// find returns what the table holds for the rows whose ids it has, by their position.
func (e *existingObjects) find(rows newRows) (map[int]any, error) {
	var wanted []any
	for i := range rows.objects {
		wanted = append(wanted, int64(i), rows.values[i*e.width])
	}
	found := map[int]any{}
	err := e.read.query(wanted, func(row []driver.Value) error {
		i := int(row[0].(int64))
		if _, again := found[i]; again {
			return fmt.Errorf("the table has several rows whose id is %v, so --append cannot tell which to add to",
				rows.values[i*e.width])
		}
		found[i] = row[1]
		return nil
	})
	return found, err
}

func (e *existingObjects) pool(stored any, o object.Object, id any) ([]byte, error) {
	var old object.Object
	if err := old.Scan(stored); err != nil {
		return nil, fmt.Errorf("object %v of the table: %w", id, err)
	}
	if err := e.table.admit(o, old); err != nil {
		return nil, err
	}
	builder := object.Builder{KeepSamples: e.table.entry.KeepSamples}
	for _, part := range []object.Object{old, o} {
		if part.IsZero() {
			continue
		}
		if err := builder.Pool(part, 1); err != nil {
			return nil, fmt.Errorf("adding to object %v: %w", id, err)
		}
	}
	return builder.Object().Bytes(), nil
}
