package main

import (
	"example.com/nearish/core/internal/block"
)

// These kernels take each part of one block, a row, against all the parts of another, a lane each.
// Their formulas and constants are explained beside their twins.

const fieldBytes = single * block.Size // one value for every lane

// Where a gapRow has its fields.
const (
	meanAt = iota * fieldBytes
	varianceAt
	centersAt
	alongAt
	gapRowBytes
)

func (b *builder) vectorsInField() int { return block.Size / b.lanes() }

// ifWide picks by whether a field is one vector.
func (b *builder) ifWide(yes, no int) int { return pick(b.vectorsInField() == 1, yes, no) }

// eachVector runs body for vector i of each row, so many together as leave enough registers. It may go on to
// a multiple of four rows. row counts from where some cursors are, which move on by so many bytes for each.
func eachVector(b *builder, atOnce int, cursors []*integer, bytes []int, body func(row, i int)) {
	const streams = 4
	rows := streams / b.vectorsInField()
	b.repeat(b.length("rows"), rows, func() {
		for first := 0; first < streams; first += atOnce {
			b.together(atOnce, func(i int) { body((first+i)/b.vectorsInField(), (first+i)%b.vectorsInField()) })
		}
		for i, cursor := range cursors {
			b.advance(cursor, rows*bytes[i])
		}
	})
}

// Where a line has its fields.
const slopeAt, offsetAt, lineBytes = 0, fieldBytes, 2 * fieldBytes

const leastMean = 1e-30

func standardize(b *builder) {
	const tieMargin, leastH, mostH = 2e-6, 1e-16, 0.18
	rows, lines := b.integer("rows"), b.integer("out")
	eachVector(b, b.ifWide(4, 2), []*integer{rows, lines}, []int{gapRowBytes, lineBytes}, func(n, i int) {
		row, out := rows.plus(n*gapRowBytes), lines.plus(n*lineBytes)
		inverseRoot := inverseCubeRoot(b, b.max(b.at(row.plus(meanAt), i), b.number(leastMean)))
		inverse := b.mul(b.mul(inverseRoot, inverseRoot), b.mul(inverseRoot, b.number(1.0/3)))
		variance := b.hold(b.at(row.plus(varianceAt), i))
		h := b.mul(b.mul(variance, inverse), inverse)
		h = b.min(b.max(h, b.number(leastH)), b.number(mostH))
		start := b.ifAtMost(variance, b.number(0), b.number(tieMargin-1), b.sub(h, b.number(1)))
		steepness := b.inverseRoot(h)
		b.put(out.plus(slopeAt), i, b.mul(inverseRoot, steepness))
		b.put(out.plus(offsetAt), i, b.mul(start, steepness))
	})
}

func inverseCubeRoot(b *builder, x vector) vector {
	third := b.do(toIntegers, b.mul(b.do(fromIntegers, x), b.number(-1.0/3)))
	y := b.do(addIntegers, third, b.bits(0x54a2300054a23000))
	e := b.sub(b.number(1), b.mul(b.mul(x, y), b.mul(y, y)))
	series := b.fma(e, b.number(91.0/729), b.number(35.0/243))
	for _, coefficient := range []float64{14.0 / 81, 2.0 / 9, 1.0 / 3} {
		series = b.fma(series, e, b.number(coefficient))
	}
	return b.fma(series, b.mul(y, e), y)
}

// sumOverRows weights a term of each lane by its row, and then by its lane.
func sumOverRows(b *builder, rowBytes int, term func(row address, i int) vector) {
	sums, rows, weight := b.totals(b.vectorsInField(), 0), b.integer("rows"), b.integer("rowWeights")
	eachVector(b, b.ifWide(4, 2), []*integer{rows, weight}, []int{rowBytes, single}, func(n, i int) {
		value := term(rows.plus(n*rowBytes), i)
		sums[i].addProduct(b.spread(weight.plus(n*single)), value)
	})
	weights := b.integer("laneWeights")
	for i, sum := range sums {
		b.put(b.field("byLane"), i, sum.vector)
		sum.take(mul, b.at(weights.address, i))
	}
	b.fold(add, sums, b.field("sum"))
}

func sumCDFs(b *builder) {
	root := b.spread(b.field("root"))
	sumOverRows(b, lineBytes, func(line address, i int) vector {
		return normalCDF(b, b.fma(root, b.at(line.plus(slopeAt), i), b.at(line.plus(offsetAt), i)))
	})
}

// normalCDF is Abramowitz and Stegun's 26.2.19, good to 1.5e-7. Its coefficients
// are all positive, so it stays monotonic under rounding.
func normalCDF(b *builder, z vector) vector {
	const negligible = 8
	size := b.do(abs, z)
	capped, power := b.min(size, b.number(negligible)), b.number(0.0000053830)
	for _, coefficient := range []float64{0.0000488906, 0.0000380036, 0.0032776263, 0.0211410061, 0.0498673470, 1} {
		power = b.fma(power, capped, b.number(coefficient))
	}
	for range 4 {
		power = b.mul(power, power)
	}
	tail := b.do(div, b.onlyIfAtMost(size, b.number(negligible), b.number(0.5)), power)
	return b.ifAtMost(z, b.number(0), tail, b.sub(b.number(1), tail))
}

func sumRoots(b *builder) {
	const mostVariance = 1000
	sumOverRows(b, gapRowBytes, func(row address, i int) vector {
		mean := b.max(b.at(row.plus(meanAt), i), b.number(leastMean))
		inverseRoot := b.inverseRoot(mean)
		inverse := b.mul(inverseRoot, inverseRoot)
		x := b.mul(b.mul(b.max(b.at(row.plus(varianceAt), i), b.number(0)), inverse), inverse)
		x = b.min(x, b.number(mostVariance))
		series := b.fma(b.fma(x, b.number(1.0/8), b.number(0.5)), x, b.number(1))
		return b.do(sqrt, b.mul(mean, b.inverseRoot(series)))
	})
}
