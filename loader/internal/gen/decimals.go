package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A layout, as package decimals has it, is a shuffle of 16 bytes, a divisor, and padding.
const layoutShift, divisorAt = 5, 16

func readDecimals() {
	TEXT("readAVX2", NOSPLIT, "func(values *float64, valueStride int, spans *uint32, spanStride, count int, "+
		"text *byte, lastStart, flags, mark uint32, layouts *int8)")
	Pragma("noescape")
	values, spans := Load(Param("values"), GP64()), Load(Param("spans"), GP64())
	text, layouts := Load(Param("text"), GP64()), Load(Param("layouts"), GP64())
	marks := XMM()
	VMOVD(Load(Param("mark"), GP32()), marks)
	VPBROADCASTB(marks, marks)
	splat := func(bits uint32) reg.Register { return load(splatBits(bits)).AsX() }
	zeros, nines := splat('0'*0x01010101), splat(9*0x01010101)
	tens, hundreds, myriads := splat(0x010a010a), splat(1<<16|100), splat(1<<16|10000)
	valueStride, spanStride := argument("valueStride"), argument("spanStride")
	lastStart, flags := argument("lastStart"), argument("flags")

	repeat(Load(Param("count"), GP64()), func() {
		refused, next := newLabel("refused"), newLabel("next")
		from, length := GP64(), GP64()
		MOVL(Mem{Base: spans}, from.As32())
		MOVL(Mem{Base: spans, Disp: 4}, length.As32())
		XORL(flags, length.As32())
		SUBL(from.As32(), length.As32())
		CMPL(length.As32(), Imm(15))
		JA(refused)
		CMPL(from.As32(), lastStart)
		JA(refused)

		// Which bytes are digits, and which the mark.
		bytes, digits, found := XMM(), XMM(), XMM()
		isDigit, isMark, negative := GP32(), GP32(), GP64()
		start := Mem{Base: text, Index: from, Scale: 1}
		VMOVDQU(start, bytes)
		VPSUBB(zeros, bytes, digits)
		VPMINUB(nines, digits, found)
		VPCMPEQB(found, digits, found)
		VPAND(found, digits, digits) // so a sign is one more leading zero
		VPMOVMSKB(found, isDigit)
		VPCMPEQB(marks, bytes, found)
		VPMOVMSKB(found, isMark)
		XORL(negative.As32(), negative.As32())
		CMPB(start, Imm('-'))
		SETEQ(negative.As8())

		// The first byte after any sign is a digit. So is every other, but for the first mark.
		markAt := GP64()
		BTL(negative.As32(), isDigit)
		JCC(refused)
		CMPL(negative.As32(), length.As32())
		JAE(refused)
		BTSL(length.As32(), isMark)
		TZCNTL(isMark, markAt.As32())
		BTSL(markAt.As32(), isDigit)
		ORL(negative.As32(), isDigit)
		NOTL(isDigit)
		BZHIL(length.As32(), isDigit, isDigit)
		JNZ(refused)

		// Neighbours are joined: 16 digits, then 8 pairs, 4 fours and 2 eights.
		SHLL(Imm(4), length.As32())
		ADDL(markAt.As32(), length.As32())
		SHLL(Imm(layoutShift), length.As32())
		layout := Mem{Base: layouts, Index: length, Scale: 1}
		VPSHUFB(layout, digits, digits)
		VPMADDUBSW(tens, digits, digits)
		VPMADDWD(hundreds, digits, digits)
		VPACKUSDW(digits, digits, digits)
		VPMADDWD(myriads, digits, digits)
		low, high, x := GP64(), GP64(), XMM()
		VMOVQ(digits, low)
		MOVL(low.As32(), high.As32())
		SHRQ(Imm(32), low)
		IMUL3Q(U32(1e8), high, high)
		ADDQ(low, high)
		VCVTSI2SDQ(high, zeros, x)
		VDIVSD(layout.Offset(divisorAt), x, x)
		VMOVQ(x, high)
		SHLQ(Imm(63), negative)
		ORQ(negative, high)
		MOVQ(high, Mem{Base: values})
		JMP(next)

		Label(string(refused))
		MOVQ(I32(-1), Mem{Base: values}) // which is a NaN
		Label(string(next))
		ADDQ(valueStride, values)
		ADDQ(spanStride, spans)
	})
	VZEROUPPER()
	RET()
}

// argument is where a parameter lies, for one that is not worth a register.
func argument(name string) Mem {
	resolved, err := Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return resolved.Addr
}
