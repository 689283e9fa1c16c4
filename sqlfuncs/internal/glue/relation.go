//go:build !extension

package glue

import (
	"strings"
	"unsafe"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// A Relation is a table or view, or the zero Relation. It lasts until the connection next runs SQL.
type Relation struct {
	conn    *Conn
	address uintptr
	id      string // the column that goes by that name, if that is another
}

// WithID returns the same relation, for which Type takes id to mean some column.
func (r Relation) WithID(column string) Relation {
	r.id = column
	return r
}

// Find returns what a name means in a schema or, if that is empty, in a statement.
func (c *Conn) Find(schema, name string) Relation {
	cName, cSchema := cString(c.tls, name), uintptr(0)
	defer sqlite3.Xsqlite3_free(c.tls, cName)
	if schema != "" {
		cSchema = cString(c.tls, schema)
		defer sqlite3.Xsqlite3_free(c.tls, cSchema)
	}
	if cName == 0 || cSchema == 0 && schema != "" {
		return Relation{}
	}
	if address := findTable(c.tls, c.db, cName, cSchema); address != 0 {
		return Relation{conn: c, address: address}
	}
	return Relation{}
}

// Exists is false for the zero Relation.
func (r Relation) Exists() bool { return r.address != 0 }

// Type is that of a column. One that is not there is untyped.
func (r Relation) Type(column string) ColumnType {
	if !r.Exists() || !r.hasColumns() {
		return untyped
	}
	if column == "id" && r.id != "" {
		column = r.id
	}
	tls := r.conn.tls
	name := cString(tls, column)
	if name == 0 {
		return untyped
	}
	defer sqlite3.Xsqlite3_free(tls, name)
	i := columnIndex(tls, r.address, name)
	if i < 0 {
		return untyped
	}
	found := &columnsOf(r.address)[i]
	t := ColumnType{Affinity(found.Faffinity), Binary}
	if collation := columnCollation(tls, uintptr(unsafe.Pointer(found))); collation != 0 {
		t.Collation = strings.ToUpper(libc.GoString(collation))
	}
	return t
}

func columnsOf(table uintptr) []sqlite3.TColumn {
	t := at[sqlite3.TTable](table)
	return unsafe.Slice(at[sqlite3.TColumn](t.FaCol), t.FnCol)
}

// hasColumns has SQLite work out those of a view, which fails if the view is broken.
func (r Relation) hasColumns() bool {
	if at[sqlite3.TTable](r.address).FnCol > 0 {
		return true
	}
	tls := r.conn.tls
	address := allocate[sqlite3.TParse](tls)
	if address == 0 {
		return false
	}
	defer sqlite3.Xsqlite3_free(tls, address)
	parse := at[sqlite3.TParse](address)
	initParse(tls, address, r.conn.db)
	deriveColumns(tls, address, r.address)
	freeFor(tls, r.conn.db, parse.FzErrMsg)
	resetParse(tls, unsafe.Pointer(parse))
	return at[sqlite3.TTable](r.address).FnCol > 0
}

// databases are the connection's schemas, by their number.
func (c *Conn) databases() []sqlite3.TDb {
	db := c.state()
	return unsafe.Slice(at[sqlite3.TDb](db.FaDb), db.FnDb)
}

// schemaNumber returns that of the schema at an address, or -1 if it is no schema.
func (c *Conn) schemaNumber(address uintptr) int {
	for i, database := range c.databases() {
		if address != 0 && database.FpSchema == address {
			return i
		}
	}
	return -1
}
