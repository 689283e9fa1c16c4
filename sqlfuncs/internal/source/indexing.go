package source

// indexed returns a source that is current, whatever the budget.
func (p *Provider) indexed(name Name) (*Source, error) {
	known, err := p.find(name)
	if err != nil {
		return nil, err
	}
	if s := p.cache.index(known); s != nil {
		return s, nil
	}
	s, err := p.adopt(name, known)
	if s != nil || err != nil {
		return s, err
	}
	s, e, err := p.build(name, size{})
	if e == nil {
		return s, err
	}
	p.cache.hold(e, nil)
	room := p.cache.budget.reserve(name, s.bytes, e.since)
	e.waitAgain()
	p.cache.noteMiss(e)
	p.keep(e, room, s)
	return s, nil
}

// indexedIfWorthwhile returns a source that is current, or nil if it is better scanned.
func (p *Provider) indexedIfWorthwhile(name Name) (*Source, error) {
	known, err := p.find(name)
	if known == nil {
		return nil, err
	}
	if s := p.cache.index(known); s != nil || known.scans == 0 {
		return s, nil
	}
	due := known.scans >= known.patience
	if due {
		p.differed = nil // the rows may have come to be the same
	}
	s, err := p.adopt(name, known)
	if s != nil || err != nil || !due {
		return s, err
	}
	return p.buildIfRoom(known)
}

// buildIfRoom reserves the memory of an index before it builds one. It returns nil if it cannot.
func (p *Provider) buildIfRoom(known *entry) (*Source, error) {
	peak, err := known.size.peak(p.conn.Context)
	if err != nil {
		return nil, err
	}
	room := p.cache.budget.reserve(known.name, peak, known.since)
	if room == nil {
		known.waitAgain()
		return nil, nil
	}
	defer func() { p.cache.budget.release(room) }()
	// Another connection may have finished one just before the room was reserved.
	adopted, err := p.adopt(known.name, known)
	if adopted != nil || err != nil {
		return adopted, err
	}
	s, e, err := p.build(known.name, known.size)
	if e != nil {
		p.keep(e, room, s)
		room = nil
	}
	return s, err
}

// build indexes a source. Its entry is nil if it may not be kept.
func (p *Provider) build(name Name, expected size) (*Source, *entry, error) {
	rows, err := p.open(name)
	if err != nil {
		return nil, nil, err
	}
	defer rows.Close()
	s, err := build(p.conn.Context, rows, expected)
	if err != nil {
		return nil, nil, err
	}
	e, err := p.remember(rows)
	return s, e, err
}

// keep gives an entry a source, if that fits in the room that was reserved, which may be nil.
func (p *Provider) keep(e *entry, room *slot, s *Source) {
	p.cache.hold(e, room)
	if room != nil && !p.cache.budget.fill(room, s) {
		p.cache.hold(e, nil)
		e.waitAgain()
	}
}
