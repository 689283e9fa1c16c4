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

// An accumulator adds rows to their objects. Adding each row at once would miss the
// cache every time and use one core. So rows wait in a buffer for each block of
// objects, which is drained, on any core, when it has enough of them.
type accumulator struct {
	recipe      *recipe
	scaling     scaling
	space       object.Space // of the builders
	keepSamples bool
	numbering
	pages  pageStock
	blocks []block
}

func newAccumulator(r *recipe, scales scaling, keepSamples bool) accumulator {
	return accumulator{
		recipe:      r,
		scaling:     scales,
		keepSamples: keepSamples,
		numbering:   newNumbering(),
		pages:       pageStock{width: len(r.numbers)},
	}
}

// start takes the axes of the first row, which an SQL expression does not tell sooner.
func (a *accumulator) start(dims int, onEarth bool) (err error) {
	a.scaling, err = a.scaling.forAxes(dims, onEarth)
	if err != nil {
		return err
	}
	a.space, err = a.scaling.space()
	if a.recipe.scalesItself {
		a.space = a.scaling.format1
	}
	return err
}

const (
	blockObjects = 32
	// A block is full at this many rows for each object, which bounds its buffer.
	fullRows  = 512
	drainRows = 1 << 19 // between looks for full blocks
)

type block struct {
	rowBuffer
	builders *[blockObjects]object.Builder // nil until the first drain
}

func (a *accumulator) blockOf(number int32) *block {
	index := int(uint32(number) / blockObjects)
	if index == len(a.blocks) {
		a.blocks = append(a.blocks, block{})
	}
	return &a.blocks[index]
}

func (a *accumulator) add(number int32, values []float64) {
	a.pages.add(&a.blockOf(number).rowBuffer, uint8(number)%blockObjects, values)
}

func (a *accumulator) addObject(number int32, o object.Object, weight float64) error {
	return a.buildersOf(a.blockOf(number))[number%blockObjects].Pool(o, weight)
}

func (a *accumulator) newBuilders() *[blockObjects]object.Builder {
	builders := new([blockObjects]object.Builder)
	for i := range builders {
		builders[i].KeepSamples = a.keepSamples
		builders[i].Space = a.space
	}
	return builders
}

func (a *accumulator) buildersOf(b *block) *[blockObjects]object.Builder {
	if b.builders == nil {
		b.builders = a.newBuilders()
	}
	return b.builders
}

// idsOf returns the ids of a block's objects.
func (a *accumulator) idsOf(index int) []string {
	return a.ids[index*blockObjects : min((index+1)*blockObjects, len(a.ids))]
}

// drainFull drains the full blocks, once in a while.
func (a *accumulator) drainFull(ctx context.Context) error {
	if a.pages.written < drainRows {
		return nil
	}
	a.pages.written = 0
	var full []int
	for i := range a.blocks {
		if a.blocks[i].rows >= fullRows*len(a.idsOf(i)) {
			full = append(full, i)
		}
	}
	err := parallel.Each(ctx, len(full), 1, func() func(int) error {
		return func(i int) error { return a.drain(full[i], a.buildersOf(&a.blocks[full[i]])) }
	})
	for _, index := range full {
		a.pages.recycle(&a.blocks[index].rowBuffer)
	}
	return err
}

func (a *accumulator) drain(index int, builders *[blockObjects]object.Builder) error {
	width := a.pages.width
	room := unpackBuffers.Get().(*[]float64)
	defer unpackBuffers.Put(room)
	for _, page := range a.blocks[index].pages() {
		values := page.values(width, room)
		if a.recipe.plain {
			if err := object.AddEach(builders[:], page.owners, values, width); err != nil {
				return err
			}
			continue
		}
		for row, owner := range page.owners {
			if err := a.recipe.add(&builders[owner], values[row*width:][:width]); err != nil {
				return fmt.Errorf("object %q: %w", a.idsOf(index)[owner], err)
			}
		}
	}
	return nil
}

var unpackBuffers = sync.Pool{New: func() any { return new([]float64) }}

func (a *accumulator) finish(b *object.Builder) (object.Object, error) {
	if a.scaling.scales() && (a.scaling.unrecorded() || a.recipe.scalesItself) {
		return a.scaling.label(b.Object())
	}
	return b.Object(), nil
}

// objects yields all the objects by number, in batches, and empties the accumulator.
func (a *accumulator) objects(ctx context.Context) iter.Seq2[[]object.Object, error] {
	const blocksPerTask = 16
	tasks := parallel.Spans(len(a.blocks), min(blocksPerTask, 1+len(a.blocks)/64))
	return parallel.Ordered(ctx, tasks, func() parallel.Worker[parallel.Span, []object.Object] {
		spare := a.newBuilders()
		return func(_ context.Context, span parallel.Span) (objects []object.Object, err error) {
			for index := span.From; index < span.To; index++ {
				builders := cmp.Or(a.blocks[index].builders, spare)
				if err := a.drain(index, builders); err != nil {
					return nil, err
				}
				for i := range a.idsOf(index) {
					o, err := a.finish(&builders[i])
					if err != nil {
						return nil, err
					}
					objects = append(objects, o)
				}
				a.blocks[index] = block{}
			}
			return objects, nil
		}
	})
}
