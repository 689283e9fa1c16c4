package value

import (
	"bytes"
	"fmt"
	"regexp"
)

// CompareTimes orders two texts as the times that they spell, in any way that a cell of this column
// might. One without a zone is in UTC. What is no time, such as the 2021-03 that starts some, is compared as text.
func (f *Format) CompareTimes(a, b []byte) (order int, err error) {
	first, isFirst, err := f.literal(a)
	if err != nil {
		return 0, err
	}
	second, isSecond, err := f.literal(b)
	switch {
	case err != nil:
		return 0, err
	case !isFirst || !isSecond:
		return bytes.Compare(withSpace(a), withSpace(b)), nil
	case first.HasDate != second.HasDate:
		return 0, fmt.Errorf("%q and %q cannot be compared, as only one has a date; time() gives the time of day", a, b)
	}
	return first.UTC().Compare(second.UTC()), nil
}

func withSpace(text []byte) []byte {
	if isISODate(text) {
		return bytes.Replace(text, []byte("T"), []byte(" "), 1)
	}
	return text
}

func (f *Format) literal(text []byte) (t Time, ok bool, err error) {
	if t, ok := parseDigits(text); ok {
		return t, true, nil
	}
	t, ordered, ok := parseTime(text, f.Order)
	if ok && (!ordered || f.orderKnown) {
		return t, true, nil
	}
	// The column's own times show no order, or the text does not fit it.
	ok = false
	for _, order := range []Order{DayFirst, MonthFirst, YearFirst} {
		other, _, fits := parseTime(text, order)
		if fits && ok && !other.UTC().Equal(t.UTC()) {
			return t, false, fmt.Errorf("the date %q is ambiguous; write it as 2021-03-28, or give --date-order", text)
		}
		if fits {
			t, ok = other, true
		}
	}
	if !ok && bareNumber.Match(text) {
		return t, false, fmt.Errorf("%s is not a time; datetime(%[1]s, 'unixepoch') reads seconds since 1970", text)
	}
	return t, ok, nil
}

// bareNumber matches a number that is too long for a year.
var bareNumber = regexp.MustCompile(`^\d{5,}(\.\d+)?$`)
