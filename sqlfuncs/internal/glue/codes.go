package glue

// These numbers are part of SQLite's C interface, and so the same in every release (sqlite.org/c3ref/constlist.html).

// Result codes.
const (
	codeOK         = 0
	codeError      = 1
	codeBusy       = 5
	codeLocked     = 6
	codeNoMemory   = 7
	codeInterrupt  = 9
	codeCorrupt    = 11
	codeConstraint = 19
	codeNotADB     = 26
	codeRow        = 100
	codeDone       = 101
)

// The flags of a function.
const (
	flagUTF8          = 1
	flagDeterministic = 0x800
	flagDirectOnly    = 0x80000
	flagSubtype       = 0x100000
	flagInnocuous     = 0x200000
	flagResultSubtype = 0x1000000
)

// The operators of a constraint.
const operatorEquals, operatorIs = 2, 72

// writeTransaction is one of the states of a schema.
const writeTransaction = 2
