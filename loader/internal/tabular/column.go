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
	missing *value.Missing
	kind    value.Kind // as the user says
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
		for _, rule := range f.options.Missing {
			if columns, text := splitRule(rule); columns == nil || f.isAmong(c, columns) {
				c.missing = cmp.Or(c.missing, new(value.Missing))
				c.missing.Add(text)
			}
		}
		for _, rule := range f.options.Types {
			if columns, kind := splitRule(rule); f.isAmong(c, columns) {
				c.kind = value.Kind(slices.Index(value.KindNames, kind))
			}
		}
	}
	return nil
}

func (f *File) isAmong(c *Column, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return f.Column(name) == c })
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
	if near := Nearest(names, name); near != "" {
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
