package source

import (
	"example.com/nearish/sqlfuncs/internal/sqlvalue"
)

// A Scan is one search of a source that reads all of it. Its answers and its errors are those of an index.
type Scan struct {
	statement *Statement
	name      Name      // resolved
	counted   bool      // toward an index
	snapshot  *snapshot // nil unless the statement writes
}

// A Hit is the id of a row, and a number that a search found for it.
type Hit struct {
	ID    sqlvalue.Datum
	Value float64
	rowid int64 // if it is from a stored index
}

// Filter returns, in order, the rows that meet a filter. It finishes the scan, so that it meets
// no row that is written while the hits are read.
func (s *Scan) Filter(f Filter) (hits []Hit, err error) {
	err = s.read(func(rows *Reader) (err error) {
		hits, err = rows.filter(f)
		return err
	})
	return hits, err
}

// finish closes a reader that was scanned.
func (s *Statement) finish(rows *Reader) {
	rows.Close()
	s.scanned = rows.example
}

// read makes one pass over the source.
func (s *Scan) read(pass func(*Reader) error) error {
	p := s.statement.provider
	rows, err := p.open(s.name)
	if err != nil {
		return err
	}
	defer s.statement.finish(rows)
	rows.snapshot = s.snapshot
	if err := pass(rows); err != nil || s.counted {
		return err
	}
	s.counted = true
	return p.noteScan(rows)
}

func (r *Reader) filter(f Filter) (hits []Hit, err error) {
	err = r.sift(f, func(row *batchRow, _ []byte) { hits = append(hits, Hit{row.id, row.value, row.rowid}) })
	return hits, err
}
