package main

// sumBalls takes each of a few balls against the lanes of many. Its formula is explained beside its twin.
func sumBalls(b *builder) {
	n := b.vectorsInField()
	sums, limit := b.totals(n, 0), b.spread(b.field("limit"))
	along, across := b.spread(b.field("along")), b.spread(b.field("across"))
	many := b.integer("many")
	b.repeat(b.integer("groups"), 1, func() {
		few, shares := b.integer("few"), b.totals(n, 0)
		b.repeat(b.integer("count"), 1, func() {
			centers, axis := b.overDimensions(n), b.cursor(many.plus(2*fieldBytes))
			weight, spread := b.spread(few.address), b.spread(few.plus(single))
			b.advance(few, 2*single)
			b.repeat(b.eachDimension(), 1, func() {
				x := b.spread(few.address)
				for i, sum := range centers {
					delta := b.sub(x, b.at(axis.address, i))
					sum.addProduct(delta, delta)
				}
				b.advance(few, single)
				b.advance(axis, fieldBytes)
			})
			for i, c := range centers {
				t := b.add(spread, b.at(many.plus(fieldBytes), i))
				half := b.do(sqrt, b.mul(t, b.fma(along, c.vector, b.mul(across, t))))
				mean := b.add(c.vector, t)
				from := b.max(b.sub(mean, half), b.number(0))
				share := b.do(div, b.sub(limit, from), b.max(b.sub(b.add(mean, half), from), b.number(leastMean)))
				shares[i].addProduct(weight, b.min(b.max(share, b.number(0)), b.number(1)))
			}
		})
		for i, sum := range sums {
			sum.addProduct(shares[i].vector, b.at(many.address, i))
		}
		b.advanceBy(many, b.eachDimension(), 6)
		b.advance(many, 2*fieldBytes)
	})
	b.fold(add, sums, b.field("sum"))
}
