package functions

import (
	"iter"

	"example.com/nearish/sqlfuncs/internal/glue"
)

// rows are the result of one call of a table function.
type rows interface {
	next() (bool, error)
	column(i int, out glue.Result)
	close()
}

// A column writes one value of a row. A function gives one for each of its Columns.
type column[T any] func(row *T, out glue.Result)

// batchRows walks through rows that come in batches.
type batchRows[T any] struct {
	columns []column[T]
	batch   []T
	at      int
	number  int64                     // of the current row, from 1
	pull    func() ([]T, error, bool) // nil if there is just the one batch
	stop    func()
}

// streamed returns rows that are computed as the statement asks for them.
func streamed[T any](batches iter.Seq2[[]T, error], columns ...column[T]) *batchRows[T] {
	pull, stop := iter.Pull2(batches)
	return &batchRows[T]{columns: columns, pull: pull, stop: stop}
}

// listed returns rows that are all there already.
func listed[T any](all []T, columns ...column[T]) *batchRows[T] {
	return &batchRows[T]{columns: columns, batch: all, at: -1}
}

func (r *batchRows[T]) next() (bool, error) {
	r.at++
	r.number++
	for r.at >= len(r.batch) {
		if r.pull == nil {
			return false, nil
		}
		batch, err, more := r.pull()
		if !more || err != nil {
			return false, err
		}
		r.batch = batch
		r.at = 0
	}
	return true, nil
}

func (r *batchRows[T]) column(i int, out glue.Result) { r.columns[i](&r.batch[r.at], out) }

func (r *batchRows[T]) close() {
	if r.stop != nil {
		r.stop()
	}
}
