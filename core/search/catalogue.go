package search

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"sync"

	"example.com/nearish/core/arena"
	"example.com/nearish/core/internal/estimate"
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/internal/space"
	"example.com/nearish/core/object"
)

// A Catalogue holds measurements for CrossMatch. It keeps only the mean and the covariance of each object,
// and names it by its row: how many were added before it.
//
// The zero Catalogue is empty. Once filled it is safe to share, and keeps any index that it was given.
type Catalogue struct {
	// Order, if set, says which of two rows wins a tie. Otherwise the earlier does.
	Order func(a, b int32) int

	space     space.Space // where all the objects meet
	estimates []estimate.Estimate
	memory    arena.Arena[float64]
	bytes     int64

	mutex sync.Mutex
	tree  *estimate.Tree // nil until it is needed
}

// Add adds an object, whose space must meet the others'.
func (c *Catalogue) Add(o object.Object) error {
	if o.IsZero() {
		return object.ErrZero
	}
	r := record.Record(o)
	if err := c.admit(r.Space(), 1); err != nil {
		return err
	}
	added := estimate.Of(r, &c.memory)
	c.estimates = append(c.estimates, added)
	c.bytes += int64(added.Size())
	return nil
}

// Grow makes room for so many more rows.
func (c *Catalogue) Grow(rows int) { c.estimates = arena.Double(c.estimates, rows) }

// Append adds all the rows of another catalogue, which may have been filled on another core.
func (c *Catalogue) Append(other *Catalogue) error {
	if len(other.estimates) == 0 {
		return nil
	}
	if err := c.admit(other.space, len(other.estimates)); err != nil {
		return err
	}
	c.estimates = append(c.estimates, other.estimates...)
	c.bytes += other.bytes
	return nil
}

// admit makes room for more rows.
func (c *Catalogue) admit(in space.Space, rows int) error {
	if len(c.estimates)+rows > math.MaxInt32 {
		return fmt.Errorf("a catalogue holds at most %d objects", math.MaxInt32)
	}
	if len(c.estimates) > 0 && in != c.space {
		var err error
		in, err = space.Meet(c.space, in)
		if err != nil {
			return err
		}
	}
	if in != c.space {
		c.space = in.Clone()
	}
	c.Grow(rows)
	c.tree = nil
	return nil
}

// Bytes is about how much memory the catalogue takes, with its index.
func (c *Catalogue) Bytes() int64 {
	return c.bytes + int64(len(c.estimates))*int64(estimate.TreeBytes(int(c.space.Axes)))
}

// indexFor returns a tree that suits the rows of another catalogue.
func (c *Catalogue) indexFor(ctx context.Context, partners *Catalogue) (*estimate.Tree, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.tree == nil || !c.tree.Suits(partners.estimates) {
		tree, err := estimate.NewTree(ctx, c.estimates, partners.estimates)
		if err != nil {
			return nil, err
		}
		c.tree = tree
	}
	return c.tree, nil
}

func (c *Catalogue) compareRows(a, b int32) int {
	if c.Order != nil {
		return cmp.Or(c.Order(a, b), cmp.Compare(a, b))
	}
	return cmp.Compare(a, b)
}
