package param

import (
	"errors"
	"time"

	"example.com/nearish/core/clock"
	"example.com/nearish/sqlfuncs/internal/glue"
)

// A Lapse is a length of time: a Duration if that is not 0, and otherwise some Ticks of a column's own unit.
type Lapse struct {
	Duration time.Duration
	Ticks    clock.Span
}

// String is for errors, which only a Duration can meet once it is read.
func (l Lapse) String() string { return l.Duration.String() }

var errWantLapse = errors.New("want a number that is not negative, or a duration such as '90s' or '10m'; " +
	"the units are ms, s, m, h, d and w")

// Interval is the type of a window or a gap. It refuses months and years, whose lengths vary.
var Interval Type[Lapse] = func(into *Arg[Lapse]) reader {
	return func(v glue.Value) error {
		switch {
		case v.Type() == glue.Integer && v.Int() >= 0:
			into.Value = Lapse{Ticks: clock.WholeSpan(uint64(v.Int()))}
		case v.Type() == glue.Real && v.Float() >= 0:
			into.Value = Lapse{Ticks: clock.RealSpan(v.Float())}
		case v.Type() == glue.Text:
			period, ok := clock.ParsePeriod(string(v.Bytes()))
			if !ok || period.Months > 0 {
				return errWantLapse
			}
			into.Value = Lapse{Duration: period.Length, Ticks: clock.RealSpan(period.Width)}
		default:
			return errWantLapse
		}
		return nil
	}
}
