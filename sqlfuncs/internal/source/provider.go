package source

import (
	"example.com/nearish/core/object"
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
}

// NewProvider returns a Provider that keeps at most budget bytes of indexes.
func NewProvider(conn *glue.Conn, changes Changes, budget int64) *Provider {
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
	p.cache.entries = nil
	p.freshness.close()
	p.stored.Close()
}

// Kept names the sources whose indexes are in memory, the most recently used last.
func (p *Provider) Kept() []string {
	var tables []string
	for _, e := range p.cache.entries {
		if e.source != nil {
			tables = append(tables, e.name.Table)
		}
	}
	return tables
}

// find drops what is stale, and returns what is known of a source, or nil.
func (p *Provider) find(name Name) (*entry, error) {
	void, err := p.freshness.poll()
	p.cache.drop(func(e *entry) bool { return void || p.freshness.isStale(e.stamp) })
	if err != nil {
		return nil, err
	}
	return p.cache.find(name), nil
}

// remember notes a reader that was opened since the latest find, and keeps its
// source, if any, for as long as that is safe.
func (p *Provider) remember(rows *Reader, s *Source) error {
	read, ok, err := p.freshness.stamp(rows.query)
	if ok {
		p.cache.add(rows.name, read, s)
	}
	return err
}

// indexed returns a source that is current.
func (p *Provider) indexed(name Name) (*Source, error) {
	known, err := p.find(name)
	if err != nil {
		return nil, err
	}
	if known != nil && known.source != nil {
		return known.source, nil
	}
	rows, err := p.open(name, new(object.Arena).Decode)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	s, err := build(p.conn.Context, rows)
	if err != nil {
		return nil, err
	}
	if err := p.remember(rows, s); err != nil {
		return nil, err
	}
	return s, nil
}

// scanIfCheaper returns nil if the source was read before and its index may be kept.
func (p *Provider) scanIfCheaper(name Name) (*Reader, error) {
	known, err := p.find(name)
	if err != nil {
		return nil, err
	}
	if known != nil && !known.tooBig {
		return nil, nil
	}
	var decoder object.Decoder
	rows, err := p.open(name, func(data []byte) (object.Object, error) {
		o, _, err := decoder.Decode(data)
		return o, err
	})
	if err != nil {
		return nil, err
	}
	if known == nil {
		if err := p.remember(rows, nil); err != nil {
			rows.Close()
			return nil, err
		}
	}
	return rows, nil
}
