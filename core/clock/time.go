package clock

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"time"
)

const billion = 1_000_000_000

// A Time is a number of ticks of any unit. Whole numbers and dates are held exactly, which
// a float64 could not do for nanoseconds. Real numbers are subtracted in floating point.
type Time struct {
	ticks      int64 // or the bits of a real number
	billionths int32
	isReal     bool
}

// Whole returns the time that is a whole number of ticks.
func Whole(ticks int64) Time { return Time{ticks: ticks} }

// Real returns the time that is a finite number of ticks.
func Real(ticks float64) Time { return Time{ticks: int64(math.Float64bits(ticks)), isReal: true} }

// Int returns the whole ticks, unless the time is Real.
func (t Time) Int() (ticks int64, ok bool) { return t.ticks, !t.isReal }

// Float returns the ticks, which may be rounded.
func (t Time) Float() float64 {
	if t.isReal {
		return math.Float64frombits(uint64(t.ticks))
	}
	return float64(t.ticks) + float64(t.billionths)/billion
}

// Compare returns -1 if t is before u, 1 if it is after, and otherwise 0.
func (t Time) Compare(u Time) int {
	switch {
	case t.isReal || u.isReal:
		return cmp.Compare(t.Float(), u.Float())
	case t.ticks != u.ticks:
		return cmp.Compare(t.ticks, u.ticks)
	}
	return cmp.Compare(t.billionths, u.billionths)
}

// A Span is a number of ticks that is not negative.
type Span struct {
	ticks      uint64
	billionths int32
	rounded    float64 // for Real times
}

// WholeSpan returns the span that is a whole number of ticks.
func WholeSpan(ticks uint64) Span { return Span{ticks: ticks, rounded: float64(ticks)} }

// RealSpan returns the span that a number stands for in decimal, so 0.3 is no less than three tenths.
// The number may be infinite, but not negative.
func RealSpan(ticks float64) Span {
	if ticks >= math.MaxUint64 {
		return Span{ticks: math.MaxUint64, rounded: ticks}
	}
	_, decimals, _ := strings.Cut(strconv.FormatFloat(ticks, 'f', -1, 64), ".")
	return Span{uint64(ticks), billionthsOf([]byte(decimals)), ticks}
}

// SpanOf returns a length of time in ticks that last a unit, which must divide a second.
func SpanOf(length, unit time.Duration) Span {
	billionths := length % unit * (billion / unit)
	return Span{uint64(length / unit), int32(billionths), float64(length) / float64(unit)}
}

// billionthsOf reads the digits after a decimal point, and drops any past the ninth.
func billionthsOf(digits []byte) (n int32) {
	for i := range 9 {
		n *= 10
		if i < len(digits) {
			n += int32(digits[i] - '0')
		}
	}
	return n
}

// Reaches reports whether to is at most the span after from. It is if it comes before.
func (s Span) Reaches(from, to Time) bool {
	if from.isReal || to.isReal {
		return to.Float()-from.Float() <= s.rounded
	}
	if to.Compare(from) <= 0 {
		return true
	}
	ticks := uint64(to.ticks) - uint64(from.ticks) // the difference of any two int64 fits
	billionths := to.billionths - from.billionths
	if billionths < 0 {
		ticks--
		billionths += billion
	}
	return ticks < s.ticks || ticks == s.ticks && billionths <= s.billionths
}
