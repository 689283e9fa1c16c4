package search

import (
	"context"
	"slices"

	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/object"
)

// A Census tells what an Index of some objects would be like, without keeping them. The zero Census is empty.
type Census struct {
	Count       int
	ObjectBytes int64
	// Examples are the first object in each space, in order.
	Examples []object.Object
}

// mostExamples is more than there can be of spaces that all meet.
const mostExamples = 16

// Add counts an object, whose memory may then be reused.
func (c *Census) Add(o object.Object) {
	c.Count++
	c.ObjectBytes += int64(o.Size())
	c.note(o)
}

// Merge adds the objects of a later census.
func (c *Census) Merge(later *Census) {
	c.Count += later.Count
	c.ObjectBytes += later.ObjectBytes
	for _, o := range later.Examples {
		c.note(o)
	}
}

func (c *Census) note(o object.Object) {
	in := record.Record(o).Space()
	isThere := func(example object.Object) bool { return record.Record(example).Space() == in }
	if len(c.Examples) < mostExamples && !slices.ContainsFunc(c.Examples, isThere) {
		c.Examples = append(c.Examples, object.Object(record.Record(o).Clone()))
	}
}

// Check returns the error that NewIndex would, if the objects' spaces do not meet.
func (c *Census) Check(ctx context.Context) error {
	if len(c.Examples) < 2 {
		return nil
	}
	_, err := NewIndex(ctx, c.Examples)
	return err
}

// PeakBytes is about the most memory that the objects and their Index take while it is built.
func (c *Census) PeakBytes(ctx context.Context) (int64, error) {
	const scratchPerObject = 64 // the caller's list of the objects, and their extents by row
	sample, err := NewIndex(ctx, c.Examples)
	if err != nil || c.Count == 0 {
		return 0, err
	}
	each := sample.Bytes()/int64(len(c.Examples)) + scratchPerObject
	return c.ObjectBytes + int64(c.Count)*each, nil
}
