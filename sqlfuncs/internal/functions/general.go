package functions

import (
	"math"

	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/param"
)

var generalFunctions = []*Function{
	{
		Name:      "median",
		Summary:   "The middle value, or the mean of the middle two.",
		Example:   "SELECT median(column1) FROM (VALUES (1), (2), (NULL), (4), (100))",
		Result:    "3",
		aggregate: ranks(false),
	},
	{
		Name:      "percentile",
		Summary:   "The value at a percentage from 0 to 100 through the sorted values, interpolated linearly.",
		Example:   "SELECT percentile(column1, 75) FROM (VALUES (10), (20), (30))",
		Result:    "25",
		aggregate: ranks(true),
	},
	{
		Name:      "stddev",
		Summary:   "The standard deviation of a sample, with n − 1. It is NULL for fewer than two values.",
		Example:   "SELECT stddev(column1) FROM (VALUES (1), (3), (5))",
		Result:    "2",
		aggregate: stddev,
	},
	{
		Name:    "generate_series",
		Summary: "The whole numbers from `start` to `stop`, by a step of 1 unless one is given. It may be negative.",
		Columns: []string{"value"},
		Example: "SELECT value FROM generate_series(10, 1, -4)",
		Result:  "10\n6\n2",
		table:   generateSeries,
	},
}

func stddev(c *call) aggregateBody {
	readRow := rowsOf(c, param.Finite.Required(c.params, "x"))
	keep := func(into, row *float64) int {
		*into = *row
		return 0
	}
	newScatter := func() tally[float64] { return new(scatter) }
	return (&tallying[float64]{call: c, readRow: readRow, keep: keep, newTally: newScatter, few: 16}).start
}

// A scatter is updated by Welford's method. Measuring from the first value keeps the digits of large ones.
type scatter struct{ count, first, mean, squares float64 }

func (s *scatter) add(x *float64) error {
	if s.count == 0 {
		s.first = *x
	}
	s.count++
	step := *x - s.first - s.mean
	s.mean += step / s.count
	s.squares += step * (*x - s.first - s.mean)
	return nil
}

func (s *scatter) clone() tally[float64] { return new(*s) }

func (s *scatter) finish(out glue.Result) error {
	if s.count > 1 {
		out.Float(math.Sqrt(s.squares / (s.count - 1)))
	}
	return nil
}
