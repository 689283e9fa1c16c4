package sqlfuncs

import (
	"example.com/nearish/core/distance"
	"example.com/nearish/core/search"
	"example.com/nearish/sqlfuncs/internal/glue"
)

func sourceParam(name string) param { return nameParam(name, "the name of a table or view") }

var byParam = optional(nameParam("by", "the name of a column"))

var searchFunctions = []*Function{
	{
		Name:    "dist_range",
		Summary: "The objects that are within r of q with probability at least p, in the source's order.",
		Columns: []string{"id", "prob"},
		Example: Example{"SELECT * FROM dist_range('tags', '[2, 0]', 2, 0.5)", "a | 1\nb | 0.5"},
		params:  []param{sourceParam("source"), objectParam("q"), radiusParam, thresholdParam, methodParam},
		table:   rangeRows,
	},
	{
		Name: "dist_join",
		Summary: "The pairs, one object from each source, that are within r with probability at least p. " +
			"`by` names a column, such as a day, that both must share.",
		Columns: []string{"a", "b", "prob"},
		Example: Example{"SELECT b, prob FROM dist_join('tags', 'tags', 3, 0.7) WHERE a = 'a' ORDER BY b", "a | 1\nb | 0.75"},
		params:  []param{sourceParam("left"), sourceParam("right"), radiusParam, thresholdParam, methodParam, byParam},
		table:   join,
	},
	{
		Name:    "dist_pairs",
		Summary: "As dist_join within one source: each pair once, with a < b.",
		Columns: []string{"a", "b", "prob"},
		Example: Example{"SELECT * FROM dist_pairs('tags', 3, 0.7) ORDER BY a", "a | b | 0.75\nb | c | 1"},
		params:  []param{sourceParam("source"), radiusParam, thresholdParam, methodParam, byParam},
		table:   pairs,
	},
	{
		Name: "dist_knn",
		Summary: "The k objects with the least dist_radius from q at probability p, which is 0.5 unless given. " +
			"Ranks count from 1, and ties go by id.",
		Columns: []string{"id", "rank", "radius"},
		Example: Example{"SELECT * FROM dist_knn('tags', '[4, 0]', 3, 0.9)", "b | 1 | 1\nc | 2 | 1\na | 3 | 4"},
		params:  []param{sourceParam("source"), objectParam("q"), countParam("k"), optional(thresholdParam)},
		table:   onSource(nearestByRadius),
	},
}

// criterion reads the arguments r, p [, method] that start at a position.
func (c *call) criterion(at int) (distance.Criterion, error) {
	return distance.NewCriterion(c.args[at].number, c.args[at+1].number, c.optional(at+2).method)
}

// groupedSource returns the source that one argument names, grouped by the column that another may.
func (c *call) groupedSource(at, byAt int) (*source, error) {
	return c.source(sourceName{c.args[at].text, c.optional(byAt).text, byAt < len(c.args)})
}

// onSource makes a table function whose first argument is its source.
func onSource(run func(*call, *source) (resultRows, error)) func(*call) (resultRows, error) {
	return func(c *call) (resultRows, error) {
		s, err := c.source(sourceName{table: c.args[0].text})
		if err != nil {
			return nil, err
		}
		return run(c, s)
	}
}

func nearestByRadius(c *call, s *source) (resultRows, error) {
	byID := func(a, b int32) int { return s.ids[a].compare(&s.ids[b]) }
	rows := streamed(search.KNN(c.context(), s.index, c.args[1].object, c.args[2].count(), c.numberOr(3, 0.5), byID), s.hitColumns)
	return &ranked{resultRows: rows}, nil
}

// ranked puts the number of each row in its second column.
type ranked struct {
	resultRows
	rank int64
}

func (r *ranked) next() (bool, error) {
	r.rank++
	return r.resultRows.next()
}

func (r *ranked) column(i int, out glue.Result) {
	if i == 1 {
		out.Int(r.rank)
	} else {
		r.resultRows.column(i, out)
	}
}

func join(c *call) (resultRows, error) {
	criterion, err := c.criterion(2)
	if err != nil {
		return nil, err
	}
	left, err := c.groupedSource(0, 5)
	if err != nil {
		return nil, err
	}
	right, err := c.groupedSource(1, 5)
	if err != nil {
		return nil, err
	}
	return streamed(search.Join(c.context(), left.index, right.index, criterion, c.readsProb()), matchColumns(left, right)), nil
}

func pairs(c *call) (resultRows, error) {
	criterion, err := c.criterion(1)
	if err != nil {
		return nil, err
	}
	s, err := c.groupedSource(0, 4)
	if err != nil {
		return nil, err
	}
	matches := search.Pairs(c.context(), s.index, criterion, c.readsProb())
	return streamed(func(yield func([]search.Match, error) bool) {
		for batch, err := range matches {
			if !yield(s.orderByID(batch), err) {
				return
			}
		}
	}, matchColumns(s, s)), nil
}

// orderByID turns each match so that a < b, and drops those for which neither way holds.
func (s *source) orderByID(matches []search.Match) []search.Match {
	kept := matches[:0]
	for _, m := range matches {
		a, b := &s.ids[m.A], &s.ids[m.B]
		if order := a.compare(b); order != 0 && a.class != glue.Null && b.class != glue.Null {
			if order > 0 {
				m.A, m.B = m.B, m.A
			}
			kept = append(kept, m)
		}
	}
	return kept
}

func matchColumns(left, right *source) func(*search.Match, int, glue.Result) {
	return func(m *search.Match, column int, out glue.Result) {
		switch column {
		case 0:
			left.ids[m.A].result(out)
		case 1:
			right.ids[m.B].result(out)
		default:
			out.Float(m.Prob)
		}
	}
}
