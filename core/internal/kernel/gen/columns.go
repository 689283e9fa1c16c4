package main

// stripeRows are taken at a time, whatever the width of a vector.
const stripeRows = 8

func (b *builder) vectorsInStripe() int { return stripeRows / b.lanes() }

// A loader reads vector i of a stripe, with 0 for the rows after the last.
type loader func(from *integer, i int) vector

// eachStripe runs body over the rows of the slice "weights", and moves some cursors along.
func eachStripe(b *builder, cursors []*integer, body func(load loader)) {
	left := b.length("weights")
	b.repeat(&integer{address: left.plus(1 - stripeRows)}, stripeRows, func() {
		body(func(from *integer, i int) vector { return b.at(from.address, i) })
		for _, cursor := range cursors {
			b.advance(cursor, stripeRows*double)
		}
		b.advance(left, -stripeRows)
	})
	loads := make([]func(address) *register, b.vectorsInStripe())
	for i := range loads {
		loads[i] = b.partial(b, left.base, i)
	}
	body(func(from *integer, i int) vector { return vector{register: loads[i](b.at(from.address, i).at)} })
}

func selectRows(b *builder) {
	selected, weights, values := b.integer("selected"), b.integer("weights"), b.integer("values")
	threshold, stride := b.spread(b.field("threshold")), b.integer("stride")
	eachStripe(b, []*integer{selected, weights, values}, func(load loader) {
		dots, column, normal := b.totals(b.vectorsInStripe(), 0), b.cursor(values.address), b.integer("normal")
		b.repeat(b.length("normal"), 1, func() {
			component := b.spread(normal.address)
			for i, dot := range dots {
				dot.addProduct(component, load(column, i))
			}
			b.advanceBy(column, stride, 3)
			b.advance(normal, double)
		})
		for i, dot := range dots {
			b.put(selected.address, i, b.ifAtMost(dot.vector, threshold, b.number(0), load(weights, i)))
		}
	})
}

func sumColumns(b *builder) {
	sums, column, n := b.integer("sums"), b.integer("values"), b.vectorsInStripe()
	b.repeat(b.length("sums"), 1, func() {
		weight, first, second := b.totals(n, 0), b.totals(n, 0), b.totals(n, 0)
		weights, values := b.integer("weights"), b.cursor(column.address)
		eachStripe(b, []*integer{weights, values}, func(load loader) {
			for i := range n {
				w, x := b.hold(load(weights, i)), b.hold(load(values, i))
				term := b.mul(w, x)
				weight[i].take(add, w)
				first[i].take(add, term)
				second[i].addProduct(term, x)
			}
		})
		b.fold(add, weight, b.field("total"))
		b.fold(add, first, sums.address)
		b.fold(add, second, sums.plus(double))
		b.advance(sums, 2*double)
		b.advanceBy(column, b.integer("stride"), 3)
	})
}

// valueRange needs a stripe of values or more. It starts from the last vector, which may be seen twice.
func valueRange(b *builder) {
	values, count := b.integer("values"), b.length("values")
	end := b.cursor(values.address)
	b.advanceBy(end, count, 3)
	low, high := &total{b.hold(b.at(end.address, -1)), b}, &total{b.hold(b.at(end.address, -1)), b}
	b.repeat(&integer{address: count.plus(-b.lanes())}, b.lanes(), func() {
		x := b.hold(b.at(values.address, 0))
		low.take(least, x)
		high.take(most, x)
		b.advance(values, b.vectorBytes())
	})
	b.fold(least, []*total{low}, b.field("low"))
	b.fold(most, []*total{high}, b.field("high"))
}

func positives(b *builder) {
	bits, values := b.integer("words"), b.integer("values")
	b.repeat(b.length("values"), stripeRows, func() {
		b.storePositives(bits.address, b.vectorsInStripe(), func(i int) vector { return b.at(values.address, i) })
		b.advance(bits, 1)
		b.advance(values, stripeRows*double)
	})
}

// prefetch takes one line more than the values fill, as they seldom start on one.
func prefetch(b *builder) {
	const lineBytes = 64
	values := b.integer("values")
	b.repeat(&integer{address: b.length("values").plus(lineBytes/double - 1)}, lineBytes/double, func() {
		b.prefetch(b, values.address)
		b.advance(values, lineBytes)
	})
}
