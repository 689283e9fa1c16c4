package value

import (
	"bytes"
	"time"
)

// An Order is how to read a date that does not start with a full year.
type Order uint8

// The orders. Clock reads 18.00.00 as a time of day.
const (
	DayFirst Order = iota
	MonthFirst
	Clock
	YearFirst
	orders
)

// OrderNames are the orders as a user spells them.
var OrderNames = []string{"dmy", "mdy", "hms", "ymd"}

var orderMeanings = [orders]string{"day first", "month first", "a time of day", "year first"}

// A Time is a date, a time of day, or both.
type Time struct {
	year, month, day     int
	hour, minute, second int
	fraction             []byte // digits, as written
	offset               int    // minutes east of UTC

	HasDate, HasClock, HasZone bool
}

// A TimeForm is how times are stored. The zero form is that of SQLite's date(), time() and
// datetime(), in UTC, so that the order of the text is that of the times.
type TimeForm struct {
	Clock bool // a date alone is given a midnight, as others in its column have a time of day

	iso     bool // ISO 8601: with T, with the digits of a fraction as written, and with Z for a zone
	offsets bool // and with a zone as written
}

// Append appends a time in this form.
func (form TimeForm) Append(text []byte, t *Time) []byte {
	if form.offsets && form.iso {
		return t.append(text, 'T')
	}
	stored := t.inUTC()
	if form.iso {
		return stored.append(text, 'T')
	}
	stored.HasZone = false
	stored.HasClock = t.HasClock || form.Clock
	// One instant has one spelling: no fraction, or at least the three digits that SQLite writes.
	stored.fraction = bytes.TrimRight(t.fraction, "0")
	text = stored.append(text, ' ')
	if digits := len(stored.fraction); 0 < digits && digits < 3 {
		text = append(text, "000"[digits:]...)
	}
	return text
}

func (t *Time) append(text []byte, afterDate byte) []byte {
	two := func(before byte, n int) {
		if before != 0 {
			text = append(text, before)
		}
		text = append(text, byte('0'+n/10), byte('0'+n%10))
	}
	beforeHour := byte(0)
	if t.HasDate {
		two(0, t.year/100)
		two(0, t.year%100)
		two('-', t.month)
		two('-', t.day)
		beforeHour = afterDate
	}
	if !t.HasClock {
		return text
	}
	two(beforeHour, t.hour)
	two(':', t.minute)
	two(':', t.second)
	if len(t.fraction) > 0 {
		text = append(append(text, '.'), t.fraction...)
	}
	switch {
	case t.offset > 0:
		two('+', t.offset/60)
		two(':', t.offset%60)
	case t.offset < 0:
		two('-', -t.offset/60)
		two(':', -t.offset%60)
	case t.HasZone:
		text = append(text, 'Z')
	}
	return text
}

// UTC is the instant. A time without a zone is taken as UTC, and one without a
// date as on 1 January 1970.
func (t *Time) UTC() time.Time {
	year, month, day := t.year, t.month, t.day
	if !t.HasDate {
		year, month, day = 1970, 1, 1
	}
	nanoseconds := 0
	for i := range 9 {
		nanoseconds *= 10
		if i < len(t.fraction) {
			nanoseconds += int(t.fraction[i] - '0')
		}
	}
	return time.Date(year, time.Month(month), day, t.hour, t.minute-t.offset, t.second, nanoseconds, time.UTC)
}

// inUTC returns the same instant with no offset and no leap second, and with all the digits of its fraction.
func (t *Time) inUTC() Time {
	if t.offset == 0 && (t.hour < 24 && t.second < 60 || !t.HasDate) {
		return *t
	}
	instant, moved := t.UTC(), *t
	moved.year, moved.month, moved.day = instant.Year(), int(instant.Month()), instant.Day()
	moved.hour, moved.minute, moved.second = instant.Clock()
	moved.offset = 0
	return moved
}
