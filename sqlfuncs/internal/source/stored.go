package source

import (
	"fmt"
	"slices"

	"example.com/nearish/core/object"
	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/sqlvalue"
	"example.com/nearish/sqlfuncs/internal/stored"
)

// CreateIndex is stored.Catalogue.Create for the table of some name.
func (p *Provider) CreateIndex(table, id, obj string) (built bool, err error) {
	return p.stored.Create(p.locator(table), id, obj)
}

// DropIndex is stored.Catalogue.Drop likewise.
func (p *Provider) DropIndex(table string) (had bool, err error) {
	return p.stored.Drop(p.locator(table))
}

// Follow is that of the stored.Catalogue.
func (p *Provider) Follow(index string, row int64) error { return p.stored.Follow(index, row) }

func (p *Provider) locator(table string) stored.Locator {
	return func() (glue.Relation, error) {
		for _, schema := range p.conn.Schemas() {
			if err := p.refresh(schema); err != nil {
				return glue.Relation{}, err
			}
		}
		found := p.Locate("", table)
		if !found.Exists() {
			return found, fmt.Errorf("no such table: %s", table)
		}
		return found, nil
	}
}

// refresh has SQLite read a schema again if another connection has changed it.
func (p *Provider) refresh(schema string) error {
	return p.conn.Exec("SELECT 1 FROM " + glue.Quote(schema) + ".sqlite_schema LIMIT 1")
}

// A Searcher searches a source that has no index in memory.
type Searcher interface {
	Filter(Filter) ([]Hit, error)
	Nearest(q object.Object, k int, prob float64) (Ranking, error)
}

// Searcher returns a source's stored index, or else a scan if that is cheaper. It is nil if Indexed is the better way.
// f is the filter that it is for, if any.
func (s *Statement) Searcher(name Name, f Filter) (Searcher, error) {
	if s.pinned[name] != nil {
		return nil, nil
	}
	if found, err := s.stored(name); err != nil || found != nil {
		return found, err
	}
	// A table of regions seldom has just one, so a first scan would be wasted.
	if _, byRegion := f.(*Inside); byRegion && s.site.Dependent && s.provider.cache.find(name) == nil {
		return nil, nil
	}
	if scan, err := s.ScanIfCheaper(name); err != nil || scan != nil {
		return scan, err
	}
	return nil, nil
}

// A Stored is a table that is searched through its stored index.
type Stored struct {
	index      *stored.Index
	statement  *Statement
	provider   *Provider
	name       Name
	collation  sqlvalue.Collation // of the ids
	unfinished []int64            // rows that the index may not have followed yet
}

// stored returns nil unless a source has a stored index that is sound.
func (s *Statement) stored(name Name) (*Stored, error) {
	p := s.provider
	name, err := s.resolve(name)
	if err != nil {
		return nil, err
	}
	table := p.Locate("", name.Table)
	index := p.stored.Of(table)
	if index != nil && index.Schema != "main" { // which the statement itself has seen to
		if err := p.refresh(index.Schema); err != nil {
			return nil, err
		}
		table = p.Locate("", name.Table)
		index = p.stored.Of(table)
	}
	if index == nil {
		return nil, nil
	}
	found := &Stored{index: index, statement: s, provider: p, name: name}
	found.collation, _ = sqlvalue.ParseCollation(table.Type("id").Collation)
	if sound, err := index.IsSound(); !sound {
		return nil, err
	}
	if s.site.Writes {
		rows, known := p.freshness.changes.Unfinished(index.Schema, index.Table)
		if !known {
			return nil, nil
		}
		found.unfinished = slices.Clone(rows)
	}
	s.forgot = true // it pins nothing by which to tell whether its answers still hold
	return found, nil
}

// Filter is that of a Scan.
func (s *Stored) Filter(f Filter) ([]Hit, error) {
	found, err := f.candidates(s.provider.conn.Context, s.index.Tree, s.index.Object)
	if err != nil {
		return nil, s.explain(err)
	}
	ids, err := s.roster(len(found.Sure))
	if err != nil {
		return nil, err
	}
	rows := slices.Concat(found.Unsure, s.unfinished)
	if ids == nil {
		rows = append(rows, found.Sure...)
	}
	slices.Sort(rows)
	reader, err := s.read(slices.Compact(rows))
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	hits, err := reader.filter(f)
	if ids == nil || err != nil {
		return hits, err
	}
	slices.Sort(found.Sure)
	return ids.merge(hits, found.Sure), nil
}

func (s *Stored) read(rows []int64) (*Reader, error) {
	picked, err := s.index.Pick(rows)
	return s.provider.newReader(s.name, picked), err
}

// explain adds what the user can do about an error of the index.
func (s *Stored) explain(err error) error {
	s.statement.scanned = s.index.Latest() // for a hint about spaces
	return s.index.Explain(err)
}
