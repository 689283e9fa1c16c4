package glue

import (
	"unsafe"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

type (
	cConstraint = sqlite3.Tsqlite3_index_constraint
	cUsage      = sqlite3.Tsqlite3_index_constraint_usage
)

// planCall has one plan: pass the arguments, up to the first that is left out.
// The plan's number is the set of columns that the statement reads.
func planCall(_ *libc.TLS, address, infoAddress uintptr) int32 {
	table := tables.get(at[cTable](address).handle)
	info := at[sqlite3.Tsqlite3_index_info](infoAddress)
	constraints := unsafe.Slice(at[cConstraint](info.FaConstraint), info.FnConstraint)
	usages := unsafe.Slice(at[cUsage](info.FaConstraintUsage), info.FnConstraint)

	var given, usable Set
	var constraintOf [16]int // for each member of a Set
	for i, constraint := range constraints {
		param := int(constraint.FiColumn) - len(table.Columns)
		if param < 0 || constraint.Fop != sqlite3.SQLITE_INDEX_CONSTRAINT_EQ {
			continue
		}
		given |= 1 << param
		if constraint.Fusable != 0 && !usable.Has(param) {
			usable |= 1 << param
			constraintOf[param] = i
		}
	}
	if usable != given {
		return sqlite3.SQLITE_CONSTRAINT // an argument's table must come first
	}
	for param := 0; given.Has(param); param++ {
		usages[constraintOf[param]] = cUsage{FargvIndex: int32(param + 1), Fomit: 1}
	}
	info.FidxNum = int32(info.FcolUsed & (1<<len(table.Columns) - 1))
	info.FestimatedCost = table.Cost
	info.FestimatedRows = table.Rows
	return sqlite3.SQLITE_OK
}
