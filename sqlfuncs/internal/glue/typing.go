//go:build !extension

package glue

import (
	"hash/maphash"
	"slices"
	"unsafe"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// A column that repeats a source's must compare as that one does. But SQLite declares a table
// function's columns once, and has resolved a whole statement before it plans any call. So planning
// notes the types that a call wants, and has SQLite compile the statement again with those declared.
// Between statements every column is untyped.

// A typing is what the calls in one statement want.
type typing struct {
	statement uint64              // a hash of its text
	wishes    map[uintptr]*wish   // by the address of the function's table
	parse     uintptr             // the compilation whose end will be seen, if any
	declared  map[uintptr]uintptr // for each such table, the copy with which it has swapped columns
	copies    []uintptr
}

type wish struct {
	types []ColumnType // of the columns, from the first
	mixed bool         // whether calls of the function disagree
}

var statementSeed = maphash.MakeSeed()

func isTyped(t ColumnType) bool { return t != untyped }

// wantTypes gives the call's columns some types.
func (p *planning) wantTypes(types []ColumnType) {
	t, table := &p.conn.typing, p.from.FpSTab
	if t.parse == 0 {
		p.watch()
	}
	w := t.wishes[table]
	switch {
	case w == nil:
		t.wishes[table] = &wish{types: types}
		if slices.ContainsFunc(types, isTyped) {
			p.compileAgain()
		}
	case w.mixed:
		p.retypeConditions(types)
	case !slices.Equal(w.types, types):
		w.mixed = true
		p.compileAgain()
	}
}

func (p *planning) watch() {
	t, statement := &p.conn.typing, maphash.Bytes(statementSeed, p.statement())
	if t.wishes == nil || t.statement != statement {
		// Any types are left from a statement that failed before it came to be planned again.
		if len(t.declared) > 0 {
			p.compileAgain()
		}
		t.statement, t.wishes = statement, map[uintptr]*wish{}
	}
	t.parse = p.outer
	atEndOfParse(p.tls, p.outer, callback(finishTyping), p.conn.handle)
}

func (p *planning) compileAgain() {
	parse := at[sqlite3.TParse](p.parse)
	parse.FnErr++
	parse.Frc = sqlite3.SQLITE_ERROR_RETRY
}

func finishTyping(tls *libc.TLS, _, handle uintptr) {
	c := conns.get(handle)
	t := &c.typing
	changed := len(t.declared) > 0
	t.swap()
	for _, address := range t.copies {
		freeCopy(tls, address)
	}
	if at[sqlite3.TParse](t.parse).Frc != sqlite3.SQLITE_ERROR_RETRY {
		t.wishes = nil
	}
	t.parse, t.declared, t.copies = 0, map[uintptr]uintptr{}, nil
	for table, w := range t.wishes {
		if w.mixed || !slices.ContainsFunc(w.types, isTyped) {
			continue
		}
		if typed := t.copyOf(tls, table, w.types); typed != 0 {
			t.declared[table], changed = typed, true
		}
	}
	t.swap()
	// A view remembers the types of its columns, which may come from a call.
	for schema, database := range c.databases() {
		if changed && database.FpSchema != 0 {
			forgetDerivedColumns(tls, c.db, int32(schema))
		}
	}
}

// swap puts the declared types in force, or takes them out again.
func (t *typing) swap() {
	for table, typed := range t.declared {
		a, b := at[sqlite3.TTable](table), at[sqlite3.TTable](typed)
		a.FaCol, b.FaCol = b.FaCol, a.FaCol
	}
}

// retypeConditions is for a function whose calls want different types, so that none can be declared.
// It gives this call's to the columns in the conditions of its own SELECT.
func (p *planning) retypeConditions(types []ColumnType) {
	typed := p.conn.typing.copyOf(p.tls, p.from.FpSTab, types)
	address := place(p.tls, retyping{sqlite3.TWalker{FxExprCallback: callback(retype)}, p.from.FiCursor, typed})
	defer sqlite3.Xsqlite3_free(p.tls, address)
	if typed == 0 || address == 0 {
		return
	}
	clause := at[sqlite3.TWhereClause](p.clause)
	for _, term := range unsafe.Slice(at[sqlite3.TWhereTerm](clause.Fa), clause.FnTerm) {
		walkExpr(p.tls, address, term.FpExpr)
	}
}

type retyping struct {
	walker sqlite3.TWalker
	cursor int32
	table  uintptr
}

func retype(_ *libc.TLS, walker, address uintptr) int32 {
	r, expr := at[retyping](walker), at[sqlite3.TExpr](address)
	if expr.Fop == sqlite3.TK_COLUMN && expr.FiTable == r.cursor {
		expr.Fy.FpTab = r.table
	}
	return sqlite3.WRC_Continue
}

// copyOf returns a copy of a table with types for its first columns, or 0 if there is no memory.
func (t *typing) copyOf(tls *libc.TLS, table uintptr, types []ColumnType) uintptr {
	original := columnsOf(table)
	address := place(tls, *at[sqlite3.TTable](table))
	columns := sqlite3.Xsqlite3_malloc64(tls, uint64(len(original))*uint64(unsafe.Sizeof(original[0])))
	if address == 0 || columns == 0 {
		sqlite3.Xsqlite3_free(tls, address)
		sqlite3.Xsqlite3_free(tls, columns)
		return 0
	}
	at[sqlite3.TTable](address).FaCol = columns
	t.copies = append(t.copies, address)
	whole := true
	for i, column := range original {
		wanted := untyped
		if i < len(types) {
			wanted = types[i]
		}
		// SQLite keeps the name of a column's collation after its own.
		column.FzCnName = cString(tls, libc.GoString(column.FzCnName)+"\x00"+wanted.Collation)
		column.FcolFlags = column.FcolFlags&^sqlite3.COLFLAG_HASTYPE | sqlite3.COLFLAG_HASCOLL
		column.Faffinity = int8(wanted.Affinity)
		columnsOf(address)[i] = column
		whole = whole && column.FzCnName != 0
	}
	if !whole {
		return 0
	}
	return address
}

func freeCopy(tls *libc.TLS, table uintptr) {
	for _, column := range columnsOf(table) {
		sqlite3.Xsqlite3_free(tls, column.FzCnName)
	}
	sqlite3.Xsqlite3_free(tls, at[sqlite3.TTable](table).FaCol)
	sqlite3.Xsqlite3_free(tls, table)
}
