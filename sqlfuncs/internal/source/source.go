// Package source reads the tables and views that the table functions search,
// indexes them, and keeps each index for as long as it is true.
package source

import (
	"context"

	"example.com/nearish/core/object"
	"example.com/nearish/core/search"
	"example.com/nearish/sqlfuncs/internal/sqlvalue"
)

// A Name is a table or view, and the column that groups it, if any.
type Name struct {
	Table   string
	By      string
	Grouped bool // apart from By, because a column's name may be empty
}

// A Source is the objects of a table or view, indexed. It never changes.
type Source struct {
	Index *search.Index
	first object.Object // zero if there is none
	ids   []sqlvalue.Datum
	bytes int64
}

// ID returns the id of a row of the Index.
func (s *Source) ID(row int32) *sqlvalue.Datum { return &s.ids[row] }

// build indexes all the rows of a reader.
func build(ctx context.Context, rows *Reader) (*Source, error) {
	var objects []object.Object
	var groups []string
	s := new(Source)
	for {
		o, err := rows.Next()
		if err != nil {
			return nil, err
		}
		if o.IsZero() {
			break
		}
		if rows.name.Grouped {
			group := rows.group()
			if group.IsNull() {
				continue // equal to nothing
			}
			groups = append(groups, group.Key())
		}
		id := rows.ID()
		s.ids = append(s.ids, id)
		objects = append(objects, o)
		s.bytes += int64(o.Size() + id.Size())
	}
	index, err := search.NewGroupedIndex(ctx, objects, groups)
	if err != nil {
		return nil, sqlvalue.WithEarthHint(err, objects...)
	}
	if len(objects) > 0 {
		s.first = objects[0]
	}
	s.Index = index
	s.bytes += index.Bytes()
	return s, nil
}
