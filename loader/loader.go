// Package loader turns files into tables: of objects with Load, and of typed rows
// with Import. Both are all or nothing.
package loader

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"example.com/nearish/loader/tabular"
	"example.com/nearish/schema"
)

// Common are the options that Load and Import share. Here and in Options, each is
// named after its flag, and so are the errors.
type Common struct {
	Table   string
	Append  bool // add to the table if it exists
	Replace bool // drop the table if it exists
	SkipBad bool // leave out rows that cannot be read, instead of stopping

	Reading tabular.Options
	// Stdin is read for the path "-".
	Stdin io.Reader
	// OnSkip, if set, is told of each row that is left out, in order.
	OnSkip func(Skip) error
}

func (c *Common) check() error {
	switch lower := strings.ToLower(c.Table); {
	case c.Table == "" || strings.ContainsRune(c.Table, 0):
		return errors.New("name the table with --table")
	case strings.HasPrefix(lower, schema.Prefix) || strings.HasPrefix(lower, "sqlite_"):
		return fmt.Errorf("--table is %q; names that start with %s or sqlite_ are reserved", c.Table, schema.Prefix)
	case c.Append && c.Replace:
		return errors.New("--append and --replace contradict each other")
	}
	return nil
}

// A Reason is why a row was left out.
type Reason string

// The reasons.
const (
	MissingID         Reason = "missing id"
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

// A Skip is a row that was left out.
type Skip struct {
	tabular.Place
	Reason Reason
	Detail string // the column that is missing, or what is wrong
}

func skipOf(bad *tabular.BadRowError) Skip {
	reason := map[tabular.Ending]Reason{tabular.NoEnding: BadRow, tabular.CutShort: CutShort, tabular.Totals: TotalRow}[bad.Ending]
	return Skip{bad.Place, reason, bad.Problem}
}

// A Report says what a Load or an Import did.
type Report struct {
	RowsRead int64
	Skipped  map[Reason]int64
	Objects  int64 // made, or added to
	// Columns are the names and types of the table's columns.
	Columns []Column
	Guesses []tabular.Guess

	sources []schema.Source
}

// RowsSkipped is the number of rows that were left out, for any reason.
func (r *Report) RowsSkipped() (n int64) {
	for _, count := range r.Skipped {
		n += count
	}
	return n
}

// count adds a batch to the report, with the rows of it that are left out. It
// fails at the first bad one, unless those are to be skipped.
func (r *Report) count(options *Common, b *tabular.Batch, skips []Skip) error {
	for _, bad := range b.Bad {
		skips = append(skips, skipOf(bad))
	}
	slices.SortStableFunc(skips, func(a, b Skip) int { return cmp.Compare(a.Number, b.Number) })
	for _, skip := range skips {
		if skip.Reason == BadRow && !options.SkipBad {
			return fmt.Errorf("%w (--skip-bad leaves such rows out)", &tabular.BadRowError{Place: skip.Place, Problem: skip.Detail})
		}
		if r.Skipped == nil {
			r.Skipped = map[Reason]int64{}
		}
		if r.Skipped[skip.Reason]++; options.OnSkip != nil {
			if err := options.OnSkip(skip); err != nil {
				return err
			}
		}
	}
	if len(r.sources) == 0 || r.sources[len(r.sources)-1].Path != b.File.Path {
		r.sources = append(r.sources, schema.Source{Table: options.Table, Path: b.File.Path})
	}
	source, rows := &r.sources[len(r.sources)-1], int64(b.Len()+len(b.Bad))
	source.RowsRead, source.RowsSkipped, r.RowsRead = source.RowsRead+rows, source.RowsSkipped+int64(len(skips)), r.RowsRead+rows
	return nil
}

// Summary says how many rows were read and how many skipped, by reason.
func (r *Report) Summary() string {
	summary := fmt.Sprintf("%s read, %d skipped", Count(r.RowsRead, "row"), r.RowsSkipped())
	var reasons []string
	for _, reason := range slices.Sorted(maps.Keys(r.Skipped)) {
		reasons = append(reasons, fmt.Sprintf("%s: %d", reason, r.Skipped[reason]))
	}
	if reasons != nil {
		summary += " (" + strings.Join(reasons, ", ") + ")"
	}
	return summary
}

// Count spells a number of things, as in "1 row" and "2 rows".
func Count(n int64, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}
