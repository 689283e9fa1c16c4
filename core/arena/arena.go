// Package arena hands out many small slices from a few large blocks, which the
// garbage collector need not scan and the system can map in huge pages.
package arena

import (
	"slices"
	"unsafe"
)

// An Arena hands out memory that is freed a block at a time, when nothing refers to a block.
// The zero Arena is ready to use.
type Arena[T float64 | int32] struct {
	free  []T
	taken int
}

// largestBlock is in values. Blocks grow toward it, so a small job stays small.
const largestBlock = 1 << 22

// Reserve starts a block of exactly n values.
func (a *Arena[T]) Reserve(n int) {
	a.free = make([]T, n)
	warm(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(a.free))), n*int(unsafe.Sizeof(T(0)))))
}

// Spare is how many values are left in the latest block.
func (a *Arena[T]) Spare() int { return len(a.free) }

// Take returns n zeros.
func (a *Arena[T]) Take(n int) []T {
	if n > len(a.free) {
		a.Reserve(max(n, min(a.taken, largestBlock)))
	}
	room := a.free[:n:n]
	a.free, a.taken = a.free[n:], a.taken+n
	return room
}

// Double returns a slice with room for n more. Unlike append it doubles even a large one, and so copies less.
func Double[T any](s []T, n int) []T {
	if len(s)+n <= cap(s) {
		return s
	}
	return slices.Grow(s, max(n, len(s)))
}
