package kernel

import (
	"runtime"

	"golang.org/x/sys/cpu"
)

// An instructionSet has a version of every kernel.
type instructionSet uint8

const (
	portable instructionSet = iota
	avx2
	avx512
	neon
)

// chosen is the fastest that the processor has. GODEBUG=cpu.avx512f=off, and the like, rule one out.
var chosen = available()[0]

// available lists the fastest first.
func available() (sets []instructionSet) {
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VL {
			sets = append(sets, avx512)
		}
		sets = append(sets, avx2)
	}
	if runtime.GOARCH == "arm64" {
		sets = append(sets, neon)
	}
	return append(sets, portable)
}
