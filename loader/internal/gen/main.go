// Command gen writes the loader's AVX2 kernels, which work on bytes. It is a module of its own so that avo
// stays out of the product's dependencies.
package main

import (
	"flag"
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const vectorBytes = 32

var forPackage = flag.String("for", "", "the package whose kernel to write")

func main() {
	ConstraintExpr("!purego")
	flag.Parse()
	switch *forPackage {
	case "delimiters":
		mark()
	case "decimals":
		readDecimals()
	}
	Generate()
}

var labels int

func newLabel(name string) LabelRef {
	labels++
	return LabelRef(fmt.Sprintf("%s_%d", name, labels))
}

// repeat emits a loop that runs body as many times as the register says, which
// may be none. The register keeps its value.
func repeat(times reg.Register, body func()) {
	top, end, left := newLabel("loop"), newLabel("end"), GP64()
	MOVQ(times, left)
	TESTQ(left, left)
	JLE(end)
	Label(string(top))
	body()
	DECQ(left)
	JNZ(top)
	Label(string(end))
}

var splats = map[uint32]Mem{}

// splatBits is a constant in every lane.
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

// vector is the i-th vector after a pointer.
func vector(pointer reg.Register, i int) Mem { return Mem{Base: pointer, Disp: i * vectorBytes} }
