//go:build !extension

package glue

import (
	"bytes"
	"unsafe"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// Outline is that of a relation that exists. Reading it runs no SQL.
func (r Relation) Outline() Outline {
	t := at[sqlite3.TTable](r.address)
	o := Outline{Name: libc.GoString(t.FzName), Kind: "table"}
	o.Schema = libc.GoString(r.conn.databases()[r.conn.schemaNumber(t.FpSchema)].FzDbSName)
	switch {
	case t.FeTabType == sqlite3.TABTYP_VIEW:
		o.Kind = "view"
	case t.FeTabType == sqlite3.TABTYP_VTAB:
		o.Kind = "virtual table"
	case t.FtabFlags&sqlite3.TF_WithoutRowid != 0:
		o.Kind = "WITHOUT ROWID table"
	}
	if t.FiPKey >= 0 {
		o.Key = r.columnName(int(t.FiPKey))
	}
	o.Rowid = rowidName(r.hasColumn)
	for index := at[sqlite3.TIndex](t.FpIndex); index != nil; index = at[sqlite3.TIndex](index.FpNext) {
		o.HasUnique = o.HasUnique || index.FonError != sqlite3.OE_None
	}
	for trigger := at[sqlite3.TTrigger](t.FpTrigger); trigger != nil; trigger = at[sqlite3.TTrigger](trigger.FpNext) {
		if trigger.Ftr_tm == sqlite3.TRIGGER_AFTER {
			o.AfterTriggers = append(o.AfterTriggers, libc.GoString(trigger.FzName))
		}
	}
	return o
}

func (r Relation) textAt(address uintptr) []byte {
	return bytesAt(address, int32(libc.Xstrlen(r.conn.tls, address)))
}

func (r Relation) columnName(i int) string { return libc.GoString(columnsOf(r.address)[i].FzCnName) }

func (r Relation) hasColumn(name string) bool {
	for _, c := range columnsOf(r.address) {
		if bytes.EqualFold(r.textAt(c.FzCnName), []byte(name)) {
			return true
		}
	}
	return false
}

// Index returns the first index whose name starts with a prefix, and those of its keys that are columns.
func (r Relation) Index(prefix string) (name string, columns []string) {
	if !r.Exists() {
		return "", nil
	}
	index := at[sqlite3.TIndex](at[sqlite3.TTable](r.address).FpIndex)
	for index != nil && !bytes.HasPrefix(r.textAt(index.FzName), []byte(prefix)) {
		index = at[sqlite3.TIndex](index.FpNext)
	}
	if index == nil {
		return "", nil
	}
	for _, column := range unsafe.Slice(at[int16](index.FaiColumn), index.FnKeyCol) {
		if column >= 0 {
			columns = append(columns, r.columnName(int(column)))
		}
	}
	return libc.GoString(index.FzName), columns
}

// Indexed returns the table that has an index of some name, or the zero Relation.
func (c *Conn) Indexed(schema, index string) Relation {
	cName, cSchema := cString(c.tls, index), cString(c.tls, schema)
	defer sqlite3.Xsqlite3_free(c.tls, cName)
	defer sqlite3.Xsqlite3_free(c.tls, cSchema)
	if cName == 0 || cSchema == 0 {
		return Relation{}
	}
	if found := findIndex(c.tls, c.db, cName, cSchema); found != 0 {
		return Relation{conn: c, address: at[sqlite3.TIndex](found).FpTable}
	}
	return Relation{}
}
