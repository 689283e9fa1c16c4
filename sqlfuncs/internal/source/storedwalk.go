package source

import (
	"cmp"
	"math"

	"example.com/nearish/core/object"
	"example.com/nearish/core/paged"
	"example.com/nearish/core/search"
	"example.com/nearish/sqlfuncs/internal/sqlvalue"
)

// Nearest is that of a Scan.
func (s *Stored) Nearest(q object.Object, k int, prob float64) (Ranking, error) {
	ctx := s.provider.conn.Context
	walk, err := s.index.Tree.Walk(ctx, q, prob, s.index.Object)
	if err != nil {
		return Ranking{}, s.explain(err)
	}
	w := &storedWalk{Stored: s, walk: walk, q: q, seen: map[int64]bool{}, left: k}
	w.rank = search.Nearest(ctx, w, k, prob, w.compare)
	next := w.nextHits
	const fewAtOnce = 32 // which saves looking for changes after each
	if k <= fewAtOnce {
		next = allAtOnce(next)
	}
	started := false
	resume := func() ([]Hit, error) {
		// The program may have written to the table before it asked for the next row.
		if started && w.left > 0 {
			if err := walk.Resume(); err != nil {
				return nil, s.explain(err)
			}
		}
		started = true
		return next()
	}
	return Ranking{resume, func() {}}, nil
}

func (w *storedWalk) nextHits() (hits []Hit, err error) {
	ranked, err := w.rank()
	if err != nil {
		return nil, w.explain(err)
	}
	for _, hit := range ranked {
		hits = append(hits, Hit{ID: w.rows[hit.Row].id, Value: hit.Value})
	}
	w.left -= len(hits)
	return hits, nil
}

// A storedWalk is the search.Candidates of a stored index. It numbers its rows as it reads them.
type storedWalk struct {
	*Stored
	walk *paged.Walk
	q    object.Object
	seen map[int64]bool
	rows []walkedRow
	rank func() ([]search.Hit, error)
	left int // of the k
}

type walkedRow struct {
	rowid int64
	id    sqlvalue.Datum
}

func (w *storedWalk) Least() (radius float64, more bool) {
	if len(w.unfinished) > 0 {
		return math.Inf(-1), true
	}
	return w.walk.Least()
}

func (w *storedWalk) Next() (search.Candidate, error) {
	row, found, err := w.nextRow()
	if !found || w.seen[row] {
		return search.Candidate{}, err
	}
	w.seen[row] = true
	reader, err := w.read([]int64{row})
	if err != nil {
		return search.Candidate{}, err
	}
	defer reader.Close()
	o, err := reader.Next()
	if o.IsZero() {
		return search.Candidate{}, err
	}
	w.rows = append(w.rows, walkedRow{row, reader.ID()})
	return search.Candidate{Q: w.q, O: o, Row: int32(len(w.rows) - 1)}, nil
}

func (w *storedWalk) nextRow() (row int64, found bool, err error) {
	if len(w.unfinished) == 0 {
		return w.walk.Next()
	}
	row, w.unfinished = w.unfinished[0], w.unfinished[1:]
	return row, true, nil
}

// compare orders two rows by their ids, and then as the table has them.
func (w *storedWalk) compare(a, b int32) int {
	first, second := &w.rows[a], &w.rows[b]
	return cmp.Or(w.collation.Compare(&first.id, &second.id), cmp.Compare(first.rowid, second.rowid))
}
