package functions

import (
	"math"
	"slices"
	"sort"

	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/param"
)

// ranks makes median or, with a percentage, percentile.
func ranks(takesPercentage bool) func(*call) aggregateBody {
	return func(c *call) aggregateBody {
		x := param.Finite.Required(c.params, "x")
		percentage := &param.Arg[float64]{Value: 50}
		if takesPercentage {
			percentage = param.Percentage.Required(c.params, "percentage")
		}
		return func() glue.Aggregate { return &ranking{call: c, x: x, asked: percentage, percentage: math.NaN()} }
	}
}

// A ranking is the values of a group or a window.
type ranking struct {
	*call
	x, asked   *param.Arg[float64]
	percentage float64 // NaN until the first row
	values     sortedValues
}

func (r *ranking) Step(args glue.Args) error {
	if null, err := r.read(r.params, args); null || err != nil {
		return err
	}
	if math.IsNaN(r.percentage) {
		r.percentage = r.asked.Value
	}
	if r.asked.Value != r.percentage {
		return r.explain(r.asked.Reject("the same in every row of a group"))
	}
	r.values.add(r.x.Value)
	return nil
}

func (r *ranking) Drop(args glue.Args) error {
	if null, err := r.read(r.params, args); null || err != nil {
		return err
	}
	r.values.remove(r.x.Value)
	return nil
}

func (r *ranking) Value(out glue.Result) error {
	if r.values.count == 0 {
		return nil
	}
	place, fraction := math.Modf(r.percentage * float64(r.values.count-1) / 100)
	value := r.values.at(int(place))
	if fraction > 0 {
		if next := r.values.at(int(place) + 1); next != value {
			value = (1-fraction)*value + fraction*next
		}
	}
	out.Float(value)
	return nil
}

func (r *ranking) Finish(out glue.Result) error { return r.Value(out) }

// sortedValues keeps numbers in short sorted runs, so that a window of any length can add and remove them soon.
type sortedValues struct {
	runs     [][]float64 // in order, and none empty
	unsorted []float64
	count    int
}

const longestRun = 2048

func (s *sortedValues) add(x float64) {
	s.unsorted = append(s.unsorted, x)
	s.count++
}

func (s *sortedValues) sort() {
	if len(s.runs) == 0 {
		slices.Sort(s.unsorted)
		s.runs, s.unsorted = slices.Collect(slices.Chunk(s.unsorted, longestRun)), nil
	}
	for _, x := range s.unsorted {
		i, at := s.find(x)
		run := slices.Insert(s.runs[i], at, x)
		s.runs[i] = run
		if half := len(run) / 2; len(run) > longestRun {
			s.runs = slices.Replace(s.runs, i, i+1, run[:half:half], run[half:])
		}
	}
	s.unsorted = s.unsorted[:0]
}

// find returns the run in which a number is or belongs, and its place there.
func (s *sortedValues) find(x float64) (run, at int) {
	run = sort.Search(len(s.runs)-1, func(i int) bool { return s.runs[i][len(s.runs[i])-1] >= x })
	at, _ = slices.BinarySearch(s.runs[run], x)
	return run, at
}

// remove takes out a number that was added.
func (s *sortedValues) remove(x float64) {
	s.sort()
	i, at := s.find(x)
	s.runs[i] = slices.Delete(s.runs[i], at, at+1)
	if len(s.runs[i]) == 0 {
		s.runs = slices.Delete(s.runs, i, i+1)
	}
	s.count--
}

// at returns the value that has so many below it.
func (s *sortedValues) at(rank int) float64 {
	s.sort()
	i := 0
	for ; rank >= len(s.runs[i]); i++ {
		rank -= len(s.runs[i])
	}
	return s.runs[i][rank]
}
