package loader

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/nearish/loader/internal/tabular"
	"example.com/nearish/loader/internal/value"
	"example.com/nearish/schema"
)

// A tally counts the rows of one pass over the files, and those that are left out.
type tally struct {
	skipBad bool
	onSkip  func(Skip) error // may be nil

	counts  Report // only its RowsRead and Skipped
	sources []schema.Source
	files   []*tabular.File // of each source
}

func newTally(options *Common) *tally {
	return &tally{skipBad: options.SkipBad, onSkip: options.OnSkip}
}

var endingReasons = map[tabular.Ending]Reason{
	tabular.NoEnding: BadRow,
	tabular.CutShort: CutShort,
	tabular.Totals:   TotalRow,
}

func skipOf(bad *tabular.BadRowError) Skip {
	return Skip{Place(bad.Place), endingReasons[bad.Ending], bad.Problem}
}

// add counts a batch, with the rows of it that are left out. It fails at the first
// bad one, unless those are to be skipped.
func (t *tally) add(b *tabular.Batch, skips []Skip) error {
	for _, bad := range b.Bad {
		skips = append(skips, skipOf(bad))
	}
	slices.SortStableFunc(skips, func(a, b Skip) int { return cmp.Compare(a.Number, b.Number) })
	for _, skip := range skips {
		if err := t.skip(skip); err != nil {
			return err
		}
	}
	if len(t.files) == 0 || t.files[len(t.files)-1] != b.File {
		t.files = append(t.files, b.File)
		t.sources = append(t.sources, schema.Source{Path: b.File.Path})
	}
	rows := int64(b.Len() + len(b.Bad))
	t.counts.RowsRead += rows
	source := &t.sources[len(t.sources)-1]
	source.RowsRead += rows
	source.RowsSkipped += int64(len(skips))
	return nil
}

func (t *tally) skip(skip Skip) error {
	if skip.Reason == BadRow && !t.skipBad {
		return fmt.Errorf("%v: %s (--skip-bad leaves such rows out)", skip.Place, skip.Detail)
	}
	if t.counts.Skipped == nil {
		t.counts.Skipped = map[Reason]int64{}
	}
	t.counts.Skipped[skip.Reason]++
	if t.onSkip == nil {
		return nil
	}
	return t.onSkip(skip)
}

// report returns the counts, with the columns that were written and the reader's guesses.
func (t *tally) report(columns []column, guesses []tabular.Guess) *Report {
	report := t.counts
	for _, c := range columns {
		reported := Column{Name: c.name}
		if c.kind != value.Empty {
			reported.Kind = c.kind.String()
		}
		report.Columns = append(report.Columns, reported)
	}
	for _, guess := range guesses {
		report.Guesses = append(report.Guesses, Guess(guess))
	}
	return &report
}
