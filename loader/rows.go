package loader

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strconv"

	"example.com/nearish/core/object"
	"example.com/nearish/core/parallel"
	"example.com/nearish/loader/internal/value"
)

// newRows is some rows that are ready for the table.
type newRows struct {
	values  []any // one row after another
	objects []object.Object
	bytes   int // of the objects, encoded
}

// rows makes all the table's rows, on all cores, in the order in which they are quickest to insert.
func (w *writer) rows(ctx context.Context) iter.Seq2[newRows, error] {
	const mostValues = 1 << 12 // to a task
	order, sortedIDs := w.order()
	size := 1 + min(mostValues/len(w.columns), len(order)/64, 512)
	return parallel.Ordered(ctx, parallel.Spans(len(order), size), func() parallel.Worker[parallel.Span, newRows] {
		m := &maker{accumulator: &w.gathered.accumulator}
		return func(_ context.Context, span parallel.Span) (newRows, error) {
			numbers := order[span.From:span.To]
			rows, err := w.rowsOf(m, numbers)
			for i, number := range numbers {
				if row := rows.values[i*len(w.columns):]; sortedIDs != nil {
					row[0] = sortedIDs[span.From+i]
				} else {
					w.appendID(row[:0], m.ids.at(number))
				}
			}
			return rows, err
		}
	})
}

// rowsOf returns the rows of some objects, but for their ids.
func (w *writer) rowsOf(m *maker, numbers []int32) (rows newRows, err error) {
	width := len(w.columns)
	rows.values = make([]any, len(numbers)*width)
	rows.objects = make([]object.Object, len(numbers))
	m.prefetch(numbers)
	for i, number := range numbers {
		rows.objects[i], err = m.finish(number)
		if err != nil {
			return rows, err
		}
	}
	w.gathered.others.Fill(rows.values[width-1-len(w.others):], width, numbers)

	var encoded []byte
	for i, o := range rows.objects {
		from := len(encoded)
		encoded, err = o.AppendBinary(encoded)
		if err != nil {
			return rows, err
		}
		rows.values[(i+1)*width-1] = encoded[from:]
		rows.bytes += len(encoded) - from
		if i == 0 { // the others are likely to be about as large
			encoded = make([]byte, 0, min(len(encoded)*len(numbers)*9/8, 4<<20))
		}
	}
	return rows, nil
}

// order returns the numbers of the objects and, if they are in the order of integer ids, those. SQLite
// keeps such a table in that order, and filling its pages one after another is many times faster.
func (w *writer) order() (numbers []int32, sortedIDs []int64) {
	type keyed struct {
		id     int64
		number int32
	}
	ids := &w.gathered.ids
	numbers = make([]int32, ids.len())
	for number := range numbers {
		numbers[number] = int32(number)
	}
	if w.time != nil || len(w.plan.idColumns) == 0 || w.columns[0].kind != value.Integer {
		return numbers, nil
	}
	all := make([]keyed, len(numbers))
	for _, number := range numbers {
		id, _ := strconv.ParseInt(ids.at(number), 10, 64) // which the column's kind says it can
		all[number] = keyed{id, number}
	}
	slices.SortFunc(all, func(a, b keyed) int { return cmp.Compare(a.id, b.id) })
	sortedIDs = make([]int64, len(all))
	for i := range all {
		numbers[i], sortedIDs[i] = all[i].number, all[i].id
	}
	return numbers, sortedIDs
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
