// Package search finds the objects that are probably near each other without
// trying every pair. It returns exactly what trying every pair would.
package search

import (
	"context"
	"fmt"
	"math"
	"slices"

	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/internal/tree"
	"example.com/nearish/core/object"
)

// An Index holds some objects for searching. It is immutable and safe to share. It names
// an object by its row: its position in the slice that the Index was made from.
type Index tree.Index

func (ix *Index) inner() *tree.Index { return (*tree.Index)(ix) }

// NewIndex indexes objects, whose spaces must meet.
func NewIndex(ctx context.Context, objects []object.Object) (*Index, error) {
	return NewGroupedIndex(ctx, objects, nil)
}

// NewGroupedIndex is NewIndex with the name of a group for each object. Joins
// pair only objects whose groups have the same name.
func NewGroupedIndex(ctx context.Context, objects []object.Object, names []string) (*Index, error) {
	if len(objects) > math.MaxInt32 {
		return nil, fmt.Errorf("%d objects; an index holds at most %d", len(objects), math.MaxInt32)
	}
	if names != nil && len(names) != len(objects) {
		return nil, fmt.Errorf("%d objects and %d names; want a name for each", len(objects), len(names))
	}
	ix := new(Index)
	if err := ix.inner().Build(ctx, slices.Clone(objects), slices.Clone(names)); err != nil {
		return nil, err
	}
	return ix, nil
}

// Objects returns a copy of the list of indexed objects, by row.
func (ix *Index) Objects() []object.Object { return slices.Clone(ix.inner().Objects()) }

// Holds reports whether a row has exactly this object.
func (ix *Index) Holds(row int32, o object.Object) bool {
	return record.Record(ix.inner().Objects()[row]).Equal(record.Record(o))
}

// Bytes is about how much memory the index takes, beside its objects' own.
func (ix *Index) Bytes() int64 { return ix.inner().Bytes() }
