package main

import (
	"cmp"

	"example.com/nearish/core/internal/moments"
)

// A patch is the vectors that are worked on together: for each, its row and which of that row's it is.
type patch []struct{ row, i int }

// patches cover as few rows as keep the processor busy. A loop over dimensions is a long chain for each vector.
func (b *builder) patches() (all []patch, rows int) {
	_, registers := b.registers()
	size := registers / 8 // each vector needs five totals
	if b.dims > 0 {
		size = min(size, b.vectorsInField())
	}
	rows = max(size/b.vectorsInField(), 1)
	for first := 0; first < rows*b.vectorsInField(); first += size {
		t := make(patch, size)
		for n := range t {
			t[n].row, t[n].i = (first+n)/b.vectorsInField(), (first+n)%b.vectorsInField()
		}
		all = append(all, t)
	}
	return all, rows
}

func gaps(b *builder) {
	rescale(b)
	row, out := b.integer("rescaled"), b.integer("out")
	var held []vector // all of b, if it fits in registers; it seldom starts on a cache line
	if b.dims > 0 && b.vectorsInField() == 1 {
		from := b.integer("b")
		for field := range moments.Len(b.dims) {
			held = append(held, b.hold(b.at(from.address, field)))
		}
	}
	patches, rows := b.patches()
	b.repeat(b.integer("rows"), rows, func() {
		for _, t := range patches {
			g := gapper{builder: b, patch: t, ofA: b.cursor(row.plus(fieldBytes)), ofB: b.integer("b"), held: held}
			b.advance(g.ofB, fieldBytes)
			g.run(out.address)
		}
		b.advance(row, rows*single)
		b.advance(out, rows*gapRowBytes)
	})
}

// rescale puts the moments of a in the units of b, and measures its means from b's origin.
func rescale(b *builder) {
	from, to, shift := b.integer("a"), b.integer("rescaled"), b.integer("shift")
	b.advance(from, fieldBytes)
	b.advance(to, fieldBytes)
	for degree, fields := range []*integer{
		b.eachDimension(), b.sized("triangle", moments.Triangle), b.eachDimension(), {address: address{offset: 1}},
	} {
		power := b.spread(b.field("powers").plus(degree * single))
		b.repeat(fields, 1, func() {
			for i := range b.vectorsInField() {
				if degree == 0 {
					b.put(to.address, i, b.fma(power, b.at(from.address, i), b.spread(shift.address)))
				} else {
					b.put(to.address, i, b.mul(power, b.at(from.address, i)))
				}
			}
			b.advance(from, fieldBytes)
			b.advance(to, fieldBytes)
			b.advance(shift, single)
		})
	}
}

// A gapper is moments.Between for a patch. It takes the fields of the moments in their order.
type gapper struct {
	*builder
	patch    patch
	ofA, ofB *integer
	held     []vector
	deltas   map[int]vector // by their place in the scratch, where there are enough registers
}

// next gives the values of a field for each vector of the patch, and moves on.
func (g *gapper) next(use func(n int, ofA, ofB vector)) {
	var ofA, ofB vector
	for n, v := range g.patch {
		if n == 0 || v.row != g.patch[n-1].row {
			ofA = g.spread(g.ofA.plus(v.row * single))
		}
		if g.held != nil {
			ofB = g.held[g.ofB.offset/fieldBytes]
		} else if n == 0 || v.i != g.patch[n-1].i {
			ofB = g.hold(g.at(g.ofB.address, v.i))
		}
		use(n, ofA, ofB)
	}
	g.advance(g.ofA, fieldBytes)
	g.advance(g.ofB, fieldBytes)
}

// eachAxis gives where the patch's δ is for each of the first few axes.
func (g *gapper) eachAxis(count *integer, body func(delta address)) {
	bytes := len(g.patch) * g.vectorBytes()
	delta := g.cursor(g.scratch(moments.MaxDims * bytes))
	g.repeat(count, 1, func() {
		body(delta.address)
		g.advance(delta, bytes)
	})
}

func (g *gapper) delta(axis address, n int) vector {
	return cmp.Or(g.deltas[axis.offset], g.at(axis, n))
}

func (g *gapper) sums() []*total { return g.overDimensions(len(g.patch)) }

func (g *gapper) run(out address) {
	put := func(n, field int, v vector) { g.put(out.plus(g.patch[n].row*gapRowBytes+field), g.patch[n].i, v) }
	means := g.subtractCenters()
	for n, centers := range means {
		put(n, centersAt, centers.vector)
	}
	along, rest := g.addCovariances(means)
	g.eachAxis(g.eachDimension(), func(axis address) {
		g.next(func(n int, skewA, skewB vector) { rest[n].addProduct(g.sub(skewA, skewB), g.delta(axis, n)) })
	})
	g.next(func(n int, kurtA, kurtB vector) {
		put(n, meanAt, means[n].vector)
		put(n, alongAt, along[n].vector)
		put(n, varianceAt, g.fma(g.add(along[n].vector, rest[n].vector), g.number(4), g.add(kurtA, kurtB)))
	})
}

// subtractCenters keeps δ, and returns |δ|².
func (g *gapper) subtractCenters() []*total {
	centers := g.sums()
	g.deltas = map[int]vector{}
	g.eachAxis(g.eachDimension(), func(axis address) {
		g.next(func(n int, meanA, meanB vector) {
			delta := g.sub(meanA, meanB)
			centers[n].addProduct(delta, delta)
			if g.held != nil {
				g.deltas[axis.offset] = delta
			} else {
				g.put(axis, n, delta)
			}
		})
	})
	return centers
}

// addCovariances adds the traces to the means, and returns δᵀ(Σa + Σb)δ and tr(Σa Σb).
func (g *gapper) addCovariances(means []*total) (along, rest []*total) {
	along, rest = g.sums(), g.sums()
	before := g.sized("zero", func(int) int { return 0 })
	g.eachAxis(g.eachDimension(), func(axis address) {
		pull, cross := g.sums(), g.sums() // are of the entries left of the diagonal, which count twice
		g.eachAxis(before, func(earlier address) {
			g.next(func(n int, covA, covB vector) {
				pull[n].addProduct(g.add(covA, covB), g.delta(earlier, n))
				cross[n].addProduct(covA, covB)
			})
		})
		g.next(func(n int, varianceA, varianceB vector) {
			both := g.add(varianceA, varianceB)
			means[n].take(add, both)
			rest[n].addProduct(varianceA, varianceB)
			row := g.mul(both, g.delta(axis, n))
			if pull[n].register != nil {
				row = g.fma(pull[n].vector, g.number(2), row)
				rest[n].addProduct(cross[n].vector, g.number(2))
			}
			along[n].addProduct(row, g.delta(axis, n))
		})
		g.advance(before, 1)
	})
	return along, rest
}
