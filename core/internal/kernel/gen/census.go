package main

// addEvent is explained beside its twin.
func addEvent(b *builder) {
	const leastCount = 1e-12
	for i := range b.vectorsInField() {
		counts, prob := b.integer("counts"), b.hold(b.at(b.integer("probs").address, i))
		before, sum := b.totals(1, 0)[0], b.totals(1, 0)[0]
		b.repeat(b.length("counts"), 1, func() {
			count := b.hold(b.at(counts.address, i))
			next := b.fma(b.sub(before.vector, count), prob, count)
			next = b.onlyIfAtMost(b.number(leastCount), next, next)
			b.put(counts.address, i, next)
			sum.take(add, next)
			b.apply(b, most, before.register, count, count) // which copies it
			b.advance(counts, fieldBytes)
		})
		b.put(b.integer("sum").address, i, sum.vector)
	}
}
