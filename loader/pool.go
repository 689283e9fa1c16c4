package loader

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"sync"

	"example.com/nearish/core/object"
	"example.com/nearish/core/parallel"
)

// A pool gathers the rows of all objects. Adding each row straight to its object
// would miss the cache every time and use one core. So rows are logged by block
// of objects, and a block is drained, on any core, when it has enough of them.
type pool struct {
	recipe      *recipe
	keepSamples bool
	numbering
	logger logger
	blocks []block
}

const (
	blockObjects = 32
	// A block is full at this many rows for each object, which bounds its log.
	fullRows  = 512
	drainRows = 1 << 19 // between looks for full blocks
)

type block struct {
	log
	builders *[blockObjects]object.Builder // nil until the first drain
}

func (p *pool) blockOf(number int32) *block {
	index := int(uint32(number) / blockObjects)
	if index == len(p.blocks) {
		p.blocks = append(p.blocks, block{})
	}
	return &p.blocks[index]
}

func (p *pool) add(number int32, values []float64) {
	p.logger.add(&p.blockOf(number).log, uint8(number)%blockObjects, values)
}

func (p *pool) addObject(number int32, o object.Object, weight float64) error {
	return p.buildersOf(p.blockOf(number))[number%blockObjects].Pool(o, weight)
}

func (p *pool) newBuilders() *[blockObjects]object.Builder {
	builders := new([blockObjects]object.Builder)
	for i := range builders {
		builders[i].KeepSamples = p.keepSamples
	}
	return builders
}

func (p *pool) buildersOf(b *block) *[blockObjects]object.Builder {
	if b.builders == nil {
		b.builders = p.newBuilders()
	}
	return b.builders
}

// idsOf returns the ids of a block's objects.
func (p *pool) idsOf(index int) []string {
	return p.ids[index*blockObjects : min((index+1)*blockObjects, len(p.ids))]
}

// drainFull drains the full blocks, once in a while.
func (p *pool) drainFull(ctx context.Context) error {
	if p.logger.written < drainRows {
		return nil
	}
	p.logger.written = 0
	var full []int
	for i := range p.blocks {
		if p.blocks[i].rows >= fullRows*len(p.idsOf(i)) {
			full = append(full, i)
		}
	}
	err := parallel.Each(ctx, len(full), 1, func() func(int) error {
		return func(i int) error { return p.drain(full[i], p.buildersOf(&p.blocks[full[i]])) }
	})
	for _, index := range full {
		p.logger.recycle(&p.blocks[index].log)
	}
	return err
}

func (p *pool) drain(index int, builders *[blockObjects]object.Builder) error {
	width, room := p.logger.width, unpackBuffers.Get().(*[]float64)
	defer unpackBuffers.Put(room)
	for _, page := range p.blocks[index].pages() {
		values := page.values(width, room)
		if p.recipe.plain {
			if err := object.AddEach(builders[:], page.owners, values, width); err != nil {
				return err
			}
			continue
		}
		for row, owner := range page.owners {
			if err := p.recipe.add(&builders[owner], values[row*width:][:width]); err != nil {
				return fmt.Errorf("object %q: %w", p.idsOf(index)[owner], err)
			}
		}
	}
	return nil
}

var unpackBuffers = sync.Pool{New: func() any { return new([]float64) }}

// objects yields all the objects by number, in batches, and empties the pool.
func (p *pool) objects(ctx context.Context) iter.Seq2[[]object.Object, error] {
	const blocksPerTask = 16
	tasks := parallel.Spans(len(p.blocks), min(blocksPerTask, 1+len(p.blocks)/64))
	return parallel.Ordered(ctx, tasks, func() parallel.Worker[parallel.Span, []object.Object] {
		spare := p.newBuilders()
		return func(_ context.Context, span parallel.Span) (objects []object.Object, err error) {
			for index := span.From; index < span.To; index++ {
				builders := cmp.Or(p.blocks[index].builders, spare)
				if err := p.drain(index, builders); err != nil {
					return nil, err
				}
				for i := range p.idsOf(index) {
					objects = append(objects, builders[i].Object())
				}
				p.blocks[index] = block{}
			}
			return objects, nil
		}
	})
}
