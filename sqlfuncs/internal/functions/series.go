package functions

import (
	"math"

	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/param"
)

func generateSeries(c *call) tableBody {
	start := param.Integer.Required(c.params, "start")
	stop := param.Integer.Optional(c.params, "stop", math.MaxUint32) // as in SQLite's shell
	step := param.Integer.Optional(c.params, "step", 1)
	return func() (rows, error) {
		if step.Value == 0 {
			return nil, step.Reject("a step that is not 0")
		}
		s := &series{start: start.Value, step: step.Value, at: -1, last: -1}
		// Without signs, the widest span and step still fit.
		from, to, stride := start.Value, stop.Value, uint64(step.Value)
		if step.Value < 0 {
			from, to, stride = to, from, -stride
		}
		if from <= to {
			s.last = int64(min((uint64(to)-uint64(from))/stride, math.MaxInt64-1))
		}
		return s, nil
	}
}

// A series is rows that take no memory.
type series struct{ start, step, at, last int64 }

func (s *series) next() (bool, error) {
	s.at++
	return s.at <= s.last, nil
}

func (s *series) ready() int                    { return int(min(s.last-s.at, math.MaxInt32)) }
func (s *series) column(_ int, out glue.Result) { out.Int(s.start + s.at*s.step) }
func (s *series) number() int64                 { return s.at + 1 }
func (s *series) seek(row int)                  { s.at = int64(row) }
func (*series) kept() (count int, all bool)     { return 0, true }
func (*series) keep()                           {}
func (*series) close()                          {}
