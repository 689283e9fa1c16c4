//go:build !purego

package delimiters

import "golang.org/x/sys/cpu"

func init() {
	if cpu.X86.HasAVX2 {
		fastest = markVectors
	}
}

func markVectors(marks []uint64, text []byte, separator byte) {
	if len(marks) > 0 {
		_ = text[64*len(marks)-1] // the assembly checks no bounds
		markAVX2(&marks[0], len(marks), &text[0], uint32(separator))
	}
}
