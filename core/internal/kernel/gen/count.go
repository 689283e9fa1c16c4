package main

import (
	"math"

	"example.com/nearish/core/internal/moments"
)

// eachTile copies the samples of b to the stack, n vectors at a time, for body to run all of a against.
// The copy has their weights, and then each coordinate.
func eachTile(b *builder, n int, body func(tile address)) {
	tileBytes := n * b.vectorBytes()
	tile, left := b.scratch((1+moments.MaxDims)*tileBytes), b.length("bWeights")
	coords, weights := b.integer("b"), b.integer("bWeights")
	b.repeat(left, n*b.lanes(), func() {
		loads := make([]func(address) *register, n)
		copyRow := func(from, to address) {
			for i, load := range loads {
				b.put(to, i, vector{register: load(b.at(from, i).at)})
			}
		}
		for i := range loads {
			loads[i] = b.partial(b, left.base, i)
		}
		copyRow(weights.address, tile)
		from, to := b.cursor(coords.address), b.cursor(tile.plus(tileBytes))
		b.repeat(b.eachDimension(), 1, func() {
			copyRow(from.address, to.address)
			b.advanceBy(from, b.integer("bStride"), 3)
			b.advance(to, tileBytes)
		})
		body(tile)
		b.advance(left, -n*b.lanes())
		b.advance(coords, tileBytes)
		b.advance(weights, tileBytes)
	})
}

// eachSample gives body the weight of each sample of a, and its squared distances to those of a tile.
func eachSample(b *builder, tile address, n int, body func(weight vector, squared []*total)) {
	coords, weights, stride := b.integer("a"), b.integer("aWeights"), b.integer("aStrideBytes")
	b.repeat(b.length("aWeights"), 1, func() {
		squared, from, against := b.overDimensions(n), b.cursor(coords.address), b.cursor(tile)
		b.repeat(b.eachDimension(), 1, func() {
			b.advance(against, n*b.vectorBytes())
			x := b.spread(from.address)
			for i, sum := range squared {
				delta := b.sub(x, b.at(against.address, i))
				sum.take(add, b.mul(delta, delta)) // which is not fused, so that a tie falls as in a plain loop
			}
			b.advanceBy(from, stride, 0)
		})
		body(b.spread(weights.address), squared)
		b.advance(coords, double)
		b.advance(weights, double)
	})
}

// weigh adds some sums for the samples of a tile, times their weights, to a field.
func weigh(b *builder, tile address, sums []*total, name string) {
	for i, sum := range sums {
		sum.take(mul, b.at(tile, i))
	}
	// The field is the first lane of one more vector.
	sums[0].take(add, b.onlyIfAtMost(b.laterLanes(), b.number(0), b.spread(b.field(name))))
	b.fold(add, sums, b.field(name))
}

// tileVectors leaves AVX2 enough registers.
func (b *builder) tileVectors() int {
	_, registers := b.registers()
	return pick(registers > 16, 4, 2)
}

func count(b *builder) { countAnd(b, func(_, _ vector) {}) }

func countInside(b *builder) {
	const n = 4
	eachTile(b, n, func(tile address) {
		inside, limit := b.totals(n, 0), b.spread(b.field("limit"))
		eachSample(b, tile, n, func(weight vector, squared []*total) {
			for i, s := range squared {
				b.addIfAtMost(b, inside[i].register, s.vector, limit, weight)
			}
		})
		weigh(b, tile, inside, "inside")
	})
}

func countAnd(b *builder, also func(squared, limit vector)) {
	n := b.tileVectors()
	eachTile(b, n, func(tile address) {
		inside, outside, limit := b.totals(n, 0), b.totals(n, 0), b.spread(b.field("limit"))
		eachSample(b, tile, n, func(weight vector, squared []*total) {
			for i, s := range squared {
				within := b.onlyIfAtMost(s.vector, limit, weight)
				// Multiplying by 1 moves these additions to the less busy units.
				inside[i].addProduct(within, b.number(1))
				outside[i].addProduct(b.sub(weight, within), b.number(1))
				also(s.vector, limit)
			}
		})
		weigh(b, tile, inside, "inside")
		weigh(b, tile, outside, "outside")
	})
}

// bracket may take the zeros that pad a tile for samples, which only makes its bracket narrower.
func bracket(b *builder) {
	below, above := b.totals(1, 0), b.totals(1, math.Inf(1))
	countAnd(b, func(squared, limit vector) {
		below[0].take(most, b.onlyIfAtMost(squared, limit, squared))
		above[0].take(least, b.ifAtMost(squared, limit, b.number(math.Inf(1)), squared))
	})
	b.fold(most, below, b.field("below"))
	b.fold(least, above, b.field("above"))
}

func sumDistances(b *builder) {
	n := b.tileVectors()
	eachTile(b, n, func(tile address) {
		sums := b.totals(n, 0)
		eachSample(b, tile, n, func(weight vector, squared []*total) {
			for i, s := range squared {
				sums[i].addProduct(weight, b.do(sqrt, s.vector))
			}
		})
		weigh(b, tile, sums, "inside")
	})
}
