package loader

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"example.com/nearish/core/object"
	"example.com/nearish/loader/internal/tabular"
)

// A writer puts a gathering's objects in the table. A row is the id, the parts of the id
// if it has several, the time if it is a fix, the other columns if each object has one row, and the object.
type writer struct {
	plan     *plan
	gathered *gathering
	columns  []column
	idParts  []column
	time     []column // one for fixes, and otherwise none
	others   *tabular.Table
}

// write writes the table and its entry in the catalogue, all or nothing, and returns the table's columns.
func write(ctx context.Context, p *plan, reader *tabular.Reader, g *gathering) ([]column, error) {
	others, err := otherColumns(p, reader, g)
	if err != nil {
		return nil, err
	}
	w := writer{plan: p, gathered: g, others: others}
	var id column
	if p.Time == "" {
		id, w.idParts = idLayout(p.idColumns, slices.Values(g.ids))
		id.declaration += " PRIMARY KEY"
	} else {
		id, w.idParts = idLayout(p.ID, tracks(g.ids, len(p.ID)))
		time, err := timeColumn(p.Time, g.ids)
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
	w.columns = slices.Concat([]column{id}, renamed(w.idParts), w.time, renamed(columnsOf(others)), []column{obj})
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
	if now.appending && w.time != nil {
		if err := checkTimesMatch(ctx, p.target, w.time[0]); err != nil {
			return err
		}
	}
	return p.fill(ctx, now, w.columns, g.tally, g.scaling, func() error { return w.writeObjects(ctx, now) })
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

// otherColumns returns the columns that stay in the table: none if an object has several rows.
func otherColumns(p *plan, reader *tabular.Reader, g *gathering) (*tabular.Table, error) {
	if g.repeats || p.Moments {
		return new(tabular.Table), nil
	}
	var inID []*tabular.Column
	for _, f := range reader.Files() {
		for _, name := range p.ID {
			inID = append(inID, f.Column(name))
		}
		if p.Time != "" {
			inID = append(inID, f.Column(p.Time))
		}
	}
	return reader.Table(func(c *tabular.Column) bool { return !slices.Contains(inID, c) })
}

// otherValues yields the other columns of each object's one row.
func (w *writer) otherValues() iter.Seq2[[]any, error] {
	return func(yield func([]any, error) bool) {
		wanted := w.gathered.firstRows
		width := len(w.others.Names)
		var before int64
		for rows, err := range w.others.Rows() {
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

func (w *writer) writeObjects(ctx context.Context, table tableState) error {
	target := w.plan.target
	nextOthers, stop := iter.Pull2(w.otherValues())
	defer stop()
	var existing *existingObjects
	if table.appending && w.time == nil {
		var err error
		existing, err = openExisting(ctx, target, table)
		if err != nil {
			return err
		}
		defer existing.close()
	}
	ids := w.gathered.ids
	pending := pendingRows{target: target, columns: w.columns}
	var row []any
	for objects, err := range w.gathered.objects(ctx) {
		if err != nil {
			return err
		}
		for i, o := range objects {
			row = w.appendID(row[:0], ids[i])
			if len(w.others.Names) > 0 {
				others, err, _ := nextOthers()
				if err != nil {
					return err
				}
				row = append(row, others...)
			}
			if existing != nil {
				pooled, err := existing.poolInto(ctx, row[0], o)
				if err != nil {
					return err
				}
				if pooled {
					continue
				}
			} else if err := table.admit(o, object.Object{}); err != nil {
				return err
			}
			if err := pending.add(row, o); err != nil {
				return err
			}
		}
		ids = ids[len(objects):]
	}
	return pending.flush()
}

// appendID appends the values of an id, of its parts and of a fix's time.
func (w *writer) appendID(values []any, id string) []any {
	var time string
	if w.time != nil {
		id, time = splitFix(id, len(w.plan.ID))
	}
	values = append(values, idValue(id, w.columns[0].kind))
	if w.idParts != nil {
		for i, part := range splitID(id) {
			values = append(values, idValue(part, w.idParts[i].kind))
		}
	}
	if w.time != nil {
		values = append(values, timeValue(time))
	}
	return values
}

// pendingRows holds new rows back, because inserting many at once is faster.
type pendingRows struct {
	target  store
	columns []column
	values  []any
	encoded []byte // holds the objects among values
}

// add takes a row's values but for its last, and the object that ends it.
func (p *pendingRows) add(row []any, o object.Object) error {
	const mostValues, mostBytes = 1 << 13, 4 << 20
	encoded, err := o.AppendBinary(p.encoded)
	if err != nil {
		return err
	}
	p.values = append(p.values, row...)
	p.values = append(p.values, encoded[len(p.encoded):])
	p.encoded = encoded
	if len(p.values) < mostValues && len(p.encoded) < mostBytes {
		return nil
	}
	return p.flush()
}

func (p *pendingRows) flush() error {
	err := insert(p.target.conn, p.target.name(), p.columns, p.values)
	p.values = p.values[:0]
	p.encoded = p.encoded[:0]
	return err
}
