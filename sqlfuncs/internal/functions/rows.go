package functions

import (
	"iter"

	"example.com/nearish/sqlfuncs/internal/glue"
)

// rows are the result of one call of a table function.
type rows interface {
	next() (bool, error)
	ready() int // rows that next can give without any work
	column(i int, out glue.Result)
	number() int64 // of the current row, from 1
	close()

	// keep, before the first row, keeps the rows so that seek can go back to any. They count from 0.
	keep()
	seek(row int)
	kept() (count int, all bool)
}

// A column writes one value of a row. A function gives one for each of its Columns.
type column[T any] func(row *T, out glue.Result)

// batchRows walks through rows that come in batches.
type batchRows[T any] struct {
	columns []column[T]
	batch   []T
	at      int
	passed  int64               // rows, in earlier batches
	keeping bool                // whether batch has them all so far
	pull    func() ([]T, error) // nil once no more will come
	stop    func()
}

// streamed returns rows that are computed as the statement asks for them. That must not touch the connection.
func streamed[T any](batches iter.Seq2[[]T, error], columns ...column[T]) *batchRows[T] {
	pull, stop := glue.Pull(batches, false)
	return pulled(pull, stop, columns...)
}

// pulled returns the rows of a function that gives the next batch, or none at the end.
func pulled[T any](pull func() ([]T, error), stop func(), columns ...column[T]) *batchRows[T] {
	return &batchRows[T]{columns: columns, at: -1, pull: pull, stop: stop}
}

// listed returns rows that are all there already.
func listed[T any](all []T, columns ...column[T]) *batchRows[T] {
	return &batchRows[T]{columns: columns, batch: all, at: -1}
}

func (r *batchRows[T]) next() (bool, error) {
	r.at++
	for r.at >= len(r.batch) {
		if r.pull == nil {
			return false, nil
		}
		batch, err := r.pull()
		switch {
		case err != nil:
			return false, err
		case len(batch) == 0:
			r.pull = nil
		case r.keeping:
			r.batch = append(r.batch, batch...)
		default:
			r.passed += int64(len(r.batch))
			r.batch, r.at = batch, 0
		}
	}
	return true, nil
}

func (r *batchRows[T]) ready() int { return len(r.batch) - r.at - 1 }

func (r *batchRows[T]) column(i int, out glue.Result) { r.columns[i](&r.batch[r.at], out) }

func (r *batchRows[T]) close() {
	if r.stop != nil {
		r.stop()
	}
}

func (r *batchRows[T]) number() int64 { return r.passed + int64(r.at) + 1 }

func (r *batchRows[T]) keep() { r.keeping = true }

func (r *batchRows[T]) seek(row int) { r.at = row }

func (r *batchRows[T]) kept() (count int, all bool) { return len(r.batch), r.keeping && r.pull == nil }
