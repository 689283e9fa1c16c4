package glue

import (
	"slices"
	"unsafe"
)

// A plan is how a statement calls a table function.
type plan struct {
	used, given Set // columns, and arguments
	key         int // the column by which it looks up rows, or NoKey
	site        Site
}

// NoKey is the Key of a Call that wants every row.
const NoKey = -1

func constraintsOf(address uintptr) []cConstraint {
	info := at[cIndexInfo](address)
	return unsafe.Slice(at[cConstraint](info.FaConstraint), info.FnConstraint)
}

// planCall passes the arguments that are given, and after them the value of a key if there is one.
func planCall(tls *thread, address, infoAddress uintptr) int32 {
	table := tables.get(at[cTable](address).handle)
	info := at[cIndexInfo](infoAddress)
	passed, given, usable := table.findArguments(constraintsOf(infoAddress))
	if !usable {
		return codeConstraint // an argument's table must come first
	}
	usages := unsafe.Slice(at[cUsage](info.FaConstraintUsage), info.FnConstraint)
	for i, constraint := range passed {
		usages[constraint] = cUsage{FargvIndex: int32(i + 1), Fomit: 1}
	}
	chosen := plan{used: Set(info.FcolUsed & (1<<len(table.Columns) - 1)), given: given, key: NoKey}
	table.conn.sites++
	chosen.site.Serial = table.conn.sites
	info.FestimatedCost, info.FestimatedRows = table.Cost, table.Rows
	if len(passed) > 0 {
		p := newPlanning(tls, table.conn, infoAddress)
		p.describe(table, &chosen, passed)
		if constraint, ok := p.findKey(table); ok {
			// SQLite tests the rows again. The cost stays high, so that a call still comes first where it can.
			chosen.key = int(constraintsOf(infoAddress)[constraint].FiColumn)
			usages[constraint] = cUsage{FargvIndex: int32(len(passed) + 1)}
			info.FestimatedCost, info.FestimatedRows = 0.9*table.Cost, 10
		}
	}
	if table.comesInOrder(info) {
		info.ForderByConsumed = 1
	}
	info.FidxStr, info.FneedToFreeIdxStr = chosen.store(tls), 1
	if info.FidxStr == 0 {
		return codeNoMemory
	}
	return codeOK
}

// findArguments returns the constraint for each argument that is given, if all can be used.
func (t *Table) findArguments(constraints []cConstraint) (passed []int, given Set, usable bool) {
	for param := range t.Params {
		gives := func(c cConstraint) bool {
			return int(c.FiColumn) == len(t.Columns)+param && c.Fop == operatorEquals
		}
		if !slices.ContainsFunc(constraints, gives) {
			continue
		}
		i := slices.IndexFunc(constraints, func(c cConstraint) bool { return gives(c) && c.Fusable != 0 })
		if i < 0 {
			return nil, 0, false
		}
		passed, given = append(passed, i), given|1<<param
	}
	return passed, given, true
}

// findKey returns a constraint by which a column of a source must equal a value from another table.
func (p *planning) findKey(table *Table) (constraint int, ok bool) {
	for i, c := range constraintsOf(p.info) {
		fromSource := slices.ContainsFunc(table.Origins, func(o Origin) bool { return o.Column == int(c.FiColumn) })
		equals := c.Fop == operatorEquals || c.Fop == operatorIs
		if !fromSource || !equals || c.Fusable == 0 || !p.varies(i) {
			continue
		}
		collation := goString(constraintCollation(p.tls, p.info, i))
		if slices.Contains([]string{Binary, NoCase, RTrim}, collation) {
			return i, true
		}
	}
	return 0, false
}

// comesInOrder reports whether the rows need no sorting for the statement's ORDER BY.
func (t *Table) comesInOrder(info *cIndexInfo) bool {
	terms := unsafe.Slice(at[cOrderedTerm](info.FaOrderBy), info.FnOrderBy)
	for _, term := range terms {
		if term.FiColumn < 0 || !t.Ascending.Has(int(term.FiColumn)) || term.Fdesc != 0 {
			return false
		}
	}
	return len(terms) > 0
}

// A cPlan is a plan in SQLite's memory, before the text of its site.
type cPlan struct {
	_                             byte // EXPLAIN takes a plan for a string, which this ends
	writes, inTrigger, dependent  bool
	used, given                   Set
	key, schemaLength, textLength int32
	serial                        uint64
}

func (p *plan) store(tls *thread) uintptr {
	head, site := make([]byte, unsafe.Sizeof(cPlan{})), &p.site
	address := cString(tls, string(head)+site.Schema+site.Statement)
	if address != 0 {
		*at[cPlan](address) = cPlan{
			writes: site.Writes, inTrigger: site.InTrigger, dependent: site.Dependent,
			used: p.used, given: p.given, key: int32(p.key),
			schemaLength: int32(len(site.Schema)), textLength: int32(len(site.Schema) + len(site.Statement)),
			serial: site.Serial,
		}
	}
	return address
}

func loadPlan(address uintptr) plan {
	c := at[cPlan](address)
	text := string(bytesAt(address+unsafe.Sizeof(*c), c.textLength))
	return plan{used: c.used, given: c.given, key: int(c.key), site: Site{
		Serial: c.serial, Writes: c.writes, InTrigger: c.inTrigger, Dependent: c.dependent,
		Schema: text[:c.schemaLength], Statement: text[c.schemaLength:],
	}}
}
