// Package clock reads times and lengths of time, and compares them exactly.
package clock

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// A Period is one of: a length of time, some calendar months, or a plain width.
type Period struct {
	Length time.Duration
	Months int
	Width  float64
}

const day = 24 * time.Hour

var periodUnits = map[string]Period{
	"":      {Width: 1},
	"ms":    {Length: time.Millisecond},
	"s":     {Length: time.Second},
	"m":     {Length: time.Minute},
	"min":   {Length: time.Minute},
	"h":     {Length: time.Hour},
	"d":     {Length: day},
	"day":   {Length: day},
	"w":     {Length: 7 * day},
	"mo":    {Months: 1},
	"month": {Months: 1},
	"y":     {Months: 12},
}

// ParsePeriod reads a number that is not negative and any unit, as in 15m. Zero of any unit is the zero Period.
func ParsePeriod(text string) (p Period, ok bool) {
	const longestYears = 200 // a time.Duration holds 292
	amount := strings.TrimRight(text, "abcdefghijklmnopqrstuvwxyz")
	unit, known := periodUnits[text[len(amount):]]
	n, err := strconv.ParseFloat(amount, 64)
	if err != nil || !known || !(n >= 0) {
		return p, false
	}
	if n == 0 {
		return p, true
	}
	months := n * float64(unit.Months)
	if months != math.Trunc(months) || months > 12*longestYears {
		return p, false
	}
	length := n * float64(unit.Length)
	if unit.Length > 0 && (length < 1 || length > longestYears*365*float64(day)) {
		return p, false
	}
	// 1.001 × 10⁹ falls just short of a whole number.
	return Period{time.Duration(math.Round(length)), int(months), n * unit.Width}, true
}

// UnixUnit returns the unit, from seconds to nanoseconds, that puts a Unix time between
// 1973 and 5138. A smaller number has none: it could count seconds or a spreadsheet's days.
func UnixUnit(x float64) (unit time.Duration, ok bool) {
	const first = 1e8
	for unit := time.Second; unit > 0; unit /= 1000 {
		if first <= x && x < 1000*first {
			return unit, true
		}
		x /= 1000
	}
	return 0, false
}
