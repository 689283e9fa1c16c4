package search

import (
	"context"
	"fmt"
	"math"
	"slices"
	"unsafe"

	"example.com/nearish/core/arena"
	"example.com/nearish/core/clock"
	"example.com/nearish/core/internal/tree"
	"example.com/nearish/core/object"
)

// A Fix is a row of a Timeline. Rows count from 0 in the order that they were added.
type Fix struct {
	Time  clock.Time
	Row   int32
	Track int32 // from 1, or 0 for none
}

// A Timeline holds objects that each have a time and a track. It is immutable and safe to share.
//
// It keeps them as they are stored, in a fraction of the memory that an Index takes.
// A search decodes and indexes only the stretch of time that it has come to.
type Timeline struct {
	fixes  []Fix      // in order of time
	stored arena.List // by row
	// One object of each sort, to find the pairs that a method refuses even if they are far apart in time.
	sorts tree.Index
}

// Bounds returns the earliest and the latest time, unless there are none.
func (t *Timeline) Bounds() (first, last clock.Time, ok bool) {
	if len(t.fixes) == 0 {
		return first, last, false
	}
	return t.fixes[0].Time, t.fixes[len(t.fixes)-1].Time, true
}

// Bytes is about how much memory the timeline takes, with its objects.
func (t *Timeline) Bytes() int64 {
	return t.stored.Bytes() + int64(len(t.fixes))*int64(unsafe.Sizeof(Fix{}))
}

// A TimelineBuilder gathers the rows of a Timeline. The zero TimelineBuilder is empty.
type TimelineBuilder struct {
	fixes  []Fix
	stored arena.List
	sorts  []object.Object
}

// Add adds a row, and keeps neither the object nor the bytes. stored is what the object was
// decoded from, or nil. The spaces of all the objects must meet.
func (b *TimelineBuilder) Add(ctx context.Context, o object.Object, stored []byte, at clock.Time) (err error) {
	if len(b.fixes) == math.MaxInt32 {
		return fmt.Errorf("a timeline holds at most %d objects", math.MaxInt32)
	}
	if o.IsZero() {
		return object.ErrZero
	}
	if stored == nil {
		stored, err = o.AppendBinary(nil)
		if err != nil {
			return err
		}
	}
	if !slices.ContainsFunc(b.sorts, func(seen object.Object) bool { return tree.SameSort(o, seen) }) {
		if err := b.addSort(ctx, stored); err != nil {
			return err
		}
	}
	b.fixes = append(b.fixes, Fix{Time: at, Row: int32(len(b.fixes))})
	b.stored.Append(stored)
	return nil
}

func (b *TimelineBuilder) addSort(ctx context.Context, stored []byte) error {
	o, err := object.Decode(stored)
	if err != nil {
		return err
	}
	sorts := append(slices.Clone(b.sorts), o)
	if _, err := NewIndex(ctx, sorts); err != nil {
		return err
	}
	b.sorts = sorts
	return nil
}

// Timeline returns the rows so far, each in the track that trackOf gives, and empties the builder.
func (b *TimelineBuilder) Timeline(ctx context.Context, trackOf func(row int32) int32) (*Timeline, error) {
	t := &Timeline{fixes: b.fixes, stored: b.stored}
	sorts := b.sorts
	*b = TimelineBuilder{}
	if err := t.sorts.Build(ctx, sorts, nil); err != nil {
		return nil, err
	}
	for row := range t.fixes {
		t.fixes[row].Track = trackOf(int32(row))
	}
	slices.SortFunc(t.fixes, func(a, b Fix) int { return a.Time.Compare(b.Time) })
	return t, nil
}
