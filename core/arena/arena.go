// Package arena hands out many small slices from a few large blocks, which the
// garbage collector need not scan and the system can map in huge pages.
package arena

import "unsafe"

// An Arena hands out memory that is freed a block at a time, when nothing refers to a block.
// The zero Arena is ready to use.
type Arena[T float64 | int32] struct {
	free  []T
	taken int
}

// largestBlock is in values. Blocks grow toward it, so a small job stays small.
const largestBlock = 1 << 22

// Take returns n zeros.
func (a *Arena[T]) Take(n int) []T {
	if n > len(a.free) {
		a.free = make([]T, max(n, min(a.taken, largestBlock)))
		warm(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(a.free))), len(a.free)*int(unsafe.Sizeof(T(0)))))
	}
	room := a.free[:n:n]
	a.free, a.taken = a.free[n:], a.taken+n
	return room
}
