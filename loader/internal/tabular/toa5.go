package tabular

import (
	"cmp"
	"errors"
	"regexp"
	"slices"

	"example.com/nearish/loader/internal/value"
)

// A TOA5 file of a Campbell Scientific logger has four lines above its rows: the
// logger, the names, the units, and how each value was made, such as Avg.

var toa5Start = regexp.MustCompile(`^"?TOA5"?([,;\t])`)

func looksLikeTOA5(sample []byte) bool { return toa5Start.Match(sample) }

func sniffTOA5(f *File, sample []byte, whole bool) (source, error) {
	const headerRows = 4
	if f.options.SkipLines > 0 || f.options.NoHeader { // the user says where the table is
		return sniffDelimited(f, sample, whole)
	}
	start := toa5Start.FindSubmatch(sample)
	if start == nil {
		return nil, errors.New(`it does not start with "TOA5"; check --format`)
	}
	d, sample := newDelimited(f, sample, whole)
	d.separator = cmp.Or(d.separator, start[1][0])
	isBlank := func(r row) bool { return len(r.cells) == 1 && !r.isBody() }
	rows := slices.DeleteFunc(d.rows(sample, headerRows+1), isBlank)
	switch {
	case len(rows) <= headerRows && !whole:
		return nil, errSampleTooShort
	case len(rows) < headerRows || rows[3].looks[0] == value.Typed:
		return nil, errors.New("it lacks some of the four lines that start a TOA5 file; say --skip-lines 1")
	}
	if err := f.addColumns(rows[1].cells...); err != nil {
		return nil, err
	}
	for _, c := range f.columns {
		c.addMissing("NAN")
	}
	// Files that were joined end to end repeat the four lines, perhaps with another program in the first.
	rows[0].cells = rows[0].cells[:1]
	d.noteHeader(rows[:headerRows])
	d.startAt(rows[headerRows:], sample)
	return d, nil
}
