package loader

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"example.com/nearish/core/clock"
	"example.com/nearish/loader/internal/tabular"
	"example.com/nearish/loader/internal/value"
)

// A bucket names the period that a row's time falls in, by its start.
type bucket struct {
	column string
	clock.Period
}

const day = 24 * time.Hour

func parseBucket(text string) (bucket, error) {
	at := strings.LastIndexByte(text, '=')
	p, ok := clock.ParsePeriod(text[at+1:])
	if at <= 0 || !ok || p == (clock.Period{}) {
		return bucket{}, fmt.Errorf("--bucket is %q; want COLUMN=DURATION, such as time=15m; "+
			"the units are ms, s, m, h, d, w, mo and y", text)
	}
	return bucket{text[:at], p}, nil
}

// showsZone reports whether a period has one name for times with a zone, and another for those without.
func (b *bucket) showsZone() bool { return b.Length%day != 0 }

// appendStart appends the start of the period that a cell falls in. It adds its zone to zones.
func (b *bucket) appendStart(
	text []byte, field *tabular.Field, cell value.Cell, zones *value.Profile,
) ([]byte, value.Status) {
	if b.Width == 0 {
		if t, status := field.Time(cell); status != value.Bad {
			if !field.StatedAsTimes() || b.showsZone() {
				zones.AddZone(&t)
			}
			return b.appendTime(text, t.UTC(), t.HasDate, t.HasZone), status
		}
	}
	x, status := field.Number(cell)
	switch {
	case status != value.OK:
		return text, status
	case b.Width > 0:
		return appendMultiple(text, x, b.Width)
	}
	unit, ok := clock.UnixUnit(x)
	if !ok || field.MayBeDate(cell) {
		return text, value.Bad
	}
	for ; unit < time.Second; unit *= 1000 {
		x /= 1000
	}
	seconds, fraction := math.Modf(x)
	t := time.Unix(int64(seconds), int64(math.Round(fraction*1e6))*1e3)
	return b.appendTime(text, t.UTC(), true, true), value.OK
}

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
	if b.Months > 0 {
		month := (12*t.Year() + int(t.Month()) - 1) / b.Months * b.Months
		return time.Date(0, time.Month(month+1), 1, 0, 0, 0, 0, time.UTC).AppendFormat(text, time.DateOnly)
	}
	t = t.Truncate(b.Length)
	switch {
	case !hasDate:
		return t.AppendFormat(text, "15:04:05.999999999")
	case b.Length%day == 0:
		return t.AppendFormat(text, time.DateOnly)
	case hasZone:
		return t.AppendFormat(text, time.RFC3339Nano)
	}
	text = t.AppendFormat(text, time.RFC3339Nano)
	return text[:len(text)-len("Z")]
}
