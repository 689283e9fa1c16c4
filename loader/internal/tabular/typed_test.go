package tabular

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"example.com/nearish/loader/internal/value"
)

// cellsOf returns what a format makes of a file, before any column is typed: a line for each row,
// of name=cell for the cells that are not empty. Declared text is 'quoted', and text of no type <bracketed>.
func cellsOf(t testing.TB, options Options, input io.Reader) (rows, guesses []string, err error) {
	r, err := Open(t.Context(), []string{Stdin}, input, options, nil)
	if err != nil {
		return nil, nil, err
	}
	defer r.Close()
	prepare := func(*File) (func(*Batch) ([]string, error), error) {
		return func(b *Batch) ([]string, error) { return spellBatch(b), nil }, nil
	}
	for more, err := range Each(r, Always, prepare) {
		if err != nil {
			return nil, nil, err
		}
		rows = append(rows, more...)
	}
	for _, guess := range r.Guesses() {
		guesses = append(guesses, guess.What)
	}
	return rows, guesses, nil
}

func spellBatch(b *Batch) (rows []string) {
	for row := range b.Len() {
		var cells []string
		for i, column := range b.Columns {
			cell := b.Cell(row, i)
			pattern := map[value.Form]string{value.String: "'%s'", value.Plain: "<%s>"}[cell.Form]
			if pattern == "" {
				pattern = "%s"
			}
			if len(cell.Bytes) > 0 {
				cells = append(cells, column.Name+"="+fmt.Sprintf(pattern, cell.Text()))
			}
		}
		rows = append(rows, strings.Join(cells, " "))
	}
	for _, bad := range b.Bad {
		label := "bad"
		if bad.Ending != NoEnding {
			label = "ending"
		}
		rows = append(rows, fmt.Sprintf("(%s %s %d: %s)", label, bad.Unit, bad.Number, bad.Problem))
	}
	return rows
}

// checkCells wants the rows of cellsOf joined by " | ", or "error: " and a part of the message.
func checkCells(t *testing.T, options Options, text, want string) {
	t.Helper()
	rows, _, err := cellsOf(t, options, strings.NewReader(text))
	part, wantsError := strings.CutPrefix(want, "error: ")
	got := strings.Join(rows, " | ")
	isRight := err == nil && got == want || err != nil && wantsError && strings.Contains(err.Error(), part)
	if !isRight {
		t.Errorf("%.100q\ngot  %.600s, %v\nwant %.600s", text, got, err, want)
	}
}

func checkGuess(t *testing.T, text, want string) {
	t.Helper()
	_, guesses, err := cellsOf(t, Options{}, strings.NewReader(text))
	if !strings.Contains(strings.Join(guesses, "\n"), want) {
		t.Errorf("got the guesses %q, %v; want %q", guesses, err, want)
	}
}

// fuzzCells is cellsOf, and fails if a worker panics.
func fuzzCells(t *testing.T, options Options, text string) ([]string, error) {
	rows, _, err := cellsOf(t, options, strings.NewReader(text))
	if err != nil && strings.Contains(err.Error(), "internal error") && !strings.Contains(text, "internal error") {
		t.Fatal(err)
	}
	return rows, err
}

func TestRecordsIsRefusedWhereItHasNoUse(t *testing.T) {
	for _, text := range []string{bookOf(nil), parquetOf(t, struct{ X int }{1}), sentence(ggaAt("120000"))} {
		checkCells(t, Options{Records: "a"}, text, "error: --records has no use")
	}
}
