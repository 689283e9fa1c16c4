// Package loader turns files into tables: of objects with Load, and of typed rows
// with Import. Both are all or nothing.
package loader

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"example.com/nearish/loader/internal/tabular"
	"example.com/nearish/schema"
)

// Common are the options that Load and Import share. Here and in Options, each is
// named after its flag, and so are the errors.
type Common struct {
	Table   string
	Append  bool // add to the table if it exists
	Replace bool // make the table anew if it exists, with its indexes, triggers and constraints
	SkipBad bool // leave out rows that cannot be read, instead of stopping

	AllowRepeat       bool // append content that the table already has
	AllowOtherColumns bool // append other columns than the table's

	Reading Reading
	// Stdin is read for the path "-".
	Stdin io.Reader
	// OnSkip, if set, is told of each row that is left out, in order.
	OnSkip func(Skip) error
}

// Reading overrules what would be guessed of the files. The zero value guesses everything.
type Reading struct {
	Format    string // csv, json, geojson, toa5, xlsx, parquet, gpx or nmea
	Encoding  string // a WHATWG name, such as windows-1252
	Separator string // one character, or comma, semicolon, tab, bar or space
	Decimal   string // point or comma
	DateOrder string // dmy, mdy, ymd, or hms for 18.00.00
	Comment   string // what starts a comment line, or "none"
	SkipLines int    // before the table
	Header    bool   // the table's first line names its columns
	NoHeader  bool   // the table's first line is data
	PadRows   bool   // a row may leave out its last fields
	KeepTotal bool   // a last row called "Total" is data
	Sheet     string // of a workbook
	Records   string // which to read: a member of a JSON document, or a kind of record in a log or a GPX file
	// Missing holds values that stand for missing, as VALUE or COLUMNS=VALUE.
	Missing []string
	// Types holds COLUMNS=TYPE, where TYPE is integer, real, degrees, time or text.
	Types []string
	// Factors holds COLUMNS=FACTOR: the numbers in those columns are multiplied by it.
	Factors []string

	// Progress, if set, is told how many bytes of how many have been read. The
	// total is 0 if it is not known.
	Progress func(done, total int64)
}

func (c *Common) check() error {
	lower := strings.ToLower(c.Table)
	switch {
	case c.Table == "" || strings.ContainsRune(c.Table, 0):
		return errors.New("name the table with --table")
	case strings.HasPrefix(lower, schema.Prefix) || strings.HasPrefix(lower, "sqlite_"):
		return fmt.Errorf("--table is %q; names that start with %s or sqlite_ are reserved", c.Table, schema.Prefix)
	case c.Append && c.Replace:
		return errors.New("--append and --replace contradict each other")
	}
	return nil
}

// Suggest returns the one of names that a misspelt name was probably meant to be, or "".
// It ignores letter case and spacing, as the matching of columns does.
func Suggest(names []string, misspelt string) string {
	return tabular.Nearest(names, misspelt)
}
