package glue

import (
	"slices"
	"sync"
	"sync/atomic"
)

// handles numbers Go values from 1. Looking one up takes no lock.
type handles[T any] struct {
	mutex sync.Mutex
	slots atomic.Pointer[[]*T]
	free  []uintptr
}

func (h *handles[T]) add(value *T) uintptr {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if len(h.free) == 0 {
		h.grow()
	}
	handle := h.free[len(h.free)-1]
	h.free = h.free[:len(h.free)-1]
	(*h.slots.Load())[handle] = value
	return handle
}

// grow copies the slots, because get may be reading the old ones.
func (h *handles[T]) grow() {
	old := []*T{nil} // 0 is never a handle
	if slots := h.slots.Load(); slots != nil {
		old = *slots
	}
	grown := slices.Concat(old, make([]*T, len(old)+30))
	for i := len(old); i < len(grown); i++ {
		h.free = append(h.free, uintptr(i))
	}
	h.slots.Store(&grown)
}

func (h *handles[T]) get(handle uintptr) *T { return (*h.slots.Load())[handle] }

func (h *handles[T]) remove(handle uintptr) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	(*h.slots.Load())[handle] = nil
	h.free = append(h.free, handle)
}
