package source

import (
	"cmp"
	"iter"
	"math"

	"example.com/nearish/core/object"
	"example.com/nearish/core/paged"
	"example.com/nearish/core/search"
	"example.com/nearish/sqlfuncs/internal/sqlvalue"
)

// Nearest is that of a Scan.
func (s *Stored) Nearest(q object.Object, k int, prob float64) iter.Seq2[[]Hit, error] {
	return func(yield func([]Hit, error) bool) {
		if err := s.yieldNearest(q, k, prob, yield); err != nil {
			yield(nil, s.explain(err))
		}
	}
}

func (s *Stored) yieldNearest(q object.Object, k int, prob float64, yield func([]Hit, error) bool) error {
	ctx := s.provider.conn.Context
	walk, err := s.index.Tree.Walk(ctx, q, prob, s.index.Object)
	if err != nil {
		return err
	}
	w := &storedWalk{Stored: s, walk: walk, q: q, seen: map[int64]bool{}}
	const fewAtOnce = 32 // which saves looking for changes after each
	var hits []Hit
	left := k
	for ranked, err := range search.Nearest(ctx, w, k, prob, w.compare) {
		if err != nil {
			return err
		}
		for _, hit := range ranked {
			hits = append(hits, Hit{ID: w.rows[hit.Row].id, Value: hit.Value})
		}
		left -= len(ranked)
		if k <= fewAtOnce || left == 0 {
			continue
		}
		if !yield(hits, nil) {
			return nil
		}
		hits = nil
		// The program may have written to the table before it asked for the next row.
		if err := walk.Resume(); err != nil {
			return err
		}
	}
	yield(hits, nil)
	return nil
}

// A storedWalk is the search.Candidates of a stored index. It numbers its rows as it reads them.
type storedWalk struct {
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
