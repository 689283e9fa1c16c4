// Package stored keeps an index of a table's objects in the table's own file, where it gets snapshots,
// rollback and other processes from SQLite. Every part has a name that starts with the index's:
//
//	NAME           an empty SQL index on the id and the object. Any SQLite carries it through a rename
//	               of the table or of those columns, and drops it with the table.
//	NAME_pages     the pages of a paged.Index
//	NAME_places    by rowid, where each row's entries are in those
//	NAME_state     one row; see Index.IsSound and Index.sweep
//	NAME_insert, NAME_update and NAME_delete   triggers, which call Follow
package stored

import (
	"strings"

	"example.com/nearish/sqlfuncs/internal/glue"
)

// Prefix starts the name of every index.
const Prefix = "nearish_index_"

// FollowFunction is the SQL function that the triggers call, with the index's name and a rowid.
const FollowFunction = "nearish_follow"

var triggers = [...]string{"_insert", "_update", "_delete"}

// A Layout names an index and what it is on.
type Layout struct {
	Schema, Name, Table string
	Rowid, ID, Obj      string // columns
}

// Columns returns those that a relation has in place of id and obj. They are empty unless it has an index.
func Columns(r glue.Relation) (id, obj string) {
	switch _, columns := r.Index(Prefix); len(columns) {
	case 0:
		return "", ""
	case 1:
		return r.Outline().Rowid, columns[0]
	default:
		return columns[0], columns[1]
	}
}

// expand fills in the names in some SQL.
func (l *Layout) expand(sql string) string {
	inSchema := func(name string) string { return glue.Quote(l.Schema) + "." + glue.Quote(name) }
	return strings.NewReplacer(
		"$schema", glue.Quote(l.Schema),
		"$name", l.Name, // which Create made, and which needs no quotes
		"$table", inSchema(l.Table),
		"$bare", glue.Quote(l.Table),
		"$pages", inSchema(l.Name+"_pages"),
		"$places", inSchema(l.Name+"_places"),
		"$state", inSchema(l.Name+"_state"),
		"$rowid", l.Rowid,
		"$id", glue.Quote(l.ID),
		"$obj", glue.Quote(l.Obj),
	).Replace(sql)
}

// A Catalogue finds the stored indexes of one connection, and keeps their statements.
type Catalogue struct {
	conn     *glue.Conn
	indexes  map[Layout]*Index
	prepared []*Index // those that have statements
}

// NewCatalogue returns a Catalogue, which must be closed before its connection.
func NewCatalogue(conn *glue.Conn) *Catalogue {
	return &Catalogue{conn: conn, indexes: map[Layout]*Index{}}
}

// Of returns the index of a relation, or nil.
func (c *Catalogue) Of(r glue.Relation) *Index {
	id, obj := Columns(r)
	if obj == "" {
		return nil
	}
	name, _ := r.Index(Prefix)
	outline := r.Outline()
	l := Layout{outline.Schema, name, outline.Name, outline.Rowid, id, obj}
	ix := c.indexes[l]
	if ix == nil {
		ix = c.newIndex(l)
		c.indexes[l] = ix
	}
	ix.outline = outline
	return ix
}

// Settle should be called between statements. It keeps those of dropped indexes from piling up.
func (c *Catalogue) Settle() {
	const mostKept = 128
	if len(c.indexes)+len(c.prepared) > mostKept {
		c.Close()
	}
}

// Close releases all the statements. An Index that is still in use prepares its own again.
func (c *Catalogue) Close() {
	for _, ix := range c.prepared {
		for _, stmt := range ix.statements {
			stmt.Close()
		}
		clear(ix.statements)
	}
	c.prepared = nil
	clear(c.indexes)
}
