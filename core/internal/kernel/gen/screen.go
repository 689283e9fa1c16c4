package main

import "example.com/nearish/core/internal/fit"

// These kernels judge each gap by some scores, of which a positive one settles the question.
// Their formulas and constants are explained beside their twins.

// A gap is one vector of a gapRow, with what both judges make of it.
type gap struct {
	row             address
	i               int
	mean            vector
	beyond, within  vector // the scores by Cantelli's inequality
	oddsOut, oddsIn vector
}

func (b *builder) signedSquare(x vector) vector { return b.mul(x, b.do(abs, x)) }

func judge(b *builder, scores func(g *gap) (beyond, within vector)) {
	out, kept := b.integer("out"), b.scratch(fieldBytes)
	oddsOut, oddsIn := b.spread(b.field("oddsOut")), b.spread(b.field("oddsIn"))
	eachRow(b, gapRowBytes, func(row address) {
		b.storePositives(out.address, b.vectorsInField(), func(i int) vector {
			g := gap{row: row, i: i, mean: b.hold(b.at(row.plus(meanAt), i)), oddsOut: oddsOut, oddsIn: oddsIn}
			size, excess := b.add(g.mean, b.number(1)), b.sub(g.mean, b.number(1))
			variance := b.fma(b.at(row.plus(varianceAt), i), b.number(1.01), b.mul(b.mul(size, size), b.number(2e-5)))
			margin := b.mul(size, b.number(-3e-4))
			g.beyond = b.sub(b.signedSquare(b.add(margin, excess)), b.mul(oddsOut, variance))
			g.within = b.sub(b.signedSquare(b.sub(margin, excess)), b.mul(oddsIn, variance))
			beyond, within := scores(&g)
			b.put(kept, i, b.max(g.within, within))
			return b.max(g.beyond, beyond)
		})
		b.storePositives(out.plus(2), b.vectorsInField(), func(i int) vector { return b.at(kept, i) })
		b.advance(out, 4)
	})
}

func judgeByBounds(b *builder) {
	spare := b.spread(b.field("spare"))
	judge(b, func(g *gap) (beyond, within vector) {
		centers := b.hold(b.at(g.row.plus(centersAt), g.i))
		apart := b.do(sqrt, centers)
		trace := b.fma(b.sub(g.mean, centers), b.number(1.01), b.fma(g.mean, b.number(1e-6), b.number(1e-6)))

		along := b.fma(b.at(g.row.plus(alongAt), g.i), b.number(1.01), b.mul(b.mul(trace, centers), b.number(1e-3)))
		beyond = b.sub(b.mul(b.signedSquare(b.sub(apart, b.number(1.001))), centers), b.mul(g.oddsOut, along))

		apart = b.add(apart, b.number(1e-3))
		room := b.sub(b.number(1), apart)
		within = b.min(b.sub(b.mul(apart, room), trace), b.sub(b.mul(room, room), b.mul(g.oddsIn, trace)))
		return beyond, b.max(within, b.sub(spare, b.fma(apart, apart, trace)))
	})
}

func judgeByGamma(b *builder) {
	const leastRoot, mostRoot = 0.01, fit.MostRoot
	curveError, skewed := b.spread(b.field("curveError")), b.spread(b.field("spare"))
	judge(b, func(g *gap) (beyond, within vector) {
		deviation := b.do(sqrt, b.max(b.at(g.row.plus(varianceAt), g.i), b.number(0)))
		root := b.min(b.do(div, deviation, b.fma(g.mean, b.number(3), b.number(1e-6))), b.number(1))
		toMost := b.sub(b.number(mostRoot), root)
		applies := b.min(b.sub(root, b.number(leastRoot)), toMost)
		quantile := b.spread(b.field("curve"))
		for i := 1; i < len(fit.QuantileCurve{}.Coefficients); i++ {
			quantile = b.fma(quantile, root, b.spread(b.field("curve").plus(i*single)))
		}
		beyond = b.min(applies, b.fma(b.sub(quantile, curveError), g.mean, b.number(-1.002)))
		within = b.min(applies, b.sub(b.number(0.998), b.mul(b.add(quantile, curveError), g.mean)))
		return beyond, b.max(within, b.min(b.sub(root, b.number(mostRoot)), b.sub(skewed, g.mean)))
	})
}
