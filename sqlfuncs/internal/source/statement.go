package source

import (
	"fmt"

	"example.com/nearish/core/object"
	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/sqlvalue"
	"example.com/nearish/sqlfuncs/internal/stored"
)

// A Statement is the sources as one table function in one statement sees them. It
// keeps the source that it first got, so it is not disturbed by its own changes.
type Statement struct {
	provider *Provider
	site     glue.Site
	pinned   map[Name]*pin
	rosters  map[stored.Layout]*roster
	searched bool
	scanned  object.Object // an example from the source that it has scanned, if any
	forgot   bool          // whether it has let go of a source
}

type pin struct {
	source   *Source // nil while there is only the snapshot
	snapshot *snapshot
	slot     *slot // nil if the source is not kept
	name     Name  // resolved
	clock    uint64

	// What the source rests on, once that has been asked.
	examined, steady bool
	tables           []string
}

// mostPinned is enough for a join. A name that changes from row to row must not pile up more.
const mostPinned = 2

// NewStatement returns a Statement that has seen no source yet.
func (p *Provider) NewStatement(site glue.Site) *Statement {
	return &Statement{provider: p, site: site, pinned: map[Name]*pin{}}
}

func (s *Statement) resolve(name Name) (resolved Name, err error) {
	name.Table, err = s.provider.resolve(&s.site, name.Table)
	return name, err
}

// Indexed returns a source with its index.
func (s *Statement) Indexed(name Name) (*Source, error) {
	if pinned := s.pinned[name]; pinned != nil {
		return s.again(pinned)
	}
	resolved, err := s.resolve(name)
	if err != nil {
		return nil, err
	}
	current, err := s.provider.indexed(resolved)
	if err != nil {
		return nil, err
	}
	s.pin(name, resolved, current)
	return current, nil
}

// again returns a source as the statement first saw it.
func (s *Statement) again(pinned *pin) (*Source, error) {
	if pinned.slot != nil {
		s.provider.cache.budget.use(pinned.slot) // evicting it would free nothing
	}
	if pinned.source == nil {
		indexed, err := pinned.snapshot.index(s.provider.conn.Context)
		if err != nil {
			return nil, err
		}
		pinned.source = indexed
		pinned.snapshot = nil
	}
	return pinned.source, nil
}

func (s *Statement) pin(name, resolved Name, current *Source) {
	if len(s.pinned) >= mostPinned {
		clear(s.pinned)
		s.forgot = true
	}
	s.pinned[name] = &pin{source: current, name: resolved, clock: s.provider.freshness.changes.Clock()}
	if known := s.provider.cache.find(resolved); known != nil && known.valid {
		s.pinned[name].slot = known.slot
	}
}

// Equality returns what = does between the columns of one name in two sources.
func (s *Statement) Equality(left, right, column string) (sqlvalue.Equality, error) {
	typeIn := func(table string) glue.ColumnType { return s.provider.Locate(s.site.Schema, table).Type(column) }
	equality, err := sqlvalue.EqualityOf(typeIn(left), typeIn(right))
	if err != nil {
		return equality, fmt.Errorf("%q cannot be grouped by %q: %w", left, column, err)
	}
	return equality, nil
}

// IsCurrent reports whether every source that it has given is still true. It must be asked
// within the same run of a statement that writes, where nothing is undone and no one else commits.
func (s *Statement) IsCurrent() bool {
	for _, p := range s.pinned {
		if !p.examined {
			p.examined = true
			p.tables, p.steady = s.provider.examine(p.name)
		}
		if !p.steady || s.provider.freshness.changes.ChangedSince(p.clock, p.tables) {
			return false
		}
	}
	return !s.forgot
}

// examine returns the tables that a source reads, and whether it surely depends on nothing else.
func (p *Provider) examine(name Name) (tables []string, steady bool) {
	stmt, query, err := prepare(p.conn, name)
	if err != nil {
		return nil, false
	}
	stmt.Close()
	tables, steady, err = dependencies(p.conn, query)
	return tables, steady && err == nil
}

// Examples returns an object from each source that it has lately read.
func (s *Statement) Examples() []object.Object {
	examples := []object.Object{s.scanned}
	for _, pinned := range s.pinned {
		if pinned.source != nil {
			examples = append(examples, pinned.source.first)
		}
	}
	return examples
}

// ScanIfCheaper is for a search that can do without an index. It returns nil if Indexed is the better
// way: if an index is there or will pay, and from the second search of a statement on.
func (s *Statement) ScanIfCheaper(name Name) (*Scan, error) {
	if s.searched {
		return nil, nil
	}
	s.searched = true
	resolved, err := s.resolve(name)
	if err != nil {
		return nil, err
	}
	current, err := s.provider.indexedIfWorthwhile(resolved)
	if err != nil {
		return nil, err
	}
	if current != nil {
		s.pin(name, resolved, current)
		return nil, nil
	}
	scan := &Scan{statement: s, name: resolved}
	if s.site.Writes { // a second search must see what the first did
		scan.snapshot = new(snapshot)
		s.pin(name, resolved, nil)
		s.pinned[name].snapshot = scan.snapshot
	}
	return scan, nil
}
