package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A stripe is how one step reaches its rows: two whole vectors or, at the end,
// up to two masked ones.
type stripe struct {
	offset reg.Register // in bytes
	masks  reg.Register // nil for whole vectors
}

func (s stripe) at(base reg.Register, half int) Mem {
	return Mem{Base: base, Index: s.offset, Scale: 1, Disp: half * vectorBytes}
}

func (s stripe) load(base reg.Register, half int) reg.VecVirtual {
	if s.masks == nil {
		return load(s.at(base, half))
	}
	return maskedLoad(s.at(base, half), vector(s.masks, half))
}

// eachStripe runs body over the rows, eight at a time.
func eachStripe(body func(stripe)) {
	rows, offset := Load(Param("rows"), GP64()), GP64()
	XORQ(offset, offset)
	whole := copyOf(rows)
	SHRQ(Imm(3), whole)
	repeat(whole, func() {
		body(stripe{offset: offset})
		ADDQ(Imm(2*vectorBytes), offset)
	})
	ANDQ(Imm(7), rows)
	body(stripe{offset, firstLanes(rows)})
}

func strideBytes() reg.Register {
	stride := Load(Param("stride"), GP64())
	SHLQ(Imm(3), stride)
	return stride
}

func selectRows() {
	TEXT("selectAVX2", NOSPLIT, "func(selected, weights *float64, rows int, "+
		"values *float64, stride int, normal *float64, axes int, threshold float64)")
	Pragma("noescape")
	selected, weights, stride := Load(Param("selected"), GP64()), Load(Param("weights"), GP64()), strideBytes()
	threshold := broadcastDouble(Load(Param("threshold"), XMM()))
	eachStripe(func(s stripe) {
		column, normal := Load(Param("values"), GP64()), Load(Param("normal"), GP64())
		dots := [2]reg.VecVirtual{zero(), zero()}
		repeat(Load(Param("axes"), GP64()), func() {
			component := broadcastDouble(Mem{Base: normal})
			for half, dot := range dots {
				VFMADD231PD(s.load(column, half), component, dot)
			}
			ADDQ(stride, column)
			ADDQ(Imm(8), normal)
		})
		for half, v := range dots {
			VCMPPD(Imm(greater), threshold, v, v)
			VANDPD(s.load(weights, half), v, v)
			VMOVUPD(v, s.at(selected, half))
		}
	})
	VZEROUPPER()
	RET()
}

func sumColumns() {
	TEXT("sumAVX2", NOSPLIT,
		"func(sums *float64, columns int, weights *float64, rows int, values *float64, stride int) float64")
	Pragma("noescape")
	sums, weights := Load(Param("sums"), GP64()), Load(Param("weights"), GP64())
	column, stride := Load(Param("values"), GP64()), strideBytes()
	total := zero()
	repeat(Load(Param("columns"), GP64()), func() {
		var powers [3][2]reg.VecVirtual
		for p := range powers {
			powers[p] = [2]reg.VecVirtual{zero(), zero()}
		}
		eachStripe(func(s stripe) {
			for half := range 2 {
				term, x := s.load(weights, half), s.load(column, half)
				VADDPD(term, powers[0][half], powers[0][half])
				VMULPD(x, term, term)
				VADDPD(term, powers[1][half], powers[1][half])
				VFMADD231PD(x, term, powers[2][half])
			}
		})
		first, second, both := powers[1][0], powers[2][0], XMM()
		VADDPD(powers[0][0], powers[0][1], total)
		VADDPD(powers[1][1], first, first)
		VADDPD(powers[2][1], second, second)
		VHADDPD(second, first, first)
		VEXTRACTF128(Imm(1), first, both)
		VADDPD(first.AsX(), both, both)
		VMOVUPD(both, Mem{Base: sums})
		ADDQ(Imm(16), sums)
		ADDQ(stride, column)
	})
	weight := sumLanes(total)
	VZEROUPPER()
	Store(weight, ReturnIndex(0))
	RET()
}
