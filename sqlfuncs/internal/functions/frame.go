package functions

import (
	"errors"
	"math"
	"slices"

	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/param"
)

// A tally is what an aggregate has made of some rows. It cannot forget one.
type tally[Row any] interface {
	add(row *Row) error
	clone() tally[Row]
	// finish gives the result, and may use the tally up.
	finish(out glue.Result) error
}

// A tallying makes an aggregate, and a window function, of a tally. Its groups share it.
type tallying[Row any] struct {
	*call
	// readRow returns a row that lasts until the next call, or nil if it is to be left out.
	readRow func(args glue.Args) (*Row, error)
	// keep copies a row, perhaps into the memory of an old one, and says how many bytes it takes.
	keep     func(into, row *Row) (bytes int)
	newTally func() tally[Row]
	// few rows are as soon tallied again as cloned.
	few int

	spare []keptRow[Row]
}

// rowsOf is the readRow of an aggregate whose row is its one argument.
func rowsOf[Row any](c *call, arg *param.Arg[Row]) func(glue.Args) (*Row, error) {
	return func(args glue.Args) (*Row, error) {
		if null, err := c.read(c.params, args); null || err != nil {
			return nil, err
		}
		return &arg.Value, nil
	}
}

type keptRow[Row any] struct {
	row     Row
	leftOut bool
}

func (t *tallying[Row]) start() glue.Aggregate {
	f := &frame[Row]{tallying: t, rows: t.spare[:0]}
	t.spare = nil
	return f
}

// A frame is a group, or the rows of a window.
//
// SQLite does not say which until a row leaves, so a frame keeps its rows. It tallies them only when a value is
// wanted, because a row may come before the last has left. A window that slides has a settled tally of all but its
// oldest √n rows, and adds those to a clone. So each value costs about √n rows.
type frame[Row any] struct {
	*tallying[Row]
	rows  []keptRow[Row]
	bytes int

	settled  tally[Row] // nil, or of the rows from up to to
	from, to int
	isWindow bool
	slides   bool // rows have left, or may
	forgets  bool // no row will leave, so each goes straight into settled
}

// mostUnasked is how many bytes of rows a frame keeps before it asks whether any will leave.
const mostUnasked = 1 << 20

func (f *frame[Row]) Step(args glue.Args) error {
	row, err := f.readRow(args)
	switch {
	case err != nil:
		return err
	case !f.forgets:
		return f.explain(f.hold(row))
	case row == nil:
		return nil
	}
	return f.explain(f.settled.add(row))
}

func (f *frame[Row]) hold(row *Row) error {
	const overhead = 64
	f.rows = slices.Grow(f.rows, 1)[:len(f.rows)+1]
	kept := &f.rows[len(f.rows)-1]
	kept.leftOut = row == nil
	f.bytes += overhead
	if row != nil {
		f.bytes += f.keep(&kept.row, row)
	}
	if f.bytes < mostUnasked || f.slides {
		return nil
	}
	f.slides = f.conn.MaySlide()
	f.forgets = !f.slides
	if f.slides {
		return nil
	}
	return f.settle()
}

func (f *frame[Row]) Drop(glue.Args) error {
	f.isWindow, f.slides = true, true
	if f.forgets || len(f.rows) == 0 {
		return f.explain(errors.New("internal error: a row has left a window that does not hold it"))
	}
	f.rows = f.rows[1:]
	f.from, f.to = f.from-1, f.to-1
	if f.from < 0 {
		f.settled = nil
	}
	return nil
}

// settle brings the settled tally up to the newest row.
func (f *frame[Row]) settle() error {
	if f.settled == nil {
		f.settled, f.from = f.newTally(), 0
		if f.slides && len(f.rows) > f.few {
			f.from = int(math.Sqrt(float64(len(f.rows))))
		}
		f.to = f.from
	}
	from := f.to
	f.to = len(f.rows)
	return addRows(f.settled, f.rows[from:])
}

func addRows[Row any](t tally[Row], rows []keptRow[Row]) error {
	for i := range rows {
		if rows[i].leftOut {
			continue
		}
		if err := t.add(&rows[i].row); err != nil {
			return err
		}
	}
	return nil
}

func (f *frame[Row]) Value(out glue.Result) error {
	f.isWindow = true
	return f.explain(f.give(out, tally[Row].clone))
}

func (f *frame[Row]) Finish(out glue.Result) error {
	if f.isWindow { // whose last value nothing reads
		return nil
	}
	if !f.slides {
		f.spare = f.rows
	}
	return f.explain(f.give(out, func(t tally[Row]) tally[Row] { return t }))
}

// give finishes a tally of all the rows, which it makes from the settled one.
func (f *frame[Row]) give(out glue.Result, from func(tally[Row]) tally[Row]) error {
	if err := f.settle(); err != nil {
		return err
	}
	all := from(f.settled)
	if err := addRows(all, f.rows[:f.from]); err != nil {
		return err
	}
	return all.finish(out)
}
