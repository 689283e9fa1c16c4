package source

import "slices"

// A cache holds the sources that were used last, within a budget of memory.
type cache struct {
	budget  int64
	entries []*entry // the most recently used last
}

// mostEntries bounds the entries that hold no source, and so cost no budget.
const mostEntries = 256

type entry struct {
	name   Name
	stamp  stamp
	source *Source // nil if it has only been scanned, or is too big
	tooBig bool
}

// find returns the entry for a name, or nil.
func (c *cache) find(name Name) *entry {
	i := slices.IndexFunc(c.entries, func(e *entry) bool { return e.name == name })
	if i < 0 {
		return nil
	}
	found := c.entries[i]
	c.entries = slices.Delete(c.entries, i, i+1)
	c.entries = append(c.entries, found)
	return found
}

func (c *cache) drop(unwanted func(*entry) bool) { c.entries = slices.DeleteFunc(c.entries, unwanted) }

// add records that a source was read. s is nil if it was not indexed.
func (c *cache) add(name Name, read stamp, s *Source) {
	added := &entry{name: name, stamp: read}
	added.tooBig = s != nil && s.bytes > c.budget
	if !added.tooBig {
		added.source = s
	}
	c.drop(func(e *entry) bool { return e.name == name })
	c.entries = append(c.entries, added)
	c.entries = slices.Delete(c.entries, 0, len(c.entries)-c.fitting())
}

// fitting is how many of the most recent entries there is room for.
func (c *cache) fitting() int {
	count := 0
	var bytes int64
	for _, e := range slices.Backward(c.entries) {
		if e.source != nil {
			bytes += e.source.bytes
		}
		if bytes > c.budget || count == mostEntries {
			break
		}
		count++
	}
	return count
}
