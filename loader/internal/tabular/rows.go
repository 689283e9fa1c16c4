package tabular

import (
	"cmp"
	"iter"
	"slices"

	"example.com/nearish/loader/internal/value"
)

// A Table is the columns of all a reader's files, matched by name and typed.
type Table struct {
	Names []string
	Kinds []value.Kind

	reader *Reader
	fields map[*File][]Field // by column of the table; a file that lacks one has a nil Column
}

// Table reads every row to find the columns and their types. Columns without a
// name or a value are left out, and so are those that keep rejects, if it is set.
func (r *Reader) Table(keep func(*Column) bool) (*Table, error) {
	if err := cmp.Or(r.survey(), r.CheckRules()); err != nil {
		return nil, err
	}
	return r.tableOf(keep)
}

// tableOf is Table for columns that have been profiled.
func (r *Reader) tableOf(keep func(*Column) bool) (*Table, error) {
	t := &Table{reader: r, fields: map[*File][]Field{}}
	var first []*Column // of each column of the table
	var formats [][]value.Format
	names := Names{}
	for _, f := range r.files {
		columns := slices.DeleteFunc(f.allColumns(), func(c *Column) bool {
			return c.written == "" && c.profile.IsEmpty() || keep != nil && !keep(c)
		})
		slices.SortStableFunc(columns, func(a, b *Column) int { return cmp.Compare(a.rank, b.rank) })
		positions := match(first, columns)
		for i, c := range columns {
			field, err := f.storedField(c)
			if err != nil {
				return nil, f.fail(err)
			}
			at := positions[i]
			if at < 0 {
				at = len(first)
				first = append(first, c)
				formats = append(formats, nil)
				t.Names = append(t.Names, names.Unique(c.Name))
			}
			t.fields[f] = append(t.fields[f], make([]Field, len(first)-len(t.fields[f]))...)
			t.fields[f][at] = field
			formats[at] = append(formats[at], field.Format)
		}
		if len(first) > MaxColumns {
			return nil, f.fail(errManyColumns)
		}
	}
	for _, all := range formats {
		t.Kinds = append(t.Kinds, value.Join(all))
	}
	// What is text in one file must not be read as a number in another.
	for _, fields := range t.fields {
		for i := range fields {
			if t.Kinds[i] == value.Text && fields[i].Kind != value.Times {
				fields[i].Kind = value.Text
			}
		}
	}
	return t, nil
}

// storedField decides how to read a column that goes into a table.
func (f *File) storedField(c *Column) (Field, error) {
	field, err := f.decide(c, f.reader.targetOf(c))
	if err == nil && field.Kind == value.Times && c.stated.Kind == value.Empty {
		err = f.reader.everywhere[Fold(c.Name)].CheckZones(c.Name)
	}
	return field, cmp.Or(c.checkName(), err)
}

// Format is how a column of the table is read, in the first file that has it.
func (t *Table) Format(column int) *value.Format {
	for _, f := range t.reader.files {
		if fields := t.fields[f]; column < len(fields) && fields[column].Column != nil {
			return &fields[column].Format
		}
	}
	return nil
}

// match returns the position among known of each of a file's columns, or -1: by
// its exact name, else ignoring case and spacing.
func match(known, columns []*Column) []int {
	positions := slices.Repeat([]int{-1}, len(columns))
	taken := make([]bool, len(known))
	for _, key := range []func(*Column) string{
		func(c *Column) string { return cmp.Or(c.written, c.Name) },
		func(c *Column) string { return Fold(c.Name) },
	} {
		free := map[string][]int{}
		for at, c := range known {
			if !taken[at] {
				free[key(c)] = append(free[key(c)], at)
			}
		}
		for i, c := range columns {
			if candidates := free[key(c)]; positions[i] < 0 && len(candidates) > 0 {
				positions[i] = candidates[0]
				taken[candidates[0]] = true
				free[key(c)] = candidates[1:]
			}
		}
	}
	return positions
}

// Rows is a batch as typed values.
type Rows struct {
	*Batch
	// Values holds each row's values for the columns of the Table, one row after
	// another. They are nil, int64, float64 or string.
	Values []any
	// Invalid holds the rows that have a cell which is not valid text.
	Invalid map[int]*BadRowError
}

// Convert types a batch.
func (t *Table) Convert(b *Batch) Rows {
	rows := Rows{Batch: b, Values: make([]any, b.Len()*len(t.Names))}
	for i := range t.fields[b.File] {
		field := &t.fields[b.File][i]
		position := field.Position(b)
		for row := 0; position >= 0 && row < b.Len(); row++ {
			typed, ok := field.Typed(b.Cell(row, position))
			rows.Values[row*len(t.Names)+i] = typed
			if !ok {
				if rows.Invalid == nil {
					rows.Invalid = map[int]*BadRowError{}
				}
				rows.Invalid[row] = b.BadCell(row, position, "")
			}
		}
	}
	return rows
}

// Rows yields all the rows, in batches.
func (t *Table) Rows() iter.Seq2[Rows, error] {
	return Each(t.reader, Always, func(*File) (func(*Batch) (Rows, error), error) {
		return func(b *Batch) (Rows, error) { return t.Convert(b), nil }, nil
	})
}
