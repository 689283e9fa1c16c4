//go:build extension

package glue

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/nearish/sqlfuncs/internal/sqltext"
)

// An extension can learn of a schema only by SQL. It remembers the answers for as long as a statement on
// that schema need not be compiled again.

type schemaView struct {
	sentinel  *Stmt
	relations map[string]*relation // by the name that was asked for; nil if there is none
	indexed   map[string]string    // the table of each index that was asked for
}

// A Relation is a table or view, or the zero Relation.
type Relation struct {
	*relation
	id string // the column that goes by that name, if that is another
}

type relation struct {
	conn     *Conn
	outline  Outline
	rootPage int64
	indexes  []string
	keys     map[string][]string // of the indexes that were asked for
	types    map[string]ColumnType
}

// view returns what is known of a schema as it is now, or nil if that cannot be read.
func (c *Conn) view(schema string) *schemaView {
	number := slices.IndexFunc(c.Schemas(), func(s string) bool { return strings.EqualFold(s, schema) })
	if number < 0 {
		return nil
	}
	if v := c.schemas[schema]; v != nil {
		if c.dataVersion(number) != noVersion && !v.sentinel.Expired() {
			return v
		}
		c.forgetSchemas()
	}
	// The first query has SQLite read a schema that has changed, so that the second is not compiled twice.
	query := "SELECT 1 FROM " + Quote(schema) + ".sqlite_schema LIMIT 0"
	if c.Exec(query) != nil {
		return nil
	}
	sentinel, err := c.Query(query)
	if err != nil {
		return nil
	}
	if c.schemas == nil {
		c.schemas = map[string]*schemaView{}
	}
	c.schemas[schema] = &schemaView{sentinel, map[string]*relation{}, map[string]string{}}
	return c.schemas[schema]
}

func (c *Conn) forgetSchemas() {
	for v := range maps.Values(c.schemas) {
		v.sentinel.Close()
	}
	c.schemas = nil
}

// Find returns what a name means in a schema or, if that is empty, in a statement.
func (c *Conn) Find(schema, name string) Relation {
	schemas := c.Schemas()
	schemas[0], schemas[1] = schemas[1], schemas[0] // temp comes before main
	for _, in := range schemas {
		if schema != "" && !strings.EqualFold(in, schema) {
			continue
		}
		if found := c.findIn(in, name); found != nil {
			return Relation{relation: found}
		}
	}
	return Relation{}
}

func (c *Conn) findIn(schema, name string) *relation {
	const mostNames = 1024
	v := c.view(schema)
	if v == nil {
		return nil
	}
	found, asked := v.relations[name]
	if asked {
		return found
	}
	found, err := c.describe(schema, name)
	if err != nil {
		return nil
	}
	if len(v.relations) < mostNames {
		v.relations[name] = found
	}
	return found
}

func literal(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// describe returns nil if there is no such relation.
func (c *Conn) describe(schema, name string) (*relation, error) {
	r := &relation{conn: c, keys: map[string][]string{}, types: map[string]ColumnType{}}
	r.outline.Schema = schema
	query := "SELECT type, name, rootpage, sql FROM " + Quote(schema) + ".sqlite_schema " +
		"WHERE tbl_name = " + literal(name) + " COLLATE NOCASE"
	err := c.EachRow(query, func(row *Stmt) {
		switch kind, own := row.Column(0).String(), row.Column(1).String(); kind {
		case "table", "view":
			r.outline.Kind, r.outline.Name, r.rootPage = kind, own, row.Column(2).Int()
		case "index":
			r.indexes = append(r.indexes, own)
		case "trigger":
			// SQLite stores it as CREATE TRIGGER, its bare name, and then the rest.
			if words, _ := sqltext.Tokens(row.Column(3).String()); strings.EqualFold(words[3], "AFTER") {
				r.outline.AfterTriggers = append(r.outline.AfterTriggers, own)
			}
		}
	})
	switch {
	case err != nil || r.outline.Name == "":
		return nil, err
	case r.outline.Kind == "view":
		return r, nil
	case r.rootPage == 0:
		r.outline.Kind = "virtual table"
		return r, nil
	}
	return r, r.describeTable()
}

func (r *relation) pragma(name, argument string, visit func(row *Stmt)) error {
	return r.conn.EachRow(fmt.Sprintf("PRAGMA %s.%s(%s)", Quote(r.outline.Schema), name, Quote(argument)), visit)
}

func (r *relation) describeTable() error {
	const nameAt, uniqueAt, originAt, keyAt = 1, 2, 3, 5
	o, columns, keyHasIndex := &r.outline, map[string]bool{}, false
	err := errors.Join(
		r.pragma("index_info", o.Name, func(*Stmt) { o.Kind = "WITHOUT ROWID table" }),
		r.pragma("index_list", o.Name, func(index *Stmt) {
			o.HasUnique = o.HasUnique || index.Column(uniqueAt).Int() != 0
			keyHasIndex = keyHasIndex || index.Column(originAt).String() == "pk"
		}),
		r.pragma("table_xinfo", o.Name, func(column *Stmt) {
			name := column.Column(nameAt).String()
			columns[strings.ToLower(name)] = true
			if column.Column(keyAt).Int() != 0 && !keyHasIndex { // so it is the rowid
				o.Key = name
			}
		}))
	o.Rowid = rowidName(func(name string) bool { return columns[name] })
	return err
}

// Indexed returns the table that has an index of some name, or the zero Relation.
func (c *Conn) Indexed(schema, index string) Relation {
	v := c.view(schema)
	if v == nil {
		return Relation{}
	}
	if v.indexed[index] == "" {
		query := "SELECT tbl_name FROM " + Quote(schema) + ".sqlite_schema " +
			"WHERE type = 'index' AND name = " + literal(index)
		_ = c.EachRow(query, func(row *Stmt) { v.indexed[index] = row.Column(0).String() })
	}
	return Relation{relation: c.findIn(schema, v.indexed[index])}
}

// WithID returns the same relation, for which Type takes id to mean some column.
func (r Relation) WithID(column string) Relation {
	r.id = column
	return r
}

// Exists is false for the zero Relation.
func (r Relation) Exists() bool { return r.relation != nil }

// Outline is that of a relation that exists.
func (r Relation) Outline() Outline { return r.outline }

// Index returns the first index whose name starts with a prefix, and those of its keys that are columns.
func (r Relation) Index(prefix string) (name string, columns []string) {
	const nameAt = 2
	if !r.Exists() {
		return "", nil
	}
	i := slices.IndexFunc(r.indexes, func(name string) bool { return strings.HasPrefix(name, prefix) })
	if i < 0 {
		return "", nil
	}
	name = r.indexes[i]
	if r.keys[name] == nil {
		err := r.pragma("index_info", name, func(key *Stmt) {
			if key.Column(nameAt).Type() != Null {
				columns = append(columns, key.Column(nameAt).String())
			}
		})
		if err == nil {
			r.keys[name] = columns
		}
	}
	return name, r.keys[name]
}

// Type is that of a column. One that is not there is untyped.
func (r Relation) Type(column string) ColumnType {
	if !r.Exists() {
		return untyped
	}
	if column == "id" && r.id != "" {
		column = r.id
	}
	t, known := r.types[column]
	if !known {
		t, known = r.findType(column)
	}
	if known && r.outline.Schema != "temp" { // whose views may read a schema that changes unseen
		r.types[column] = t
	}
	return t
}

// findType reads how SQLite compiles a comparison of the column with a number. Nothing else tells it for a view.
func (r Relation) findType(column string) (t ColumnType, ok bool) {
	const marker, affinityBits = 0x6e656172, 0x47
	// The OFFSET keeps the subquery whole, so that there is one comparison.
	query := fmt.Sprintf("EXPLAIN SELECT x < %d FROM (SELECT source.%s AS x FROM %s.%s AS source LIMIT -1 OFFSET 0)",
		marker, Quote(column), Quote(r.outline.Schema), Quote(r.outline.Name))
	var register int64
	byRegister := map[int64]ColumnType{}
	err := r.conn.EachRow(query, func(row *Stmt) {
		switch row.Column(OpcodeColumn).String() {
		case "Integer":
			if row.Column(P1Column).Int() == marker {
				register = row.Column(P2Column).Int()
			}
		case "Lt":
			collation := row.Column(P4Column).String() // as in "NOCASE-8"
			collation = strings.ToUpper(collation[:max(strings.LastIndexByte(collation, '-'), 0)])
			affinity := Affinity(row.Column(P5Column).Int() & affinityBits)
			byRegister[row.Column(P1Column).Int()] = ColumnType{affinity, collation}
		}
	})
	t, ok = byRegister[register]
	if err != nil || !ok {
		return untyped, false
	}
	t.Collation = cmp.Or(t.Collation, Binary)
	return t, true
}
