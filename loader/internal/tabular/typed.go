package tabular

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"example.com/nearish/loader/internal/value"
)

// What the formats that declare their structure and types have in common.

// maxNameBytes limits a name that nesting builds, since every member below repeats it.
const maxNameBytes = 4096

var (
	errTooDeep  = fmt.Errorf("it is nested more than %d deep, which is the limit", MaxJSONDepth)
	errLongName = fmt.Errorf("a name in it is longer than %d bytes, which is the limit", maxNameBytes)
	// errStop unwinds a reader when no more chunks are wanted.
	errStop = errors.New("no more is wanted")
)

func ignoreStop(err error) error {
	if errors.Is(err, errStop) {
		return nil
	}
	return err
}

func booleanText(truth bool) string {
	if truth {
		return "1"
	}
	return "0"
}

// clockText writes the time since a midnight. Its hours go on past 23.
func clockText(since time.Duration) string {
	rest := time.Time{}.Add(since).Format(":04:05.999999999")
	return fmt.Sprintf("%02d%s", int64(since/time.Hour), rest)
}

// scaledText writes digits × 10^−scale without an exponent or needless zeros, so that a whole number is an integer.
func scaledText(digits string, scale int) string {
	magnitude := strings.TrimPrefix(digits, "-")
	sign := digits[:len(digits)-len(magnitude)]
	magnitude = strings.Repeat("0", max(0, scale+1-len(magnitude))) + magnitude
	point := len(magnitude) - scale
	fraction := strings.TrimRight(magnitude[point:], "0")
	if fraction == "" {
		return sign + magnitude[:point]
	}
	return sign + magnitude[:point] + "." + fraction
}

func (b *Batch) addTime(t time.Time, layout string) span {
	from := len(b.text)
	b.text = t.UTC().AppendFormat(b.text, layout)
	return b.spanFrom(from, value.Plain)
}
