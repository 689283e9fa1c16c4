package source

import "slices"

// A cache is what one connection knows of the sources that it used last.
type cache struct {
	budget  *Budget
	entries []*entry // the most recently used last
}

const mostEntries = 256

// An entry decides when a source is worth an index. The second search of a new source gets one. A source
// that has changed, or found no room, must first stay the same for enough scans to pay for the building.
// So however writes and searches alternate, the mean cost of a search stays near that of a scan.
type entry struct {
	name  Name
	stamp stamp
	size  size // as the latest scan found it

	slot  *slot // its latest index, if any
	valid bool  // whether that is true for as long as the stamp is

	scans    int    // since the source changed or found no room
	since    uint64 // the budget's clock at the first of those
	patience int    // how many there must be
}

// scansPerBuild take about twice as long as building an index does.
const scansPerBuild = 12

// waitAgain starts the count of scans afresh.
func (e *entry) waitAgain() {
	e.valid = false
	e.scans = 0
	e.patience = scansPerBuild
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

// enter returns the entry for a name, which it adds if there is none.
func (c *cache) enter(name Name) *entry {
	if known := c.find(name); known != nil {
		return known
	}
	if len(c.entries) == mostEntries {
		c.forget(c.entries[0].name)
	}
	added := &entry{name: name, patience: 1}
	c.entries = append(c.entries, added)
	return added
}

func (c *cache) forget(name Name) {
	if known := c.find(name); known != nil {
		c.hold(known, nil)
		c.entries = c.entries[:len(c.entries)-1]
	}
}

// hold gives an entry a slot that is true of its stamp, or none, in place of the one that it had.
func (c *cache) hold(e *entry, s *slot) {
	c.budget.release(e.slot)
	e.slot = s
	e.valid = s != nil
}

// index returns the source of an entry, or nil if it has none that is true. The entry may be nil.
func (c *cache) index(e *entry) *Source {
	if e == nil || !e.valid {
		return nil
	}
	s := c.budget.use(e.slot)
	if s == nil {
		e.waitAgain()
	}
	return s
}

// noteMiss counts a search that found no index.
func (c *cache) noteMiss(e *entry) {
	now := c.budget.pass(e.name)
	if e.scans == 0 {
		e.since = now
	}
	e.scans++
}
