package main

import (
	"example.com/nearish/core/internal/block"
	"example.com/nearish/core/internal/fit"
)

// These kernels judge each gap by some scores, of which a positive one settles the question.
// Their formulas and constants are explained beside their twins.

// A gap is one vector of a gapRow.
type gap struct {
	row  address
	i    int
	mean vector
}

func (b *builder) signedSquare(x vector) vector { return b.mul(x, b.do(abs, x)) }

// judge keeps the higher of Cantelli's scores and some further ones, and then takes their signs.
func judge(b *builder, further func(g gap) (beyond, within vector)) {
	const beyondAt, withinAt, scoreBytes = 0, fieldBytes, 2 * fieldBytes
	all := b.scratch(block.Size * scoreBytes)
	for pass, scores := range []func(gap) (vector, vector){b.scoresByCantelli, further} {
		rows, kept := b.integer("rows"), b.cursor(all)
		eachVector(b, b.ifWide(2, 1), []*integer{rows, kept}, []int{gapRowBytes, scoreBytes}, func(n, i int) {
			row, to := rows.plus(n*gapRowBytes), kept.plus(n*scoreBytes)
			beyond, within := scores(gap{row, i, b.hold(b.at(row.plus(meanAt), i))})
			if pass > 0 {
				beyond, within = b.max(b.at(to.plus(beyondAt), i), beyond), b.max(b.at(to.plus(withinAt), i), within)
			}
			b.put(to.plus(beyondAt), i, beyond)
			b.put(to.plus(withinAt), i, within)
		})
	}
	out, kept := b.integer("out"), b.cursor(all)
	b.repeat(b.length("rows"), 1, func() {
		for _, at := range []int{beyondAt, withinAt} {
			b.storePositives(out.address, b.vectorsInField(), func(i int) vector { return b.at(kept.plus(at), i) })
			b.advance(out, block.Size/8)
		}
		b.advance(kept, scoreBytes)
	})
}

// overOdds is positive if something is more than √odds deviations. The odds are a field.
func (b *builder) overOdds(square vector, odds string, variance vector) vector {
	return b.sub(square, b.mul(b.spread(b.field(odds)), variance))
}

func (b *builder) scoresByCantelli(g gap) (beyond, within vector) {
	size, excess := b.add(g.mean, b.number(1)), b.sub(g.mean, b.number(1))
	variance := b.fma(b.at(g.row.plus(varianceAt), g.i), b.number(1.01), b.mul(b.mul(size, size), b.number(2e-5)))
	margin := b.mul(size, b.number(-3e-4))
	beyond = b.overOdds(b.signedSquare(b.add(margin, excess)), "oddsOut", variance)
	return beyond, b.overOdds(b.signedSquare(b.sub(margin, excess)), "oddsIn", variance)
}

func judgeByBounds(b *builder) {
	spare := b.spread(b.field("spare"))
	judge(b, func(g gap) (beyond, within vector) {
		centers := b.hold(b.at(g.row.plus(centersAt), g.i))
		apart := b.do(sqrt, centers)
		trace := b.fma(b.sub(g.mean, centers), b.number(1.01), b.fma(g.mean, b.number(1e-6), b.number(1e-6)))

		along := b.fma(b.at(g.row.plus(alongAt), g.i), b.number(1.01), b.mul(b.mul(trace, centers), b.number(1e-3)))
		beyond = b.overOdds(b.mul(b.signedSquare(b.sub(apart, b.number(1.001))), centers), "oddsOut", along)

		apart = b.add(apart, b.number(1e-3))
		room := b.sub(b.number(1), apart)
		within = b.min(b.sub(b.mul(apart, room), trace), b.overOdds(b.mul(room, room), "oddsIn", trace))
		return beyond, b.max(within, b.sub(spare, b.fma(apart, apart, trace)))
	})
}

func judgeByGamma(b *builder) {
	const leastRoot, mostRoot = 0.01, fit.MostRoot
	curveError, skewed := b.spread(b.field("curveError")), b.spread(b.field("spare"))
	judge(b, func(g gap) (beyond, within vector) {
		variance := b.max(b.at(g.row.plus(varianceAt), g.i), b.number(leastMean))
		deviation := b.mul(variance, b.inverseRoot(variance))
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
