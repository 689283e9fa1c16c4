// Package source reads the tables and views that the table functions search,
// indexes them, and keeps each index for as long as it is true.
package source

import (
	"cmp"
	"context"

	"example.com/nearish/core/arena"
	"example.com/nearish/core/object"
	"example.com/nearish/core/search"
	"example.com/nearish/sqlfuncs/internal/sqlvalue"
)

// A Name is a table or view, and the column that groups it, if any.
type Name struct {
	Table   string
	By      string
	Grouped bool // apart from By, because a column's name may be empty
	Timed   bool // the column By holds times, which need only be near; Grouped is set too
	Matched bool // it is wanted as a Catalogue
	// Equality says which values of By are one group, unless they are Timed.
	Equality sqlvalue.Equality
}

// A Source is the objects of a table or view, indexed. It never changes.
type Source struct {
	Index     *search.Index     // nil if the name is Timed or Matched
	Catalogue *search.Catalogue // nil unless it is Matched
	first     object.Object     // zero if there is none
	ids       []sqlvalue.Datum
	bytes     int64
	collation sqlvalue.Collation // of the ids
	ascending bool               // whether each id is known to be above the one before, and none NULL

	// Only a source whose name is Timed has these.
	Timeline  *search.Timeline
	idOf      []int32    // the position in ids of each row's
	timeTexts arena.List // each row's time, if that is text
	dated     bool       // the times are dates, not numbers
}

// ID returns the id of a row of the Index, the Catalogue or the Timeline.
func (s *Source) ID(row int32) *sqlvalue.Datum {
	if s.idOf != nil {
		return &s.ids[s.idOf[row]]
	}
	return &s.ids[row]
}

// CompareIDs orders two rows by their ids.
func (s *Source) CompareIDs(a, b int32) int {
	if s.ascending {
		return cmp.Compare(a, b) // which spares two misses of the cache
	}
	return s.collation.Compare(s.ID(a), s.ID(b))
}

// HasNullID reports whether a row's id is NULL.
func (s *Source) HasNullID(row int32) bool { return !s.ascending && s.ID(row).IsNull() }

func (s *Source) idsAscend() bool {
	for i := range s.ids {
		if s.ids[i].IsNull() || i > 0 && s.collation.Compare(&s.ids[i-1], &s.ids[i]) >= 0 {
			return false
		}
	}
	return true
}

// A size is what a scan has shown of a source.
type size struct {
	search.Census
	idBytes int64
}

// peak is about the most memory that building its index takes.
func (s *size) peak(ctx context.Context) (int64, error) {
	bytes, err := s.PeakBytes(ctx)
	return bytes + s.idBytes, err
}

// build indexes all the rows of a reader. It takes no spare memory if their size is as expected.
func build(ctx context.Context, rows *Reader, expected size) (*Source, error) {
	if rows.name.Timed {
		return buildTimed(ctx, rows)
	}
	if rows.name.Matched {
		return buildCatalogue(ctx, rows)
	}
	var memory object.Arena
	memory.Reserve(int(expected.ObjectBytes))
	decode := func(_ context.Context, b *batch) error {
		return rows.decodeEach(b, memory.Decode, func(row *batchRow, o object.Object) error {
			row.decoded = o
			return nil
		})
	}
	objects := make([]object.Object, 0, expected.Count)
	var groups []string
	s := &Source{collation: rows.collation(), ids: make([]sqlvalue.Datum, 0, expected.Count)}
	for b, err := range rows.inBatches(ctx, decode) {
		if err != nil {
			return nil, err
		}
		s.ids, objects = arena.Double(s.ids, len(b.rows)), arena.Double(objects, len(b.rows))
		for i := range b.rows {
			row := &b.rows[i]
			if rows.name.Grouped {
				if row.group == "" {
					continue
				}
				groups = append(groups, row.group)
			}
			s.ids, objects = append(s.ids, row.id), append(objects, row.decoded)
			s.bytes += int64(row.decoded.Size() + row.id.Size())
		}
		clear(b.rows) // or a spare batch would keep the objects' memory
		spareBatches.Put(b)
	}
	s.bytes += int64(memory.Spare())
	return s, s.index(ctx, objects, groups)
}

// index completes a source that has its ids.
func (s *Source) index(ctx context.Context, objects []object.Object, groups []string) error {
	index, err := search.NewGroupedIndex(ctx, objects, groups)
	if err != nil {
		return sqlvalue.WithPlaceHint(err, objects...)
	}
	if len(objects) > 0 {
		s.first = objects[0]
	}
	s.Index, s.ascending = index, s.idsAscend()
	s.bytes += index.Bytes()
	return nil
}
