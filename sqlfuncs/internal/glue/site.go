//go:build !extension

package glue

import (
	"slices"
	"unsafe"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// A planning is what SQLite's compiler knows while it plans one call.
type planning struct {
	conn         *Conn
	tls          *libc.TLS
	info         uintptr
	clause       uintptr
	parse, outer uintptr // they differ in a trigger
	from         *sqlite3.TSrcItem
}

// newPlanning needs there to be a constraint.
func newPlanning(tls *libc.TLS, conn *Conn, info uintptr) *planning {
	hidden := at[sqlite3.THiddenIndexInfo](info + unsafe.Sizeof(sqlite3.Tsqlite3_index_info{}))
	p := &planning{conn: conn, tls: tls, info: info, clause: hidden.FpWC, parse: hidden.FpParse, outer: hidden.FpParse}
	if outer := at[sqlite3.TParse](p.parse).FpToplevel; outer != 0 {
		p.outer = outer
	}
	list := at[sqlite3.TWhereInfo](at[sqlite3.TWhereClause](p.clause).FpWInfo).FpTabList
	first := at[sqlite3.TSrcItem](list + unsafe.Sizeof(sqlite3.TSrcList{}))
	items := unsafe.Slice(first, at[sqlite3.TSrcList](list).FnSrc)
	for i := range items {
		if items[i].FiCursor == p.term(0).FleftCursor {
			p.from = &items[i]
		}
	}
	return p
}

func (p *planning) term(constraint int) *sqlite3.TWhereTerm {
	offset := constraintsOf(p.info)[constraint].FiTermOffset
	return at[sqlite3.TWhereTerm](whereTerm(p.tls, p.clause, offset))
}

// operand is what a constraint compares its column with. It is 0 for IN.
func (p *planning) operand(constraint int) uintptr {
	return at[sqlite3.TExpr](p.term(constraint).FpExpr).FpRight
}

// varies reports whether a constraint's operand may come from the rows of another table. SQLite
// counts the row of a trigger as constant.
func (p *planning) varies(constraint int) bool {
	operand := p.operand(constraint)
	return operand != 0 && (p.parse != p.outer || isConstant(p.tls, 0, operand) == 0)
}

// text returns a constraint's operand, if it is a literal or a bound variable.
func (p *planning) text(constraint int) (text string, known bool) {
	out := p.tls.Alloc(8)
	defer p.tls.Free(8)
	if sqlite3.Xsqlite3_vtab_rhs_value(p.tls, p.info, int32(constraint), out) == sqlite3.SQLITE_OK {
		return string(valueAt(p.tls, *at[uintptr](out)).Bytes()), true
	}
	expr := at[sqlite3.TExpr](p.operand(constraint))
	for expr != nil && expr.Fop == sqlite3.TK_UPLUS {
		expr = at[sqlite3.TExpr](expr.FpLeft)
	}
	if expr == nil || expr.Fop != sqlite3.TK_VARIABLE {
		return "", false
	}
	// As for the pattern of a LIKE, binding the variable makes SQLite compile the statement again.
	const lastBit = 31
	parse := at[sqlite3.TParse](p.outer)
	at[sqlite3.TVdbe](parse.FpVdbe).Fexpmask |= 1 << min(expr.FiColumn-1, lastBit)
	value := boundValue(p.tls, parse.FpReprepare, int32(expr.FiColumn), sqlite3.SQLITE_AFF_BLOB)
	if value == 0 {
		return "", false
	}
	defer sqlite3.Xsqlite3_value_free(p.tls, value)
	return string(valueAt(p.tls, value).Bytes()), true
}

// statement is the text that has been parsed.
func (p *planning) statement() []byte {
	parse := at[sqlite3.TParse](p.outer)
	return bytesAt(parse.FzTail, int32(parse.FsLastToken.Fz-parse.FzTail))
}

// describe fills in the site of a plan that passes some constraints.
func (p *planning) describe(table *Table, chosen *plan, passed []int) {
	site := Site{
		Serial:    chosen.site.Serial,
		Dependent: slices.ContainsFunc(passed, func(i int) bool { return p.term(i).FprereqRight != 0 }),
		Writes:    at[sqlite3.TParse](p.outer).FwriteMask != 0,
		InTrigger: p.parse != p.outer,
	}
	if home := p.conn.schemaNumber(p.from.Fu4.FpSchema); home >= 0 {
		site.Schema = libc.GoString(p.conn.databases()[home].FzDbSName)
	} else if sql := p.statement(); MayHaveWith(asString(sql)) {
		site.Statement = string(sql)
	}
	chosen.site = site
	p.followSources(table, chosen, passed)
}

// siteNow adds what only the running statement can tell, which in this host is nothing.
func (*Conn) siteNow(planned Site) Site { return planned }

// followSources tells the compiler what the call reads, and the types that its columns take from there.
func (p *planning) followSources(table *Table, chosen *plan, passed []int) {
	types := slices.Repeat([]ColumnType{untyped}, len(table.Columns))
	p.conn.typing.swap() // a source that is a view of a call must not take on this statement's types
	for _, origin := range table.Origins {
		var source Relation
		if chosen.given.Has(origin.Param) {
			if name, known := p.text(passed[chosen.given.countBelow(origin.Param)]); known {
				source = table.Locate(chosen.site.Schema, name)
			}
		}
		types[origin.Column] = source.Type(origin.Name)
		if chosen.site.Writes {
			p.declareRead(source)
		}
	}
	p.conn.typing.swap()
	p.wantTypes(types)
}

// declareRead tells the compiler that the call reads a relation, by an instruction that is jumped over.
// An INSERT into a table that its SELECT reads then sets every row aside before it writes one.
func (p *planning) declareRead(r Relation) {
	program := at[sqlite3.TParse](p.parse).FpVdbe
	addInstruction(p.tls, program, sqlite3.OP_Goto, 0, at[sqlite3.TVdbe](program).FnOp+2, 0)
	table := at[sqlite3.TTable](r.address)
	if table == nil || table.FeTabType != sqlite3.TABTYP_NORM {
		// It could read anything. Opening no virtual table counts as reading every plain one.
		addInstruction(p.tls, program, sqlite3.OP_VOpen, 0, 0, 0)
		return
	}
	schema := int32(p.conn.schemaNumber(table.FpSchema))
	addInstruction(p.tls, program, sqlite3.OP_OpenRead, 0, int32(table.Ftnum), schema)
}
