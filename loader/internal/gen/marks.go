package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func mark() {
	TEXT("markAVX2", NOSPLIT, "func(marks *uint64, words int, text *byte, separator uint32)")
	Pragma("noescape")
	marks, text := Load(Param("marks"), GP64()), Load(Param("text"), GP64())
	separators, quotes := YMM(), load(splatBits('"'*0x01010101))
	VMOVD(Load(Param("separator"), GP32()), separators.AsX())
	VPBROADCASTB(separators.AsX(), separators)
	repeat(Load(Param("words"), GP64()), func() {
		for half := range 2 {
			bytes, low, bits := load(vector(text, half)), YMM(), GP32()
			VPMINUB(quotes, bytes, low)
			VPCMPEQB(low, bytes, low)
			VPCMPEQB(separators, bytes, bytes)
			VPOR(low, bytes, bytes)
			VPMOVMSKB(bytes, bits)
			MOVL(bits, Mem{Base: marks, Disp: 4 * half})
		}
		ADDQ(Imm(2*vectorBytes), text)
		ADDQ(Imm(8), marks)
	})
	VZEROUPPER()
	RET()
}
