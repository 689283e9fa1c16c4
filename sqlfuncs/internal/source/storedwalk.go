package source

import (
	"cmp"
	"math"

	"example.com/nearish/core/object"
	"example.com/nearish/core/paged"
	"example.com/nearish/core/search"
	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/sqlvalue"
)

// A StoredWalk is the search.Candidates of a stored index. It numbers its rows as it reads them.
type StoredWalk struct {
	*Stored
	walk *paged.Walk
	q    object.Object
	seen map[int64]bool
	rows []walkedRow
}

type walkedRow struct {
	rowid int64
	id    sqlvalue.Datum
}

// Walk starts a search for the nearest to q, by their radii at some probability.
func (s *Stored) Walk(q object.Object, prob float64) (*StoredWalk, error) {
	walk, err := s.index.Tree.Walk(s.provider.conn.Context, q, prob, s.index.Object)
	return &StoredWalk{Stored: s, walk: walk, q: q, seen: map[int64]bool{}}, s.index.Explain(err)
}

// Resume must be called if the connection may have run other statements since the last step.
func (w *StoredWalk) Resume() error { return w.index.Explain(w.walk.Resume()) }

// Least is part of search.Candidates.
func (w *StoredWalk) Least() (radius float64, more bool) {
	if len(w.unfinished) > 0 {
		return math.Inf(-1), true
	}
	return w.walk.Least()
}

// Next is part of search.Candidates.
func (w *StoredWalk) Next() (next search.Candidate, err error) {
	row, found, err := w.nextRow()
	if !found || w.seen[row] {
		return next, w.index.Explain(err)
	}
	w.seen[row] = true
	err = w.index.Rows([]int64{row}, func(stmt *glue.Stmt) error {
		o, err := w.index.Decode(row, stmt.Column(objColumn), object.Decode)
		next = search.Candidate{Q: w.q, O: o, Row: int32(len(w.rows))}
		w.rows = append(w.rows, walkedRow{row, sqlvalue.Copy(stmt.Column(idColumn))})
		return err
	})
	return next, err
}

func (w *StoredWalk) nextRow() (row int64, found bool, err error) {
	if len(w.unfinished) == 0 {
		return w.walk.Next()
	}
	row, w.unfinished = w.unfinished[0], w.unfinished[1:]
	return row, true, nil
}

// ID returns the id of a row.
func (w *StoredWalk) ID(row int32) *sqlvalue.Datum { return &w.rows[row].id }

// Compare orders two rows by their ids, and then as the table has them.
func (w *StoredWalk) Compare(a, b int32) int {
	return cmp.Or(w.collation.Compare(w.ID(a), w.ID(b)), cmp.Compare(w.rows[a].rowid, w.rows[b].rowid))
}
