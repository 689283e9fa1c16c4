package loader

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"example.com/nearish/loader/internal/tabular"
	"example.com/nearish/loader/internal/value"
)

// A bucket names the period that a row's time falls in, by its start.
type bucket struct {
	column string
	period
}

// A period is one of: a length of time, some calendar months, or a plain width.
type period struct {
	length time.Duration
	months int
	width  float64
}

const day = 24 * time.Hour

var periodUnits = map[string]period{
	"":      {width: 1},
	"ms":    {length: time.Millisecond},
	"s":     {length: time.Second},
	"m":     {length: time.Minute},
	"min":   {length: time.Minute},
	"h":     {length: time.Hour},
	"d":     {length: day},
	"day":   {length: day},
	"w":     {length: 7 * day},
	"mo":    {months: 1},
	"month": {months: 1},
	"y":     {months: 12},
}

func parseBucket(text string) (bucket, error) {
	at := strings.LastIndexByte(text, '=')
	p, ok := parsePeriod(text[at+1:])
	if at <= 0 || !ok {
		return bucket{}, fmt.Errorf("--bucket is %q; want COLUMN=DURATION, such as time=15m; "+
			"the units are ms, s, m, h, d, w, mo and y", text)
	}
	return bucket{text[:at], p}, nil
}

func parsePeriod(text string) (p period, ok bool) {
	const longestYears = 200 // a time.Duration holds 292
	amount := strings.TrimRight(text, "abcdefghijklmnopqrstuvwxyz")
	unit, known := periodUnits[text[len(amount):]]
	n, err := strconv.ParseFloat(amount, 64)
	if err != nil || !known || !(n > 0) {
		return p, false
	}
	months := n * float64(unit.months)
	if months != math.Trunc(months) || months > 12*longestYears {
		return p, false
	}
	length := n * float64(unit.length)
	if unit.length > 0 && (length < 1 || length > longestYears*365*float64(day)) {
		return p, false
	}
	return period{time.Duration(length), int(months), n * unit.width}, true
}

// appendStart appends the start of the period that a cell falls in.
func (b *bucket) appendStart(text []byte, field *tabular.Field, cell value.Cell) ([]byte, value.Status) {
	if b.width == 0 {
		if t, status := field.Time(cell); status != value.Bad {
			return b.appendTime(text, t.UTC(), t.HasDate, t.HasZone), status
		}
	}
	x, status := field.Number(cell)
	switch {
	case status != value.OK:
		return text, status
	case b.width > 0:
		return appendMultiple(text, x, b.width)
	}
	// Unix time, in the unit that puts it between 1973 and 5138. A smaller number
	// could count seconds or a spreadsheet's days.
	for range 4 {
		if firstUnixTime <= x && x < 1000*firstUnixTime {
			seconds, fraction := math.Modf(x)
			t := time.Unix(int64(seconds), int64(math.Round(fraction*1e6))*1e3)
			return b.appendTime(text, t.UTC(), true, true), value.OK
		}
		x /= 1000
	}
	return text, value.Bad
}

const firstUnixTime = 1e8

func appendMultiple(text []byte, x, width float64) ([]byte, value.Status) {
	steps := x / width
	if !(math.Abs(steps) < 1e14) {
		return text, value.Bad
	}
	// 0.3/0.1 falls just short of 3, hence the nudge, and 3 × 0.1 just past 0.3, hence
	// the 15 digits. Adding 0 turns −0 into 0.
	start := math.Floor(steps+math.Abs(steps)*0x1p-50)*width + 0
	return strconv.AppendFloat(text, start, 'g', 15, 64), value.OK
}

// appendTime counts periods from a Monday midnight, in UTC if the time has a zone.
func (b *bucket) appendTime(text []byte, t time.Time, hasDate, hasZone bool) []byte {
	if b.months > 0 {
		month := (12*t.Year() + int(t.Month()) - 1) / b.months * b.months
		return time.Date(0, time.Month(month+1), 1, 0, 0, 0, 0, time.UTC).AppendFormat(text, time.DateOnly)
	}
	t = t.Truncate(b.length)
	switch {
	case !hasDate:
		return t.AppendFormat(text, "15:04:05.999999999")
	case b.length%day == 0:
		return t.AppendFormat(text, time.DateOnly)
	case hasZone:
		return t.AppendFormat(text, time.RFC3339Nano)
	}
	text = t.AppendFormat(text, time.RFC3339Nano)
	return text[:len(text)-len("Z")]
}
