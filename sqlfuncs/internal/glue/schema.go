package glue

// An Affinity says how SQL converts a column's values, and those that it is compared with.
type Affinity int8

// The affinities, as SQLite's programs have them. Those after affinityNumeric are numeric too.
const (
	affinityNone Affinity = '@' + iota
	affinityBlob
	affinityText
	affinityNumeric
)

// IsNumeric reports whether text that is compared with the column counts as the number that it spells.
func (a Affinity) IsNumeric() bool { return a >= affinityNumeric }

// IsText reports whether the column holds its numbers as text.
func (a Affinity) IsText() bool { return a == affinityText }

// IsNone reports whether the column is an expression in a view, which takes on another's affinity.
func (a Affinity) IsNone() bool { return a == affinityNone }

// A ColumnType is how SQL compares a column's values.
type ColumnType struct {
	Affinity  Affinity
	Collation string // in capitals
}

// The collations that SQLite has built in.
const (
	Binary = "BINARY"
	NoCase = "NOCASE"
	RTrim  = "RTRIM"
)

// untyped is the type of a column that is declared without one.
var untyped = ColumnType{affinityBlob, Binary}

// An Outline is what the schema says of a relation.
type Outline struct {
	Schema, Name string
	// Kind is "table", "WITHOUT ROWID table", "view" or "virtual table".
	Kind string
	// Rowid is a name for the rowid that no column hides, if there is one.
	Rowid string
	// Key is the column that is the rowid, if any. VACUUM and a dump keep only such rowids for sure.
	Key           string
	HasUnique     bool     // index
	AfterTriggers []string // in its own schema
}

// rowidName returns a name for the rowid that no column hides, if there is one.
func rowidName(hasColumn func(name string) bool) string {
	for _, name := range [...]string{"_rowid_", "rowid", "oid"} {
		if !hasColumn(name) {
			return name
		}
	}
	return ""
}
