package source

import (
	"fmt"
	"slices"

	"example.com/nearish/core/distance"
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

// A Stored is a table that is searched through its stored index.
type Stored struct {
	index      *stored.Index
	provider   *Provider
	name       Name
	collation  sqlvalue.Collation // of the ids
	unfinished []int64            // rows that the index may not have followed yet
}

// Stored returns nil unless a source has a stored index that is sound.
func (s *Statement) Stored(name Name) (*Stored, error) {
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
	found := &Stored{index: index, provider: p, name: name}
	found.collation, _ = sqlvalue.ParseCollation(table.Type("id").Collation)
	if sound, err := index.IsSound(); !sound {
		return nil, err
	}
	if s.site.Writes {
		found.unfinished = slices.Clone(p.freshness.changes.Unfinished(index.Table))
	}
	return found, nil
}

// Candidates returns, in order, the rows that may meet a criterion with q.
func (s *Stored) Candidates(q object.Object, c *distance.Criterion) ([]int64, error) {
	rows, err := s.index.Tree.Range(s.provider.conn.Context, q, c, s.index.Object)
	rows = append(rows, s.unfinished...)
	slices.Sort(rows)
	return slices.Compact(rows), s.index.Explain(err)
}

func (s *Stored) TEMP(rows []int64, visit func(glue.Value, object.Object) error) error {
	return s.index.Rows(rows, func(stmt *glue.Stmt) error {
		o, err := s.index.Decode(0, stmt.Column(objColumn), object.Decode)
		if err != nil || o.IsZero() {
			return err
		}
		return visit(stmt.Column(0), o)
	})
}
