package sqlvalue

import (
	"errors"
	"math"
	"strconv"

	"example.com/nearish/core/clock"
	"example.com/nearish/sqlfuncs/internal/glue"
)

var errWantTime = errors.New("want a finite number, or a date such as '2024-05-01 12:30:00.25+02:00'")

// Instant reads a time that is not NULL, and reports whether it is a date rather than a number.
// Text that spells a number is that number, as it is in SQL's arithmetic.
func Instant(v glue.Value) (t clock.Time, isDate bool, err error) {
	switch v.Type() {
	case glue.Integer:
		return clock.Whole(v.Int()), false, nil
	case glue.Real:
		t, err = realInstant(v.Float())
		return t, false, err
	case glue.Text:
		if date, ok := clock.ParseDate(v.Bytes()); ok {
			return date, true, nil
		}
		t, err = spelledInstant(string(v.Bytes()))
		return t, false, err
	}
	return t, false, errWantTime
}

func spelledInstant(text string) (clock.Time, error) {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return clock.Whole(n), nil
	}
	x, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return clock.Time{}, errWantTime
	}
	return realInstant(x)
}

func realInstant(x float64) (clock.Time, error) {
	if math.IsInf(x, 0) || math.IsNaN(x) {
		return clock.Time{}, errWantTime
	}
	return clock.Real(x), nil
}
