package memfile

// A Level is how far a handle has locked its file. The levels
// and their numbers are SQLite's: see sqlite.org/lockingv3.html.
type Level int32

const (
	shared    Level = iota + 1 // reading
	reserved                   // about to write
	pending                    // waiting for the readers to leave
	exclusive                  // writing
)

// Lock raises the handle's lock, and reports whether it could.
func (h *Handle) Lock(level Level) bool {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	others := h.othersLevel()
	switch {
	case level <= h.level:
		return true
	case others >= pending, others == reserved && level > shared:
		return false
	case others == shared && level == exclusive:
		h.level = pending
		return false
	}
	h.level = level
	return true
}

// Unlock lowers the handle's lock.
func (h *Handle) Unlock(level Level) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.level = min(h.level, level)
}

// IsReserved reports whether any handle is writing, or about to.
func (h *Handle) IsReserved() bool {
	h.mutex.RLock()
	defer h.mutex.RUnlock()
	return max(h.level, h.othersLevel()) >= reserved
}

func (h *Handle) othersLevel() Level {
	var highest Level
	for other := range h.handles {
		if other != h {
			highest = max(highest, other.level)
		}
	}
	return highest
}

// Slots is a set of the locks on the index of a write-ahead log, a bit for each.
type Slots uint8

// LockSlots takes all of some slots or none, and reports which.
func (h *Handle) LockSlots(slots Slots, alone bool) bool {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	for other := range h.handles {
		taken := other.exclusive
		if alone {
			taken |= other.shared
		}
		if other != h && taken&slots != 0 {
			return false
		}
	}
	if alone {
		h.exclusive |= slots
	} else {
		h.shared |= slots
	}
	return true
}

// UnlockSlots gives up some slots.
func (h *Handle) UnlockSlots(slots Slots) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.shared &^= slots
	h.exclusive &^= slots
}
