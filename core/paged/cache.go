package paged

import (
	"slices"
	"sync"
)

// Every commit empties the page cache of SQLite's other connections, but few change the upper nodes of
// an index. A version stands for one content wherever it is met, so the whole process can share these.
var upperNodes struct {
	sync.RWMutex
	byLink map[link]*run
	words  int
}

const mostCachedWords = 512 << 10

// peek returns the entries of a page, which must not be changed. It may read them into room.
func (ix *Index) peek(from link, want layout, room *node) (*run, error) {
	if want.level == 0 || from.version == 0 {
		return &room.run, room.read(ix.pages, from, want)
	}
	upperNodes.RLock()
	cached := upperNodes.byLink[from]
	upperNodes.RUnlock()
	if cached != nil && cached.axes == want.axes && (cached.level == want.level || want.level == anyLevel) {
		return cached, nil
	}
	err := room.read(ix.pages, from, want)
	if err == nil {
		remember(room.link, &run{room.layout, slices.Clone(room.entries)})
	}
	return &room.run, err
}

func remember(from link, entries *run) {
	upperNodes.Lock()
	defer upperNodes.Unlock()
	if upperNodes.byLink == nil || upperNodes.words > mostCachedWords { // by when most are out of date
		upperNodes.byLink = map[link]*run{}
		upperNodes.words = 0
	}
	upperNodes.byLink[from] = entries
	upperNodes.words += len(entries.entries)
}
