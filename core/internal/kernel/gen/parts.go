package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	lanes      = 16
	fieldBytes = 4 * lanes // one value of the moments, for every lane
	leastMean  = 1e-30
)

var splats = map[uint32]Mem{}

// splat is a constant in every lane.
func splat(x float32) Mem { return splatBits(math.Float32bits(x)) }

func splatBits(bits uint32) Mem {
	if _, ok := splats[bits]; !ok {
		splats[bits] = GLOBL(fmt.Sprintf("splat%08x", bits), RODATA|NOPTR)
		for offset := 0; offset < vectorBytes; offset += 8 {
			DATA(offset, U64(uint64(bits)<<32|uint64(bits)))
		}
	}
	return splats[bits]
}

func load(m Op) reg.VecVirtual {
	v := YMM()
	VMOVUPS(m, v)
	return v
}

func broadcast(source Op) reg.VecVirtual {
	v := YMM()
	VBROADCASTSS(source, v)
	return v
}

// parts takes one part of a at a time against all the lanes of b. The first pass
// stores each pair's mean, variance and weight; the second, whose steps are long
// and independent, sums the CDFs.
func parts() {
	TEXT("partsAVX2", 0, "func(a, b *float32, rows, dims int, shift *float32, scale, root float32) float32")
	Pragma("noescape")
	const powerBytes, deltaBytes, pairBytes = 4 * vectorBytes, maxDims * fieldBytes, 3 * lanes * fieldBytes
	powers := aligned(powerBytes + deltaBytes + pairBytes)
	deltas, pairs := powers.Offset(powerBytes), powers.Offset(powerBytes+deltaBytes)

	scale := broadcast(Load(Param("scale"), XMM()))
	power := load(scale)
	for degree := range 4 {
		VMOVUPS(power, powers.Offset(degree*vectorBytes))
		VMULPS(scale, power, power)
	}
	row, out := Load(Param("a"), GP64()), addressOf(pairs)
	repeat(Load(Param("rows"), GP64()), func() {
		pairMoments(row, out, powers, deltas)
		ADDQ(Imm(4), row)
		ADDQ(U32(6*vectorBytes), out)
	})

	root := broadcast(Load(Param("root"), XMM()))
	VMAXPS(splat(float32(2*math.Cbrt(leastMean))), root, root)
	sum, in := zero(), addressOf(pairs)
	repeat(Load(Param("rows"), GP64()), func() {
		z := [2]reg.VecVirtual{}
		for half := range z {
			z[half] = standardize(vector(in, half), vector(in, 2+half), root)
		}
		for half := range z {
			VFMADD231PS(vector(in, 4+half), normalCDF(z[half]), sum)
		}
		ADDQ(U32(6*vectorBytes), in)
	})
	total := XMM()
	VEXTRACTF128(Imm(1), sum, total)
	VADDPS(sum.AsX(), total, total)
	VHADDPS(total, total, total)
	VHADDPS(total, total, total)
	VZEROUPPER()
	Store(total, ReturnIndex(0))
	RET()
}

// pairMoments is moments.Between for one part of a and every part of b.
func pairMoments(row, out reg.Register, powers, deltas Mem) {
	b, dims, shift := Load(Param("b"), GP64()), Load(Param("dims"), GP64()), Load(Param("shift"), GP64())
	ofA := func(field reg.Register, degree int) reg.VecVirtual {
		v := broadcast(Mem{Base: row, Index: field, Scale: 1})
		VMULPS(powers.Offset((degree-1)*vectorBytes), v, v)
		return v
	}
	ofB := func(field reg.Register, half int) Mem {
		return Mem{Base: b, Index: field, Scale: 1, Disp: half * vectorBytes}
	}

	// Byte offsets of the fields: μ at 1, Σ at 1 + d, s at 1 + d + d(d+1)/2.
	meanAt, covAt, skewAt := GP64(), addressOf(Mem{Base: dims, Disp: 1}), GP64()
	MOVQ(U32(fieldBytes), meanAt)
	LEAQ(Mem{Base: dims, Disp: 2}, skewAt)
	IMULQ(covAt, skewAt)
	SHLQ(Imm(5), skewAt)
	SHLQ(Imm(6), covAt)

	mean := [2]reg.VecVirtual{zero(), zero()}
	quarter := [2]reg.VecVirtual{zero(), zero()} // of the variance, without κ
	axis := GP64()
	XORQ(axis, axis)
	repeat(dims, func() {
		skew, pull := ofA(skewAt, 3), [2]reg.VecVirtual{YMM(), YMM()}
		for half := range pull {
			VSUBPS(ofB(skewAt, half), skew, pull[half])
		}
		doubled := addressOf(deltas) // 2δ of the earlier axes
		repeat(axis, func() {
			cov, twice := ofA(covAt, 2), YMM()
			VADDPS(cov, cov, twice)
			for half := range pull {
				other := load(ofB(covAt, half))
				VFMADD231PS(twice, other, quarter[half])
				VADDPS(cov, other, other)
				VFMADD231PS(vector(doubled, half), other, pull[half])
			}
			ADDQ(Imm(fieldBytes), covAt)
			ADDQ(Imm(fieldBytes), doubled)
		})
		position, variance := ofA(meanAt, 1), ofA(covAt, 2)
		VADDPS(broadcast(Mem{Base: shift, Index: axis, Scale: 4}), position, position)
		for half := range pull {
			delta, both := YMM(), load(ofB(covAt, half))
			VSUBPS(ofB(meanAt, half), position, delta)
			VFMADD231PS(variance, both, quarter[half])
			VADDPS(variance, both, both)
			VFMADD231PS(delta, both, pull[half])
			VFMADD231PS(delta, pull[half], quarter[half])
			VFMADD231PS(delta, delta, both)
			VADDPS(both, mean[half], mean[half])
			VADDPS(delta, delta, delta)
			VMOVUPS(delta, vector(doubled, half))
		}
		for _, field := range []reg.Register{meanAt, covAt, skewAt} {
			ADDQ(Imm(fieldBytes), field)
		}
		INCQ(axis)
	})

	kurtAt := skewAt
	kurt, weight := ofA(kurtAt, 4), broadcast(Mem{Base: row})
	for half := range mean {
		v := YMM()
		VADDPS(ofB(kurtAt, half), kurt, v)
		VFMADD231PS(splat(4), quarter[half], v)
		VMOVUPS(mean[half], vector(out, half))
		VMOVUPS(v, vector(out, 2+half))
		VMULPS(vector(b, half), weight, v)
		VMOVUPS(v, vector(out, 4+half))
	}
}

// standardize returns the argument of Φ. Only its last two steps involve root,
// the cube root of the limit, and rounding keeps both monotonic.
func standardize(meanAt, varianceAt Mem, root reg.VecVirtual) reg.VecVirtual {
	const tieMargin, mostH = 2e-6, 0.18 // as in the portable twin
	mean := load(meanAt)
	VMAXPS(splat(leastMean), mean, mean)
	inverseRoot := inverseCubeRoot(mean)

	inverse, h, certain := YMM(), load(varianceAt), zero()
	VMAXPS(certain, h, h)
	VCMPPS(Imm(equal), certain, h, certain)
	VMULPS(inverseRoot, inverseRoot, inverse)
	VMULPS(inverseRoot, inverse, inverse)
	VMULPS(splat(1.0/9), h, h)
	VMULPS(inverse, h, h)
	VMULPS(inverse, h, h)
	VMAXPS(splat(1e-16), h, h)
	VMINPS(splat(mostH), h, h)

	z := YMM()
	VANDPS(splat(tieMargin), certain, z)
	VADDPS(h, z, z)
	VSUBPS(splat(1), z, z)
	VFMADD231PS(root, inverseRoot, z)
	VSQRTPS(h, h)
	VDIVPS(h, z, z)
	return z
}

// inverseCubeRoot guesses from a third of the exponent, then twice applies
// y ← y(1 + e/3 + 2e²/9) with e = 1 − xy³.
func inverseCubeRoot(x reg.VecVirtual) reg.VecVirtual {
	y := YMM()
	VCVTDQ2PS(x, y)
	VMULPS(splat(-1.0/3), y, y)
	VCVTTPS2DQ(y, y)
	VPADDD(splatBits(0x54a23000), y, y)
	for range 2 {
		e, square, series := YMM(), YMM(), load(splat(2.0/9))
		VMULPS(x, y, e)
		VMULPS(y, y, square)
		VFNMADD213PS(splat(1), square, e)
		VFMADD213PS(splat(1.0/3), e, series)
		VMULPS(y, e, e)
		VFMADD231PS(series, e, y)
	}
	return y
}

// normalCDF is Abramowitz and Stegun's 26.2.19, good to 1.5e-7. Its coefficients
// are all positive, so it stays monotonic under rounding.
func normalCDF(z reg.VecVirtual) reg.VecVirtual {
	const negligible = 8
	size, counts := YMM(), YMM()
	VANDPS(splatBits(0x7fffffff), z, size)
	VCMPPS(Imm(lessOrEqual), splat(negligible), size, counts)
	VMINPS(splat(negligible), size, size)
	power := load(splat(0.0000053830))
	for _, coefficient := range []float32{0.0000488906, 0.0000380036, 0.0032776263, 0.0211410061, 0.0498673470, 1} {
		VFMADD213PS(splat(coefficient), size, power)
	}
	for range 4 {
		VMULPS(power, power, power)
	}
	tail, cdf := YMM(), load(splat(1))
	VANDPS(splat(0.5), counts, tail)
	VDIVPS(power, tail, tail)
	VSUBPS(tail, cdf, cdf)
	VBLENDVPS(z, tail, cdf, cdf)
	return cdf
}
