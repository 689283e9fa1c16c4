package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	tileVectors = 4
	tileSamples = 4 * tileVectors
	tileBytes   = 8 * tileSamples
)

var maskTable Mem

// firstLanes points to tileVectors masks that select the first min(n, 16) doubles.
func firstLanes(n reg.Register) reg.Register {
	if maskTable.Symbol.Name == "" {
		maskTable = GLOBL("masks", RODATA|NOPTR)
		for i := range 2 * tileSamples {
			DATA(8*i, I64(i/tileSamples-1))
		}
	}
	unused, none := GP64(), GP64()
	XORQ(none, none)
	MOVQ(U32(tileSamples), unused)
	SUBQ(n, unused)
	CMOVQLT(none, unused)
	return addressOf(Mem{Base: addressOf(maskTable), Index: unused, Scale: 8})
}

func maskedLoad(from Mem, mask Op) reg.VecVirtual {
	v := YMM()
	VMASKMOVPD(from, load(mask), v)
	return v
}

func broadcastDouble(source Op) reg.VecVirtual {
	v := YMM()
	VBROADCASTSD(source, v)
	return v
}

// sumLanes adds up the four doubles of a vector.
func sumLanes(v reg.VecVirtual) reg.VecVirtual {
	total := XMM()
	VEXTRACTF128(Imm(1), v, total)
	VADDPD(v.AsX(), total, total)
	VHADDPD(total, total, total)
	return total
}

// samples loads the parameters of one side, with the stride in bytes.
func samples(name string) (coords, weights, count, stride reg.Register) {
	stride = Load(Param(name+"Stride"), GP64())
	SHLQ(Imm(3), stride)
	slice := Param(name + "Weights")
	return Load(Param(name).Base(), GP64()), Load(slice.Base(), GP64()), Load(slice.Len(), GP64()), stride
}

// count copies b to the stack a tile at a time, and runs all of a against each tile.
func count() {
	TEXT("countAVX2", 0, "func(a, aWeights, b, bWeights []float64, "+
		"aStride, bStride, dims int, limit float64) (inside, outside float64)")
	Pragma("noescape")
	limit := aligned(4*vectorBytes + maxDims*tileBytes)
	totals, tile := limit.Offset(vectorBytes), limit.Offset(4*vectorBytes)
	VMOVUPD(broadcastDouble(Load(Param("limit"), XMM())), limit)
	for side := range 2 {
		VMOVUPD(zero(), totals.Offset(side*vectorBytes))
	}
	done := GP64() // samples of b
	XORQ(done, done)

	Label("tile")
	coords, weights, left, stride := samples("b")
	SUBQ(done, left)
	JLE(LabelRef("finish"))
	masks, from, to := firstLanes(left), addressOf(Mem{Base: coords, Index: done, Scale: 8}), addressOf(tile)
	repeat(Load(Param("dims"), GP64()), func() {
		for i := range tileVectors {
			VMOVUPD(maskedLoad(vector(from, i), vector(masks, i)), vector(to, i))
		}
		ADDQ(stride, from)
		ADDQ(U32(tileBytes), to)
	})
	sums := countTile(tile, limit)
	for side := range sums {
		total := load(totals.Offset(side * vectorBytes))
		for i, sum := range sums[side] {
			weight := maskedLoad(Mem{Base: weights, Index: done, Scale: 8, Disp: i * vectorBytes}, vector(masks, i))
			VFMADD231PD(weight, sum, total)
		}
		VMOVUPD(total, totals.Offset(side*vectorBytes))
	}
	ADDQ(Imm(tileSamples), done)
	JMP(LabelRef("tile"))

	Label("finish")
	inside, outside := sumLanes(load(totals)), sumLanes(load(totals.Offset(vectorBytes)))
	VZEROUPPER()
	Store(inside, Return("inside"))
	Store(outside, Return("outside"))
	RET()
}

// countTile returns, for each sample of the tile, the weight of a's samples
// within the limit and beyond it.
func countTile(tile, limit Mem) (sums [2][tileVectors]reg.VecVirtual) {
	for i := range tileVectors {
		sums[0][i], sums[1][i] = zero(), zero()
	}
	coords, weights, rows, stride := samples("a")
	laterAxes := Load(Param("dims"), GP64())
	DECQ(laterAxes)
	one := broadcastDouble(ConstData("one", F64(1)))
	repeat(rows, func() {
		from, against := copyOf(coords), addressOf(tile)
		square := func(x reg.VecVirtual, i int) reg.VecVirtual {
			v := YMM()
			VSUBPD(vector(against, i), x, v)
			VMULPD(v, v, v)
			return v
		}
		var squared [tileVectors]reg.VecVirtual
		first := broadcastDouble(Mem{Base: from})
		for i := range squared {
			squared[i] = square(first, i)
		}
		repeat(laterAxes, func() {
			ADDQ(stride, from)
			ADDQ(U32(tileBytes), against)
			x := broadcastDouble(Mem{Base: from})
			for i := range squared {
				VADDPD(square(x, i), squared[i], squared[i])
			}
		})
		weight := broadcastDouble(Mem{Base: weights})
		for i, v := range squared {
			VCMPPD(Imm(lessOrEqual), limit, v, v)
			// Multiplying by 1 moves these additions to the less busy units.
			VANDPD(weight, v, v)
			VFMADD231PD(one, v, sums[0][i])
			VXORPD(weight, v, v)
			VFMADD231PD(one, v, sums[1][i])
		}
		ADDQ(Imm(8), coords)
		ADDQ(Imm(8), weights)
	})
	return sums
}
