package source

import (
	"slices"

	"example.com/nearish/sqlfuncs/internal/sqlvalue"
)

// A trackTable gives the ids to a source in which they repeat, and keeps one copy for many rows.
type trackTable struct {
	source    *Source
	recent    map[sqlvalue.Datum]int32 // positions in the source's ids
	firstRows []int32                  // a row for each of those positions
}

// mostRecent bounds the map where ids do not repeat. An id that it has forgotten is only kept twice.
const mostRecent = 1 << 18

// add gives the next row its id.
func (t *trackTable) add(id sqlvalue.Datum) {
	s := t.source
	if t.recent == nil || len(t.recent) == mostRecent {
		t.recent = map[sqlvalue.Datum]int32{}
	}
	position, seen := t.recent[id]
	if !seen {
		position = int32(len(s.ids))
		t.recent[id] = position
		t.firstRows = append(t.firstRows, int32(len(s.idOf)))
		s.ids = append(s.ids, id)
		s.bytes += int64(id.Size())
	}
	s.idOf = append(s.idOf, position)
	s.bytes += 4
}

// number numbers the tracks from 1 in the order of their ids. Rows with equal ids
// have one track, and those with a NULL id have track 0.
func (t *trackTable) number() (trackOf func(row int32) int32) {
	s := t.source
	rows := slices.DeleteFunc(t.firstRows, func(row int32) bool { return s.ID(row).IsNull() })
	slices.SortFunc(rows, s.CompareIDs)
	tracks := make([]int32, len(s.ids))
	var track int32
	for i, row := range rows {
		if i == 0 || s.CompareIDs(rows[i-1], row) != 0 {
			track++
		}
		tracks[s.idOf[row]] = track
	}
	return func(row int32) int32 { return tracks[s.idOf[row]] }
}
