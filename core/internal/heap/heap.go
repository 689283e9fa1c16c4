// Package heap is a priority queue that does not allocate for each item, as container/heap does.
package heap

// A Heap has its least item first. Less must be set.
type Heap[T any] struct {
	Items []T
	Less  func(a, b *T) bool
}

// Push adds an item.
func (h *Heap[T]) Push(item T) {
	h.Items = append(h.Items, item)
	items := h.Items
	for at := len(items) - 1; at > 0 && h.Less(&items[at], &items[(at-1)/2]); at = (at - 1) / 2 {
		items[at], items[(at-1)/2] = items[(at-1)/2], items[at]
	}
}

// Pop removes the least item, and returns it.
func (h *Heap[T]) Pop() T {
	least, last := h.Items[0], len(h.Items)-1
	h.Items[0] = h.Items[last]
	h.Items = h.Items[:last]
	items := h.Items
	for at, child := 0, 1; child < last; at, child = child, 2*child+1 {
		if child+1 < last && h.Less(&items[child+1], &items[child]) {
			child++
		}
		if !h.Less(&items[child], &items[at]) {
			break
		}
		items[at], items[child] = items[child], items[at]
	}
	return least
}
