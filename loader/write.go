package loader

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"example.com/nearish/core/object"
	"example.com/nearish/loader/internal/tabular"
	"example.com/nearish/loader/internal/value"
)

// A writer puts a gathering's objects in the table. A row is the id, the parts of the id if it has
// several, the time if it is a fix, the other columns that are constant within every object, and the object.
type writer struct {
	plan     *plan
	gathered *gathering
	columns  []column
	idParts  []column
	time     []column // one for fixes, and otherwise none
	others   []column
}

// write writes the table and its entry in the catalogue, all or nothing, and returns the table's columns.
func write(ctx context.Context, p *plan, g *gathering) ([]column, error) {
	others, err := g.others.Table()
	if err != nil {
		return nil, err
	}
	w := writer{plan: p, gathered: g, others: columnsOf(others)}
	var id column
	if p.Time == "" {
		id, w.idParts = idLayout(p.idColumns, g.ids.all())
		id.declaration += " PRIMARY KEY"
	} else {
		id, w.idParts = idLayout(p.ID, tracks(g.ids.all(), len(p.ID)))
		time, err := timeColumn(p.Time, g.ids.all())
		if err != nil {
			return nil, err
		}
		w.time = []column{time}
	}
	obj := column{name: "obj", declaration: "BLOB"}
	names := tabular.Names{id.name: true, obj.name: true, timeName: w.time != nil}
	renamed := func(columns []column) []column {
		for i := range columns {
			columns[i].name = names.Unique(columns[i].name)
		}
		return columns
	}
	w.columns = slices.Concat([]column{id}, renamed(w.idParts), w.time, renamed(w.others), []column{obj})
	err = p.target.transact(ctx, func() error { return w.writeTable(ctx) })
	return w.columns, err
}

func (w *writer) writeTable(ctx context.Context) error {
	p, g := w.plan, w.gathered
	// No lock was held while the files were read.
	now, err := p.inspect(ctx)
	if err != nil {
		return err
	}
	rescaled := now.settled && (!now.scaling.sameFactors(g.scaling) || now.scaling.format1 != g.scaling.format1)
	if rescaled || now.appending && now.lastID != p.table.lastID {
		return fmt.Errorf("table %q changed while the files were read; load them again", p.Table)
	}
	if now.appending {
		if err := w.checkFits(ctx); err != nil {
			return err
		}
	}
	err = p.fill(ctx, now, w.columns, g.tally, g.scaling, func() error { return w.writeIndexed(ctx, now) })
	if err != nil || !p.Index {
		return err
	}
	return p.target.createIndex(ctx, w.columns[0].name, w.columns[len(w.columns)-1].name)
}

// checkFits returns an error if the table that is appended to cannot hold the ids or the times.
func (w *writer) checkFits(ctx context.Context) error {
	target, ids := w.plan.target, w.gathered.ids.all()
	if w.time != nil {
		if err := checkTimesMatch(ctx, target, w.time[0]); err != nil {
			return err
		}
		ids = tracks(ids, len(w.plan.ID))
	}
	return target.checkIDs(ctx, ids)
}

// idLayout returns the column of the ids and, if they are made of several, those of their parts.
func idLayout(names []string, ids iter.Seq[string]) (id column, parts []column) {
	id.name = "id"
	if len(names) > 1 {
		for _, name := range names {
			parts = append(parts, column{name: name})
		}
	}
	for text := range ids {
		id.kind = max(id.kind, idKind(text))
		if parts != nil {
			for i, part := range splitID(text) {
				parts[i].kind = max(parts[i].kind, idKind(part))
			}
		}
	}
	id.declaration = declarations[id.kind] + " NOT NULL"
	return id, parts
}

func (w *writer) writeObjects(ctx context.Context, table tableState) (err error) {
	target := w.plan.target
	onConflict, err := target.onConflict(ctx)
	if err != nil {
		return err
	}
	var existing *existingObjects
	if table.appending && w.time == nil {
		existing, err = openExisting(ctx, w, table, onConflict)
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, existing.close(ctx)) }()
	}
	if hot := w.hotBytes(table); hot > usualCacheBytes {
		restore, err := target.setPragma(ctx, "main.cache_size", -int(hot>>10)) // a negative size is in KiB
		if err != nil {
			return err
		}
		defer restore()
	}
	inserts := newInsert(target.conn, onConflict, target.name(), w.columns)
	defer inserts.close()
	insert := func(rows newRows) error {
		for _, o := range rows.objects {
			if err := table.admit(o, object.Object{}); err != nil {
				return err
			}
		}
		return inserts.run(rows.values)
	}
	unsynced := 0
	for rows, err := range w.rows(ctx) {
		switch {
		case err != nil:
		case existing != nil:
			err = existing.poolInto(ctx, rows, insert)
		default:
			err = insert(rows)
		}
		unsynced += rows.bytes
		if err == nil && unsynced > syncBytes {
			unsynced = 0
			err = target.syncAhead()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

const usualCacheBytes, syncBytes = 2 << 20, 16 << 20

// hotBytes is about how much of the database the rows jump about in: the index of their ids,
// unless those are the table's key, and on an append the rows that it has.
func (w *writer) hotBytes(table tableState) int64 {
	const most, entryBytes = 256 << 20, 20
	ids := &w.gathered.ids
	switch {
	case w.time != nil:
		return 0
	case table.appending:
		return most
	case w.columns[0].kind == value.Integer:
		return 0
	}
	return min(2*int64(len(ids.text)+entryBytes*ids.len()), most)
}
