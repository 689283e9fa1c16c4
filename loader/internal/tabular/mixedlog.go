package tabular

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A mixed log, such as Android's GnssLogger writes, starts each line with its kind of
// record. A comment at the top names the fields of each kind:
//
//	# Fix,Provider,LatitudeDegrees,LongitudeDegrees
//	Fix,GPS,48.5,9.25

var kindHeader = regexp.MustCompile(`^#[ \t]*(([A-Za-z]\w*)([,;\t]).*)`)

// A recordKind is one kind of record in a mixed log.
type recordKind struct {
	name      string
	separator byte
	header    []byte
}

// kindsOf returns the kinds that a sample's comments describe, and whether its lines show it to be a mixed log.
func kindsOf(sample []byte) (kinds []recordKind, isLog bool) {
	described := map[string]bool{}
	lines, known := 0, 0
	for line := range bytes.FieldsFuncSeq(sample, isLineEnd) {
		if line[0] != '#' {
			lines++
			if end := bytes.IndexAny(line, ",;\t"); end > 0 && described[string(line[:end])] {
				known++
			}
		} else if parts := kindHeader.FindSubmatch(line); parts != nil && !described[string(parts[2])] {
			described[string(parts[2])] = true
			kinds = append(kinds, recordKind{string(parts[2]), parts[3][0], parts[1]})
		}
	}
	// One line alone may be an ordinary header, under comments such as "# Station,North".
	return kinds, len(kinds) > 1 && (known > 1 || known == 1 && lines == 1)
}

// chooseKind makes the file's rows the records of the kind that the options name.
func (d *delimited) chooseKind(kinds []recordKind) error {
	wanted := d.file.options.Records
	var names []string
	for _, kind := range kinds {
		names = append(names, kind.name)
	}
	at := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, wanted) })
	switch {
	case len(kinds) == 0:
		return fmt.Errorf(`--records is %q, but no comment such as "# %s,…" names its fields`, wanted, wanted)
	case at < 0:
		return fmt.Errorf("it mixes kinds of record; choose one with --records: %.1000s", strings.Join(names, ", "))
	}
	kind := kinds[at]
	d.separator, d.comment = kind.separator, "#"
	d.kind = kind.name + string(kind.separator)
	if err := d.file.addColumns(d.rows(kind.header, 1)[0].cells...); err != nil {
		return err
	}
	d.findUsualStarts()
	return nil
}
