// Package tabular reads tables from the files that people have: delimited text,
// JSON, xlsx and Parquet, compressed or not. It guesses what a file does not
// state, reports each guess, and refuses what is ambiguous.
//
// A Reader cuts its files into chunks on one goroutine and parses them on all
// cores. Each gives its batches in order, and Rows gives typed rows.
package tabular

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"

	"example.com/nearish/loader/internal/value"
)

// The limits on a file. Past them it is refused.
const (
	MaxLineBytes     = 16 << 20  // of a line, a quoted record or a JSON record
	MaxFeatureBytes  = 128 << 20 // of GeoJSON: three million vertices, or fewer if they are indented
	MaxColumns       = 1990      // SQLite allows 2,000, and a table of objects adds some
	MaxJSONDepth     = 64
	MaxWorkbookBytes = 1 << 30 // unpacked
)

// Options overrule guesses. They are loader.Reading, which describes them, and the
// conversion from that type keeps the two alike.
type Options struct {
	Format, Encoding, Separator, Decimal, DateOrder, Comment string

	SkipLines                            int
	Header, NoHeader, PadRows, KeepTotal bool
	Sheet, Records                       string
	Missing, Types, Factors              []string
	Progress                             func(done, total int64)
}

var separatorNames = map[string]byte{
	"comma": ',', "semicolon": ';', "tab": '\t', `\t`: '\t', "bar": '|', "space": ' ',
}

func (o *Options) separator() byte {
	if len(o.Separator) == 1 {
		return o.Separator[0]
	}
	return separatorNames[o.Separator]
}

func (o *Options) decimalMark() byte {
	return map[string]byte{"point": '.', ".": '.', "comma": ',', ",": ','}[o.Decimal]
}

func (o *Options) check() error {
	wrong := func(flag, got, want string) error { return fmt.Errorf("--%s is %q; want %s", flag, got, want) }
	separator := o.separator()
	canSeparate := separator != 0 && separator < utf8.RuneSelf && !strings.ContainsRune("\"\r\n", rune(separator))
	switch {
	case o.Format != "" && formatNamed(o.Format) == nil:
		return wrong("format", o.Format, formatNames())
	case o.Separator != "" && !canSeparate:
		return wrong("separator", o.Separator, "one ASCII character, or comma, semicolon, tab, bar or space")
	case o.Decimal != "" && o.decimalMark() == 0:
		return wrong("decimal", o.Decimal, "point or comma")
	case o.DateOrder != "" && !slices.Contains(value.OrderNames, o.DateOrder):
		return wrong("date-order", o.DateOrder, "dmy, mdy, ymd or hms")
	case o.SkipLines < 0:
		return wrong("skip-lines", fmt.Sprint(o.SkipLines), "0 or more")
	case o.Header && o.NoHeader:
		return errors.New("--header and --no-header contradict each other")
	}
	for _, rule := range o.Types {
		columns, name := splitRule(rule)
		if columns == nil || slices.Index(value.KindNames, name) <= int(value.Empty) && name != degreesType {
			return wrong("type", rule, "COLUMN=integer, real, degrees, time or text")
		}
	}
	for _, rule := range o.Factors {
		columns, text := splitRule(rule)
		if _, ok := value.ParseFactor(text); columns == nil || !ok {
			return wrong("factor", rule, "COLUMN=NUMBER, such as lat=0.1, with a number other than 0")
		}
	}
	if _, err := htmlindex.Get(o.Encoding); o.Encoding != "" && err != nil {
		return wrong("encoding", o.Encoding, "a name such as utf-8, windows-1252, utf-16le or shift_jis")
	}
	return nil
}

// degreesType is the --type of reals that may have a hemisphere.
const degreesType = "degrees"

// splitRule splits VALUE or COLUMNS=VALUE.
func splitRule(rule string) (columns []string, rest string) {
	at := strings.LastIndexByte(rule, '=')
	if at <= 0 {
		return nil, rule
	}
	return strings.Split(rule[:at], ","), rule[at+1:]
}

// A Guess is something that the reader decided, and the flag that overrules it.
type Guess struct{ What, Flag string }

// A Place is a row of a file. Unit is "line", "row" or "record".
type Place struct {
	Path, Unit string
	Number     int64
}

func (p Place) String() string { return fmt.Sprintf("%s, %s %d", p.Path, p.Unit, p.Number) }

// A BadRowError is a row that cannot be read. Its text names the flag that helps.
type BadRowError struct {
	Place
	Problem string
	Ending  Ending
}

// An Ending is a way in which a file's last row is no row, and no reason to stop.
type Ending uint8

// The endings.
const (
	NoEnding Ending = iota
	CutShort        // the line is unfinished
	Totals          // it sums up the others
)

func cutShortIf(last bool) Ending {
	if last {
		return CutShort
	}
	return NoEnding
}

func (e *BadRowError) Error() string { return fmt.Sprintf("%v: %s", e.Place, e.Problem) }
