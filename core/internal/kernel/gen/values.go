package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func valueRange() {
	TEXT("rangeAVX2", NOSPLIT, "func(values *float64, n int) (low, high float64)")
	Pragma("noescape")
	values, n := Load(Param("values"), GP64()), Load(Param("n"), GP64())
	// It starts from the last four, which may be seen twice.
	last := Mem{Base: values, Index: n, Scale: 8, Disp: -vectorBytes}
	low, high := load(last), load(last)
	SHRQ(Imm(2), n)
	repeat(n, func() {
		VMINPD(vector(values, 0), low, low)
		VMAXPD(vector(values, 0), high, high)
		ADDQ(Imm(vectorBytes), values)
	})
	least, greatest := foldLanes(low, VMINPD), foldLanes(high, VMAXPD)
	VZEROUPPER()
	Store(least, Return("low"))
	Store(greatest, Return("high"))
	RET()
}

// foldLanes combines the four lanes of a vector into the first.
func foldLanes(v reg.VecVirtual, combine func(...Op)) reg.Register {
	folded, swapped := XMM(), XMM()
	VEXTRACTF128(Imm(1), v, folded)
	combine(v.AsX(), folded, folded)
	VUNPCKHPD(folded, folded, swapped)
	combine(swapped, folded, folded)
	return folded
}

func positives() {
	TEXT("positivesAVX2", NOSPLIT, "func(bits *uint64, values *float64, octets int)")
	Pragma("noescape")
	bits, values, none := Load(Param("bits"), GP64()), Load(Param("values"), GP64()), zero()
	repeat(Load(Param("octets"), GP64()), func() {
		nibbles := [2]reg.GPVirtual{GP32(), GP32()}
		for half, nibble := range nibbles {
			v := load(vector(values, half))
			VCMPPD(Imm(greater), none, v, v)
			VMOVMSKPD(v, nibble)
		}
		SHLL(Imm(4), nibbles[1])
		ORL(nibbles[1], nibbles[0])
		MOVB(nibbles[0].As8(), Mem{Base: bits})
		INCQ(bits)
		ADDQ(Imm(2*vectorBytes), values)
	})
	VZEROUPPER()
	RET()
}
