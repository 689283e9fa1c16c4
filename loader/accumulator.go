package loader

import (
	"context"
	"fmt"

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
	ids         idList
	pages       pageStock
	blocks      []block
}

func newAccumulator(r *recipe, scales scaling, keepSamples bool) accumulator {
	return accumulator{recipe: r, scaling: scales, keepSamples: keepSamples, pages: pageStock{width: len(r.numbers)}}
}

// start takes the axes of the first row, which an SQL expression does not tell sooner.
func (a *accumulator) start(first *samples) error {
	dims, curved, err := first.axes(a.recipe)
	if err != nil {
		return err
	}
	a.scaling, err = a.scaling.forAxes(dims, curved)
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
	builders []object.Builder // nil until the first drain
}

func blockOf(number int32) int { return int(uint32(number) / blockObjects) }

// add adds rows to the objects of some numbers, whose ids it must have.
func (a *accumulator) add(s *samples, numbers []int32) {
	for len(a.blocks)*blockObjects < a.ids.len() {
		a.blocks = append(a.blocks, block{})
	}
	for from := 0; from < len(numbers); {
		index, to := blockOf(numbers[from]), from+1
		for to < len(numbers) && blockOf(numbers[to]) == index {
			to++
		}
		a.pages.add(&a.blocks[index].rowBuffer, numbers[from:to], s, from)
		from = to
	}
}

func (a *accumulator) objectsIn(index int) int {
	return min(blockObjects, a.ids.len()-index*blockObjects)
}

// drainFull drains the full blocks, once in a while.
func (a *accumulator) drainFull(ctx context.Context) error {
	if a.pages.written < drainRows {
		return nil
	}
	a.pages.written = 0
	var full []int
	var numbers []int32
	for index := range a.blocks {
		b := &a.blocks[index]
		if b.rows < fullRows*a.objectsIn(index) {
			continue
		}
		if b.builders == nil {
			b.builders = make([]object.Builder, blockObjects)
		}
		full = append(full, index)
		for i := range a.objectsIn(index) {
			numbers = append(numbers, int32(index*blockObjects+i))
		}
	}
	err := parallel.Each(ctx, len(numbers), 1+len(numbers)/256, func() func(int) error {
		m := maker{accumulator: a}
		return func(i int) error { return m.named(numbers[i], m.drain(numbers[i])) }
	})
	for _, index := range full {
		a.pages.recycle(&a.blocks[index].rowBuffer)
	}
	return err
}

// A maker makes the objects of an accumulator. Each goroutine needs one, and may make any that no other does.
type maker struct {
	*accumulator
	spare   object.Builder
	touched uint64 // of no meaning

	// Of the object in hand.
	block   *block
	builder *object.Builder
	rows    ownRows
}

// prefetch touches the memory of some objects that have one row each, so that their cache misses overlap.
func (m *maker) prefetch(numbers []int32) {
	for _, number := range numbers {
		m.touched += m.blocks[blockOf(number)].touch(int(number)%blockObjects, m.pages.width)
	}
}

func (m *maker) takeUp(number int32) {
	owner := uint8(number) % blockObjects
	m.block = &m.blocks[blockOf(number)]
	m.rows.set(&m.block.rowBuffer, owner, m.pages.width)
	m.builder = &m.spare
	if m.block.builders != nil {
		m.builder = &m.block.builders[owner]
	}
	m.builder.KeepSamples = m.keepSamples
	m.builder.Space = m.space
}

func (m *maker) named(number int32, err error) error {
	if err != nil {
		return fmt.Errorf("object %q: %w", m.ids.at(number), err)
	}
	return nil
}

// drain gives an object's builder the rows that wait for it.
func (m *maker) drain(number int32) error {
	m.takeUp(number)
	return m.addRows()
}

func (m *maker) addRows() error {
	if m.recipe.plain {
		return m.builder.AddAll(m.rows.values, m.pages.width)
	}
	for row := range m.rows.places {
		if err := m.addRow(row); err != nil {
			return err
		}
	}
	return nil
}

func (m *maker) addRow(row int) error {
	if m.recipe.add != nil {
		return m.recipe.add(m.builder, m.values(row))
	}
	o, err := m.objectOf(row)
	if err != nil {
		return err
	}
	return m.builder.Pool(o, m.recipe.weight(m.values(row)))
}

func (m *maker) values(row int) []float64 { return m.rows.values[row*m.pages.width:][:m.pages.width] }

func (m *maker) objectOf(row int) (object.Object, error) {
	var encoded []byte
	if m.block.objects.Bytes() > 0 {
		encoded = m.block.objects.At(m.rows.places[row])
	}
	return m.recipe.object(m.values(row), encoded)
}

// finish returns the object of some number, which can be done once.
func (m *maker) finish(number int32) (object.Object, error) {
	m.takeUp(number)
	o, err := m.pooled()
	return o, m.named(number, err)
}

func (m *maker) pooled() (object.Object, error) {
	alone := m.builder == &m.spare && len(m.rows.places) == 1
	if alone && m.recipe.object != nil && m.recipe.weight(m.values(0)) == 1 && m.space == (object.Space{}) {
		// One row with an error bar is the commonest object of all, and pooling would only copy it.
		if o, err := m.objectOf(0); err != nil || o.Count() == 1 {
			return o, err
		}
	}
	if err := m.addRows(); err != nil {
		return object.Object{}, err
	}
	o := m.builder.Object()
	if m.scaling.scales() && (m.scaling.unrecorded() || m.recipe.scalesItself) {
		return m.scaling.label(o)
	}
	return o, nil
}
