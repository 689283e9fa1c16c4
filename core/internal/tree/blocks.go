package tree

import (
	"context"
	"math"

	"example.com/nearish/core/internal/block"
	"example.com/nearish/core/internal/kd"
	"example.com/nearish/core/internal/kernel"
	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/object"
	"example.com/nearish/core/parallel"
)

// Blocks has the moments of each leaf's objects, as the parts of a block.
type Blocks []block.Block

// Of returns a leaf's block, or nil if a kernel.Screen could not judge it.
func (b Blocks) Of(leaf *Node) *block.Block {
	if b == nil || b[leaf.number].Parts == 0 {
		return nil
	}
	return &b[leaf.number]
}

// Len is the number of objects.
func (f *Forest) Len() int { return len(f.points.Rows) }

// Blocks returns those of the forest, in some unit.
func (f *Forest) Blocks(ctx context.Context, unit float64) (Blocks, error) {
	const leavesPerTask = 64
	size := block.Len(f.axes)
	blocks, data := make(Blocks, len(f.leaves)), make([]float32, size*len(f.leaves))
	return blocks, parallel.Each(ctx, len(blocks), leavesPerTask, func() func(int) error {
		part := moments.New(f.axes)
		return func(i int) error {
			blocks[i] = block.Block{Origin: f.leaves[i].Low, Unit: unit, Data: data[i*size:][:size]}
			f.fill(&blocks[i], f.leaves[i], part)
			return nil
		}
	})
}

func (f *Forest) fill(b *block.Block, leaf *Node, part moments.Moments) {
	if !(leaf.Diameter()+1e6*leaf.Extent.Slack() <= kernel.MostScreened*b.Unit) {
		return
	}
	// Each step is a loop of its own, so that the processor waits for all its misses of the cache together.
	var room [LeafSize]object.Object
	objects := room[:leaf.To-leaf.From]
	for i := range objects {
		objects[i] = f.Objects[f.Row(leaf.From+i)]
	}
	for _, o := range objects {
		prefetch(o, f.axes)
	}
	for i, o := range objects {
		copy(part.Values, record.Record(o).Moments().Values)
		for k, origin := range b.Origin {
			part.Mean()[k] -= origin
		}
		part.SetWeight(1)
		part.Rescale(1 / b.Unit)
		if trace := part.Trace(); !(part.Kurt()+trace*trace <= kernel.MostScreenedFourth) {
			return
		}
		b.Put(i, part)
	}
	b.Parts = len(objects)
}

// Diameter is at least the distance between any two of the node's centres.
func (n *Node) Diameter() float64 { return math.Sqrt(kd.Squared(n.Low, n.High)) }
