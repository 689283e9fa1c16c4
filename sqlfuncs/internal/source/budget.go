package source

import (
	"cmp"
	"slices"
	"sync"
)

// A Budget is the memory in which some connections keep their indexes. It owns those, so
// that one connection can use another's index, or free one that an idle connection has left.
type Budget struct {
	limit int64

	mutex sync.Mutex
	slots []*slot // the newest last
	clock uint64  // ticks at each search
}

// DefaultBudget is in bytes.
const DefaultBudget = 2 << 30

// NewBudget returns a Budget of so many bytes.
func NewBudget(bytes int64) *Budget { return &Budget{limit: bytes} }

// A slot is the room of one index. But for its name, only the Budget may touch its fields.
type slot struct {
	name    Name
	bytes   int64
	source  *Source // nil while it is being built, and once it is evicted
	holders int
	used    uint64 // the clock at its latest use
	passed  int    // scans of its name since then
}

// mostPassed scans of a source, with no use of its index, show that the index is out of date.
const mostPassed = 32

// Used is how many bytes are taken or reserved.
func (b *Budget) Used() int64 {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return bytesOf(b.slots)
}

func bytesOf(slots []*slot) (bytes int64) {
	for _, s := range slots {
		bytes += s.bytes
	}
	return bytes
}

// pass notes a search that had no index, and returns its time.
func (b *Budget) pass(name Name) uint64 {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for _, s := range b.slots {
		if s.name == name && s.source != nil {
			s.passed++
		}
	}
	b.evict(func(s *slot) bool { return s.passed > mostPassed })
	b.clock++
	return b.clock
}

// use returns a slot's source for a search, or nil if it has been evicted.
func (b *Budget) use(s *slot) *Source {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.clock++
	s.used = b.clock
	s.passed = 0
	return s.source
}

// has reports whether a slot still has its source.
func (b *Budget) has(s *slot) bool {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return s.source != nil
}

// borrow holds the slot that is likeliest to be true of a name: the former one, or else the newest. It may be nil.
func (b *Budget) borrow(name Name, former *slot) (*slot, *Source) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	var found *slot
	for _, s := range b.slots {
		if s.name == name && s.source != nil && (found == nil || found != former) {
			found = s
		}
	}
	if found == nil {
		return nil, nil
	}
	found.holders++
	return found, found.source
}

// release ends a hold on a slot, which may be nil. The last frees it.
func (b *Budget) release(s *slot) {
	if s == nil {
		return
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	s.holders--
	b.evict(func(other *slot) bool { return other.holders == 0 })
}

// reserve holds an empty slot. It evicts only indexes that have not been used since a time. It returns
// nil if those leave too little room, or if another connection is building an index that may serve.
func (b *Budget) reserve(name Name, bytes int64, since uint64) *slot {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	var idle []*slot
	for _, s := range b.slots {
		switch {
		case s.source == nil && s.name == name:
			return nil
		case s.source != nil && s.used <= since:
			idle = append(idle, s)
		}
	}
	if bytesOf(b.slots)-bytesOf(idle) > b.limit-bytes {
		return nil
	}
	b.evict(func(s *slot) bool { return s.name == name && slices.Contains(idle, s) })
	slices.SortFunc(idle, func(x, y *slot) int { return cmp.Compare(x.used, y.used) })
	for ; bytesOf(b.slots) > b.limit-bytes; idle = idle[1:] {
		b.evict(func(s *slot) bool { return s == idle[0] })
	}
	reserved := &slot{name: name, bytes: bytes, holders: 1}
	b.slots = append(b.slots, reserved)
	return reserved
}

// fill puts a source in a reserved slot, and reports whether it fits.
func (b *Budget) fill(s *slot, source *Source) bool {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if bytesOf(b.slots)-s.bytes > b.limit-source.bytes {
		return false
	}
	b.clock++
	s.used = b.clock
	s.source = source
	s.bytes = source.bytes
	return true
}

func (b *Budget) evict(unwanted func(*slot) bool) {
	b.slots = slices.DeleteFunc(b.slots, func(s *slot) bool {
		if !unwanted(s) {
			return false
		}
		s.source = nil
		return true
	})
}
