// Command gen writes the AVX2 kernels. It is a module of its own so that avo
// stays out of the product's dependencies.
package main

import (
	"flag"
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	maxDims     = 64
	vectorBytes = 32

	// Predicates of VCMPPS and VCMPPD.
	equal, lessOrEqual, greater = 0x00, 0x12, 0x1e
)

var forLoader = flag.String("loader", "", "write instead the kernel of this package in loader/internal")

func main() {
	ConstraintExpr("!purego")
	flag.Parse()
	switch *forLoader {
	case "delimiters":
		mark()
	case "decimals":
		readDecimals()
	default:
		parts()
		count()
		selectRows()
		sumColumns()
		valueRange()
		positives()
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

func zero() reg.VecVirtual {
	v := YMM()
	VXORPS(v, v, v)
	return v
}

func copyOf(source reg.Register) reg.GPVirtual {
	r := GP64()
	MOVQ(source, r)
	return r
}

func addressOf(m Mem) reg.GPVirtual {
	r := GP64()
	LEAQ(m, r)
	return r
}

// aligned reserves stack space that starts on a cache line.
func aligned(bytes int) Mem {
	r := addressOf(AllocLocal(bytes + 64).Offset(63))
	ANDQ(I8(-64), r)
	return Mem{Base: r}
}

// vector is the i-th vector after a pointer.
func vector(pointer reg.Register, i int) Mem { return Mem{Base: pointer, Disp: i * vectorBytes} }
