package memfile

// The index of a write-ahead log is in regions that SQLite reads and writes
// directly. They are its memory, and are known here only by their addresses.

// Region returns the address of a region, or 0. Any that are missing come from allocate, which may give 0.
func (h *Handle) Region(index int, allocate func() uintptr) uintptr {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.mapped = true
	for len(h.regions) <= index {
		region := allocate()
		if region == 0 {
			return 0
		}
		h.regions = append(h.regions, region)
	}
	return h.regions[index]
}

// Unmap ends the handle's use of the regions. It returns them to be freed, if it was their last user.
func (h *Handle) Unmap() (unused []uintptr) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.mapped = false
	h.shared, h.exclusive = 0, 0
	for other := range h.handles {
		if other.mapped {
			return nil
		}
	}
	unused, h.regions = h.regions, nil
	return unused
}

// Barrier keeps the accesses to the regions before it apart from those after it.
func (f *file) Barrier() { f.barriers.Add(1) }
