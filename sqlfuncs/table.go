package sqlfuncs

import (
	"iter"
	"slices"

	"example.com/nearish/sqlfuncs/internal/glue"
)

// resultRows are the rows of one call of a table function.
type resultRows interface {
	next() (bool, error)
	column(i int, out glue.Result)
	close()
}

func (f *Function) newTable(on *conn) *glue.Table {
	// A call is dear, so the planner should make it once and look its rows up in
	// other tables, not make it again for each of theirs.
	table := &glue.Table{Columns: f.Columns, Cost: 1e9, Rows: 1e4}
	for _, p := range f.params {
		table.Params = append(table.Params, p.name)
	}
	table.NewCursor = func() glue.Cursor { return &cursor{call: f.newCall(on)} }
	return table
}

type cursor struct {
	call *call
	rows resultRows // nil if there are none
}

func (c *cursor) Start(args glue.Args, used glue.Set) error {
	c.Close()
	null, err := c.call.read(c.call.params, args)
	if null || err != nil {
		return err
	}
	c.call.used = used
	c.rows, err = c.call.table(c.call)
	return c.call.named(err)
}

func (c *cursor) Next() (bool, error) {
	if c.rows == nil {
		return false, nil
	}
	more, err := c.rows.next()
	return more, c.call.named(err)
}

func (c *cursor) Column(i int, out glue.Result) { c.rows.column(i, out) }

func (c *cursor) Close() {
	if c.rows != nil {
		c.rows.close()
		c.rows = nil
	}
}

// readsProb reports whether the statement reads the table function's column prob.
func (c *call) readsProb() bool { return c.used.Has(slices.Index(c.Columns, "prob")) }

// batchRows walks through rows that come in batches.
type batchRows[T any] struct {
	batch []T
	at    int
	pull  func() ([]T, error, bool) // nil if there is just the one batch
	stop  func()
	value func(row *T, column int, out glue.Result)
}

// streamed returns rows that are computed as the statement asks for them.
func streamed[T any](batches iter.Seq2[[]T, error], value func(row *T, column int, out glue.Result)) resultRows {
	rows := &batchRows[T]{value: value}
	rows.pull, rows.stop = iter.Pull2(batches)
	return rows
}

// listed returns rows that are all there already.
func listed[T any](all []T, value func(row *T, column int, out glue.Result)) resultRows {
	return &batchRows[T]{batch: all, at: -1, value: value}
}

func (r *batchRows[T]) next() (more bool, err error) {
	for r.at++; r.at >= len(r.batch); r.at = 0 {
		if r.pull == nil {
			return false, nil
		}
		if r.batch, err, more = r.pull(); !more || err != nil {
			return false, err
		}
	}
	return true, nil
}

func (r *batchRows[T]) column(i int, out glue.Result) { r.value(&r.batch[r.at], i, out) }

func (r *batchRows[T]) close() {
	if r.stop != nil {
		r.stop()
	}
}
