package tabular

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"example.com/nearish/loader/internal/value"
)

// FileColumn is the name of the column that every file has: its path, as given.
const FileColumn = "_file"

// A Column is one column of one file.
type Column struct {
	// Name differs from the file's other names in more than letter case, as
	// SQLite requires. A column without a name is c1, c2, … by its position.
	Name string

	written string // in the file; "" if it has no name
	rank    int    // orders the columns by where they first appear
	profile value.Profile
	stated  value.Stated
}

func (c *Column) addMissing(text string) {
	c.stated.Missing = cmp.Or(c.stated.Missing, new(value.Missing))
	c.stated.Missing.Add(text)
}

var errManyColumns = fmt.Errorf("it has more than %d columns, which is the limit", MaxColumns)

// addColumns gives the file more columns.
func (f *File) addColumns(names ...string) error {
	if len(f.columns)+len(names) > MaxColumns {
		return errManyColumns
	}
	for _, name := range names {
		name = strings.Join(strings.Fields(strings.ReplaceAll(name, "\x00", " ")), " ")
		c := &Column{written: name, Name: f.names.Unique(cmp.Or(name, fmt.Sprint("c", len(f.columns)+1)))}
		f.columns = append(f.columns, c)
	}
	for _, c := range f.columns[len(f.columns)-len(names):] {
		f.applyRules(c)
	}
	return nil
}

// applyRules gives a column what --missing, --type and --factor say of it.
func (f *File) applyRules(c *Column) {
	for _, rule := range f.options.Missing {
		if columns, text := splitRule(rule); columns == nil || f.isAmong(c, columns) {
			c.addMissing(text)
		}
	}
	for _, rule := range f.options.Types {
		if columns, name := splitRule(rule); f.isAmong(c, columns) {
			c.stated.Degrees = name == degreesType
			c.stated.Kind = value.Real
			if !c.stated.Degrees {
				c.stated.Kind = value.Kind(slices.Index(value.KindNames, name))
			}
		}
	}
	for _, rule := range f.options.Factors {
		if columns, text := splitRule(rule); f.isAmong(c, columns) {
			c.stated.Factor, _ = value.ParseFactor(text) // it has been checked
		}
	}
}

func (f *File) isAmong(c *Column, names []string) bool {
	return slices.ContainsFunc(f.Rejoin(names), func(name string) bool { return f.Column(name) == c })
}

// Rejoin puts together the pieces of a list that are one column's name, with commas in it.
func (f *File) Rejoin(pieces []string) (names []string) {
	for len(pieces) > 0 {
		n := len(pieces)
		for n > 1 && !f.hasName(strings.Join(pieces[:n], ",")) {
			n--
		}
		names = append(names, strings.Join(pieces[:n], ","))
		pieces = pieces[n:]
	}
	return names
}

func (f *File) hasName(name string) bool {
	return slices.ContainsFunc(f.columns, func(c *Column) bool { return strings.EqualFold(c.written, name) })
}

// Column returns the column that a user means by a name, or nil.
func (f *File) Column(name string) *Column {
	columns := f.allColumns()
	if i, err := find(columns, name); err == nil {
		return columns[i]
	}
	return nil
}

// A NoColumnError says that a file lacks a column.
type NoColumnError struct{ message string }

func (e *NoColumnError) Error() string { return e.message }

// find returns the position of the column that a user means: by its exact name,
// else ignoring case and spacing, else ignoring a unit in brackets, else as c1, c2, ….
func find(columns []*Column, name string) (int, error) {
	folded := Fold(name)
	for _, matches := range []func(*Column) bool{
		func(c *Column) bool { return c.written == name },
		func(c *Column) bool { return c.Name == name },
		func(c *Column) bool { return Fold(cmp.Or(c.written, c.Name)) == folded },
		func(c *Column) bool { return Fold(withoutUnit(c.written)) == folded },
	} {
		first := slices.IndexFunc(columns, matches)
		if first < 0 || name == "" {
			continue
		}
		if other := slices.IndexFunc(columns[first+1:], matches); other >= 0 {
			return 0, fmt.Errorf("two columns could be %q; call them c%d and c%d", name, first+1, first+other+2)
		}
		return first, nil
	}
	n, err := strconv.Atoi(strings.TrimPrefix(folded, "c"))
	if err == nil && folded[0] == 'c' && 1 <= n && n <= len(columns) {
		return n - 1, nil
	}
	return 0, noColumn(columns, name)
}

func noColumn(columns []*Column, name string) error {
	var names []string
	for _, c := range columns {
		names = append(names, c.Name)
	}
	message := fmt.Sprintf("no column %q", name)
	if near := Nearest(names, name); strings.Contains(near, ",") {
		message += fmt.Sprintf(" (did you mean %q? In a list, a name with a comma needs its quotes: '%[1]q')", near)
	} else if near != "" {
		message += fmt.Sprintf(" (did you mean %q?)", near)
	}
	if !utf8.ValidString(strings.Join(names, "")) {
		message += "; the header is not valid UTF-8, so name its encoding with --encoding"
	}
	const mostListed = 40
	if len(names) > mostListed {
		names = append(names[:mostListed], "…")
	}
	return &NoColumnError{fmt.Sprintf("%s; the columns are %.1000s", message, strings.Join(names, ", "))}
}
