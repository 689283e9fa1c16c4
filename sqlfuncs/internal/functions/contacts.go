package functions

import (
	"errors"

	"example.com/nearish/core/clock"
	"example.com/nearish/core/distance"
	"example.com/nearish/core/search"
	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/param"
	"example.com/nearish/sqlfuncs/internal/source"
)

func distContacts(c *call) tableBody {
	table := param.Table.Required(c.params, "source")
	r := param.Radius.Required(c.params, "r")
	p := param.Threshold.Required(c.params, "p")
	window := param.Interval.Required(c.params, "window")
	gap := param.Interval.Optional(c.params, "gap", param.Lapse{})
	return func() (rows, error) {
		criterion, err := distance.NewCriterion(r.Value, p.Value, distance.Auto)
		if err != nil {
			return nil, err
		}
		s, err := c.sources.Indexed(source.Name{Table: table.Value, By: "time", Grouped: true, Timed: true})
		if err != nil {
			return nil, err
		}
		windowSpan, err := spanIn(window, s, s)
		if err != nil {
			return nil, err
		}
		gapSpan := windowSpan
		if gap.Given {
			gapSpan, err = spanIn(gap, s, s)
			if err != nil {
				return nil, err
			}
		}
		return streamed(s.Timeline.Contacts(c.context(), criterion, windowSpan, gapSpan, c.readsProb()),
			func(m *search.Contact, out glue.Result) { s.ID(m.A).Write(out) },
			func(m *search.Contact, out glue.Result) { s.ID(m.B).Write(out) },
			func(m *search.Contact, out glue.Result) { s.WriteTime(m.Began, out) },
			func(m *search.Contact, out glue.Result) { s.WriteTime(m.Ended, out) },
			func(m *search.Contact, out glue.Result) { out.Int(m.Hits) },
			func(m *search.Contact, out glue.Result) { out.Float(m.Prob) },
		), nil
	}
}

var errNoUnit = errors.New("the times are neither dates nor Unix times in one unit, " +
	"so want a plain number in the column's own unit")

// spanIn returns a window or a gap in the unit of two sources' times.
func spanIn(lapse *param.Arg[param.Lapse], left, right *source.Source) (clock.Span, error) {
	unit, err := source.TimeUnit(left, right)
	switch {
	case err != nil:
		return clock.Span{}, err
	case lapse.Value.Duration == 0:
		return lapse.Value.Ticks, nil
	case unit == 0:
		return clock.Span{}, lapse.Refuse(errNoUnit)
	}
	return clock.SpanOf(lapse.Value.Duration, unit), nil
}
