package source

import (
	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/sqlvalue"
	"example.com/nearish/sqlfuncs/internal/stored"
)

// A Provider finds the sources of one connection, and keeps their indexes from
// one statement to the next.
type Provider struct {
	conn      *glue.Conn
	centers   sqlvalue.Centers
	cache     cache
	stored    *stored.Catalogue
	freshness freshness
	reading   []string // the sources being read, innermost last
	parked    map[uint64]any
	differed  *slot        // the latest that proved to hold other rows than this connection sees
	unread    []*shortlist // those that may have to read their sources again
}

// NewProvider returns a Provider that keeps its indexes within a budget, which others may share.
func NewProvider(conn *glue.Conn, changes Changes, budget *Budget) *Provider {
	return &Provider{
		conn:      conn,
		stored:    stored.NewCatalogue(conn),
		cache:     cache{budget: budget},
		freshness: freshness{conn: conn, changes: changes},
	}
}

// Centers are those of the connection, which sources and arguments share.
func (p *Provider) Centers() *sqlvalue.Centers { return &p.centers }

// Settle should be called between statements. It notices that changes have been
// committed or undone, so that a later transaction may keep what rests on them.
func (p *Provider) Settle() {
	p.freshness.settle()
	p.stored.Settle()
	p.parked = nil
}

// Park keeps something for a site, from one firing of its trigger to the next in the same statement.
func (p *Provider) Park(site uint64, state any) {
	if p.parked == nil {
		p.parked = map[uint64]any{}
	}
	p.parked[site] = state
}

// Unpark hands over what is parked for a site, or nil.
func (p *Provider) Unpark(site uint64) any {
	defer delete(p.parked, site)
	return p.parked[site]
}

// Close must be called before the connection closes.
func (p *Provider) Close() {
	for _, e := range p.cache.entries {
		p.cache.hold(e, nil)
	}
	p.freshness.close()
	p.stored.Close()
}

// Kept names the sources whose indexes are in memory, the most recently used last.
func (p *Provider) Kept() []string {
	var tables []string
	for _, e := range p.cache.entries {
		if e.valid && p.cache.budget.has(e.slot) {
			tables = append(tables, e.name.Table)
		}
	}
	return tables
}

// find notes what has changed, and returns what is known of a source, or nil.
func (p *Provider) find(name Name) (*entry, error) {
	void, err := p.freshness.poll()
	for _, e := range p.cache.entries {
		switch {
		case !e.valid && e.scans == 0: // it rests on nothing
		case p.freshness.isStale(e.stamp):
			p.cache.hold(e, nil)
			e.waitAgain()
		case void: // The commit may have been to another table, so the index may yet be adopted again.
			e.waitAgain()
		}
	}
	if err != nil {
		return nil, err
	}
	return p.cache.find(name), nil
}

// remember stamps the entry of a source that was read since the latest find. It returns nil if
// nothing about those rows may be kept.
func (p *Provider) remember(rows *Reader) (*entry, error) {
	read, ok, err := p.freshness.stamp(rows.query)
	if !ok {
		p.cache.forget(rows.name)
		return nil, err
	}
	e := p.cache.enter(rows.name)
	e.stamp = read
	return e, nil
}

// noteScan counts a scan that began since the latest find.
func (p *Provider) noteScan(rows *Reader) (err error) {
	e := p.cache.find(rows.name)
	if e == nil {
		e, err = p.remember(rows)
	}
	if e == nil {
		return err
	}
	// No index rests on this stamp, so its tables need not be found again.
	e.stamp.clock = p.freshness.changes.Clock()
	e.size = rows.size
	p.cache.noteMiss(e)
	return nil
}
