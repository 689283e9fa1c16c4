package source

import (
	"errors"
	"slices"

	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/sqlvalue"
	"example.com/nearish/sqlfuncs/internal/stored"
)

// A stored index can vouch for many rows of a large region, and they are then read only for their ids, and
// to see that they are still there. Once a statement has so read many, one pass over the table is cheaper.

// A roster is the ids of all a table's rows.
type roster struct {
	vouched int64 // rows that the statement has read without need
	clock   uint64
	rowids  []int64 // nil until it is read
	ids     []sqlvalue.Datum
}

const (
	rowsPerSeek     = 64 // that a pass may read for each that has been fetched
	mostRosterBytes = 256 << 20
)

// roster returns that of the table if it is worth having, after some more rows have been vouched for.
func (s *Stored) roster(vouched int) (*roster, error) {
	p, table := s.provider, s.index.Layout
	if vouched == 0 || p.conn.Writing() { // and so might roll back what the roster has
		return nil, nil
	}
	r := s.statement.rosters[table]
	if r == nil || p.freshness.changes.ChangedSince(r.clock, []string{table.Table}) {
		r = &roster{clock: p.freshness.changes.Clock()}
		s.statement.rosters = map[stored.Layout]*roster{table: r}
	}
	r.vouched += int64(vouched)
	if r.rowids == nil && r.vouched*rowsPerSeek >= s.index.Tree.About() {
		if err := r.read(s.index); err != nil {
			return nil, err
		}
	}
	if len(r.rowids) == 0 {
		return nil, nil
	}
	return r, nil
}

// read leaves the roster empty if it would be too large.
func (r *roster) read(from *stored.Index) error {
	const rowidBytes = 8
	leastBytes := int64(rowidBytes + new(sqlvalue.Datum).Size())
	r.rowids = []int64{}
	if from.Tree.About()*leastBytes > mostRosterBytes {
		return nil
	}
	r.rowids = slices.Grow(r.rowids, int(from.Tree.About()))
	r.ids = slices.Grow(r.ids, int(from.Tree.About()))
	bytes := 0
	err := from.EachID(func(rowid int64, id glue.Value) error {
		r.rowids = append(r.rowids, rowid)
		r.ids = append(r.ids, sqlvalue.Copy(id))
		bytes += rowidBytes + r.ids[len(r.ids)-1].Size()
		if bytes > mostRosterBytes {
			return errRosterFull
		}
		return nil
	})
	if err != nil {
		r.rowids, r.ids = []int64{}, nil
	}
	if errors.Is(err, errRosterFull) {
		return nil
	}
	return err
}

var errRosterFull = errors.New("the ids are too large to keep")

// find returns the position of a row, if the table has it.
func (r *roster) find(rowid int64) (at int, found bool) {
	if guess := uint64(rowid - r.rowids[0]); guess < uint64(len(r.rowids)) && r.rowids[guess] == rowid {
		return int(guess), true // rowids mostly have no gaps
	}
	return slices.BinarySearch(r.rowids, rowid)
}

// merge returns some hits and those of some other rows, in the order of their rowids.
func (r *roster) merge(hits []Hit, rows []int64) []Hit {
	all := make([]Hit, 0, len(hits)+len(rows))
	for _, row := range rows {
		for len(hits) > 0 && hits[0].rowid < row {
			all, hits = append(all, hits[0]), hits[1:]
		}
		if at, found := r.find(row); found {
			all = append(all, Hit{ID: r.ids[at], Value: 1})
		}
	}
	return append(all, hits...)
}
