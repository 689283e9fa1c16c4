package loader

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"example.com/nearish/loader/internal/tabular"
)

// A Report says what a Load or an Import did.
type Report struct {
	RowsRead int64
	Skipped  map[Reason]int64
	Objects  int64    // made, or added to
	Columns  []Column // of the table
	Guesses  []Guess

	// Scales is the factors of a scaled table, exactly and as --scale takes them.
	Scales string
	// ScalesUnrecorded says that its objects do not record them, as in format 1. Its centres
	// are then in scaled units, and so must be whatever meets it.
	ScalesUnrecorded bool
}

// RowsSkipped is the number of rows that were left out, for any reason.
func (r *Report) RowsSkipped() (n int64) {
	for _, count := range r.Skipped {
		n += count
	}
	return n
}

// Summary says how many rows were read and how many skipped, by reason.
func (r *Report) Summary() string {
	rows := english.PluralWord(int(r.RowsRead), "row", "rows")
	summary := fmt.Sprintf("%d %s read, %d skipped", r.RowsRead, rows, r.RowsSkipped())
	var reasons []string
	for _, reason := range slices.Sorted(maps.Keys(r.Skipped)) {
		reasons = append(reasons, fmt.Sprintf("%s: %d", reason, r.Skipped[reason]))
	}
	if reasons != nil {
		summary += " (" + strings.Join(reasons, ", ") + ")"
	}
	return summary
}

// A Column is a column of the table that was written.
type Column struct {
	Name string
	// Kind is "integer", "real", "time", "text", or "mixed" for numbers among which
	// some values stay text. It is "" for obj, and for a column without values.
	Kind string
}

// A Guess is something that the files did not state, and the flag, if any, that overrules it.
type Guess struct{ What, Flag string }

// A Skip is a row that was left out.
type Skip struct {
	Place
	Reason Reason
	Detail string // the column that is missing, or what is wrong
}

// A Place is a row of a file. Unit is "line", "row" or "record".
type Place struct {
	Path, Unit string
	Number     int64
}

// String returns the place as errors give it, such as "fixes.csv, line 7".
func (p Place) String() string { return tabular.Place(p).String() }

// A Reason is why a row was left out.
type Reason string

// The reasons.
const (
	MissingID         Reason = "missing id"
	MissingTime       Reason = "missing time"
	MissingCoordinate Reason = "missing coordinate"
	MissingError      Reason = "missing error"
	MissingWeight     Reason = "missing weight"
	MissingObject     Reason = "missing coordinate or error" // the --object expression is NULL
	ZeroWeight        Reason = "zero weight"
	Filtered          Reason = "not --where"
	CutShort          Reason = "last line cut short"
	TotalRow          Reason = "row of totals"
	BadRow            Reason = "bad row"
)
