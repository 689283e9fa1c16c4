package sqlfuncs

import (
	"example.com/nearish/core/distance"
	"example.com/nearish/core/search"
	"example.com/nearish/sqlfuncs/internal/glue"
)

func sourceParam(name string) param { return nameParam(name, "the name of a table or view") }

var searchFunctions = []*Function{
	{
		Name:    "dist_join",
		Summary: "The pairs, one object from each source, that are within r with probability at least p.",
		Columns: []string{"a", "b", "prob"},
		Example: Example{"SELECT b, prob FROM dist_join('tags', 'tags', 3, 0.7) WHERE a = 'a' ORDER BY b", "a | 1\nb | 0.75"},
		params:  []param{sourceParam("left"), sourceParam("right"), radiusParam, thresholdParam, methodParam},
		table:   join,
	},
	{
		Name:    "dist_pairs",
		Summary: "As dist_join within one source: each pair once, with a < b.",
		Columns: []string{"a", "b", "prob"},
		Example: Example{"SELECT * FROM dist_pairs('tags', 3, 0.7) ORDER BY a", "a | b | 0.75\nb | c | 1"},
		params:  []param{sourceParam("source"), radiusParam, thresholdParam, methodParam},
		table:   pairs,
	},
}

// criterion reads the arguments r, p [, method] that start at a position.
func (c *call) criterion(at int) (distance.Criterion, error) {
	return distance.NewCriterion(c.args[at].number, c.args[at+1].number, c.optional(at+2).method)
}

func join(c *call) (resultRows, error) {
	criterion, err := c.criterion(2)
	if err != nil {
		return nil, err
	}
	left, err := c.conn.loadSource(c.args[0].text)
	if err != nil {
		return nil, err
	}
	right, err := c.conn.loadSource(c.args[1].text)
	if err != nil {
		return nil, err
	}
	return streamed(search.Join(c.context(), left.index, right.index, criterion, c.reads("prob")), matchColumns(left, right)), nil
}

func pairs(c *call) (resultRows, error) {
	criterion, err := c.criterion(1)
	if err != nil {
		return nil, err
	}
	s, err := c.conn.loadSource(c.args[0].text)
	if err != nil {
		return nil, err
	}
	matches := search.Pairs(c.context(), s.index, criterion, c.reads("prob"))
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
