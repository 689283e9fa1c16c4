package tabular

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"example.com/nearish/loader/internal/value"
)

// guessSeparator picks the separator that gives rows of one width, and cells that
// are numbers or times.
func (d *delimited) guessSeparator(sample []byte) error {
	const judgedRows, beyondDoubt = 40, 3.5 // of at most 3.7
	best, most := 0, -1.0
	for i, candidate := range slices.Backward(separators) {
		if most > beyondDoubt && (candidate.separator == ' ' || candidate.separator == noSeparator) {
			break
		}
		d.separator = candidate.separator
		if d.separator != noSeparator && d.separator != ' ' && bytes.IndexByte(sample, d.separator) < 0 {
			continue
		}
		if score := d.score(d.rows(sample, judgedRows)) + 1e-3*float64(i); score > most {
			best, most = i, score
		}
	}
	d.separator = separators[best].separator
	if d.separator != noSeparator {
		d.file.guess("fields are separated by "+separators[best].name, "--separator")
		return nil
	}
	if rows := d.rows(sample, judgedRows); mode(rows, hidesNumbers) == 1 {
		return errors.New("its lines hold several numbers, but no separator cuts them into rows of one width; " +
			"say it with --separator, and see --skip-lines and --pad-rows")
	}
	d.file.guess("there is one column", "--separator")
	return nil
}

// hidesNumbers is 1 for a line that is text as a whole, and has several numbers in it. Otherwise it is 0.
func hidesNumbers(r *row) int {
	numbers := 0
	separates := func(r rune) bool { return strings.ContainsRune(" \t,;|:", r) }
	for piece := range strings.FieldsFuncSeq(r.cells[0], separates) {
		if r.looks[0] == value.Word && value.LookOf([]byte(piece)) == value.Typed {
			numbers++
		}
	}
	return min(numbers/2, 1)
}

func (d *delimited) score(rows []row) float64 {
	rows = slices.DeleteFunc(rows, func(r row) bool { return !r.isBody() })
	width := mode(rows, func(r *row) int { return len(r.cells) })
	if len(rows) == 0 || width == 1 && d.separator != noSeparator {
		return -1
	}
	var regular, typed, clean, cells float64
	for _, r := range rows {
		if len(r.cells) == width && !r.broken {
			regular++
		} else if len(r.cells) > 1 {
			regular += 0.5
		}
		for i, look := range r.looks {
			cells++
			if look != value.Word {
				typed++
			}
			if look != value.Word || !strings.ContainsAny(r.cells[i], ",;\t|") {
				clean++
			}
		}
	}
	score := 2*regular/float64(len(rows)) + typed/cells/2 + clean/cells
	if first := len(rows[0].cells); first == width || first == width-1 && first > 1 { // R's header is one short
		score += 0.2
	}
	if d.separator == noSeparator { // it is always regular
		score += 2 * (clean/cells - 1)
	}
	return score
}

// dateAndTime returns the field, counting from 1, that holds a date whose time
// follows after a space, if the header has one name for both. Otherwise it is 0.
func (d *delimited) dateAndTime(rows []row, header *row, fields int) int {
	if d.separator != ' ' || len(header.cells) != fields-1 {
		return 0
	}
	for _, r := range rows {
		for i := 1; r.isBody() && len(r.cells) == fields && i < fields; i++ {
			if !strings.Contains(r.cells[i], ":") || r.looks[i-1] != value.Typed {
				continue
			}
			if value.LookOf([]byte(r.cells[i-1]+" "+r.cells[i])) == value.Typed {
				return i
			}
		}
	}
	return 0
}
