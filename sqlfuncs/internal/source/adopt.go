package source

import "example.com/nearish/core/object"

// adopt returns an index that is already in memory, if it has exactly the rows that the connection now
// reads under a name, or nil. It compares every row, so it matters neither who built the index nor from
// what: snapshots, temporary tables and authorizers can only make it differ. known may be nil.
func (p *Provider) adopt(name Name, known *entry) (*Source, error) {
	if name.Grouped || name.Matched { // its index does not give its groups, or its objects, back
		return nil, nil
	}
	var former *slot
	if known != nil {
		former = known.slot
	}
	budget := p.cache.budget
	offered, s := budget.borrow(name, former)
	defer func() { budget.release(offered) }()
	if offered == nil || offered == p.differed {
		return nil, nil
	}
	rows, err := p.open(name)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	same, err := s.hasRows(rows)
	if err != nil {
		return nil, err
	}
	if !same {
		p.differed = offered
		if known != nil {
			p.cache.hold(known, nil)
		}
		return nil, nil
	}
	budget.use(offered)
	e, err := p.remember(rows)
	if e != nil {
		p.cache.hold(e, offered)
		offered = nil
	}
	return s, err
}

// hasRows reports whether indexing a reader's rows would give the same source.
func (s *Source) hasRows(rows *Reader) (bool, error) {
	if rows.collation() != s.collation {
		return false, nil
	}
	rows.decode = reusing(new(object.Decoder))
	for row := 0; ; row++ {
		o, err := rows.Next()
		if o.IsZero() {
			return row == len(s.ids), err
		}
		if row == len(s.ids) || rows.ID() != s.ids[row] || !s.Index.Holds(int32(row), o) {
			return false, nil
		}
	}
}
