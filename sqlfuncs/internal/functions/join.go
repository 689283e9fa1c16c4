package functions

import (
	"example.com/nearish/core/search"
	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/param"
	"example.com/nearish/sqlfuncs/internal/source"
)

var joinFunctions = []*Function{
	{
		Name: "dist_join",
		Summary: "The pairs, one object from each source, that are within r with probability at least p. " +
			"`by` names a column, such as a day, that both must share.",
		Columns: []string{"a", "b", "prob"},
		Example: "SELECT b, prob FROM dist_join('tags', 'tags', 3, 0.7) WHERE a = 'a' ORDER BY b",
		Result:  "a | 1\nb | 0.75",
		table:   distJoin,
	},
	{
		Name:    "dist_pairs",
		Summary: "As dist_join within one source: each pair once, with a < b.",
		Columns: []string{"a", "b", "prob"},
		Example: "SELECT * FROM dist_pairs('tags', 3, 0.7) ORDER BY a",
		Result:  "a | b | 0.75\nb | c | 1",
		table:   distPairs,
	},
}

func distJoin(c *call) tableBody {
	leftTable := param.Table.Required(c.params, "left")
	rightTable := param.Table.Required(c.params, "right")
	readCriterion := criterionParams(c)
	by := param.Column.Optional(c.params, "by", "")
	return func() (rows, error) {
		criterion, err := readCriterion()
		if err != nil {
			return nil, err
		}
		left, err := c.sources.Indexed(groupedName(leftTable, by))
		if err != nil {
			return nil, err
		}
		right, err := c.sources.Indexed(groupedName(rightTable, by))
		if err != nil {
			return nil, err
		}
		matches := search.Join(c.context(), left.Index, right.Index, criterion, c.readsProb())
		return matchRows(matches, left, right), nil
	}
}

func distPairs(c *call) tableBody {
	table := param.Table.Required(c.params, "source")
	readCriterion := criterionParams(c)
	by := param.Column.Optional(c.params, "by", "")
	return func() (rows, error) {
		criterion, err := readCriterion()
		if err != nil {
			return nil, err
		}
		s, err := c.sources.Indexed(groupedName(table, by))
		if err != nil {
			return nil, err
		}
		matches := search.Pairs(c.context(), s.Index, criterion, c.readsProb())
		ordered := func(yield func([]search.Match, error) bool) {
			for batch, err := range matches {
				if !yield(orderByID(s, batch), err) {
					return
				}
			}
		}
		return matchRows(ordered, s, s), nil
	}
}

func groupedName(table, by *param.Arg[string]) source.Name {
	return source.Name{Table: table.Value, By: by.Value, Grouped: by.Given}
}

// orderByID turns each match so that a < b, and drops those for which neither way holds.
func orderByID(s *source.Source, matches []search.Match) []search.Match {
	kept := matches[:0]
	for _, m := range matches {
		a, b := s.ID(m.A), s.ID(m.B)
		order := a.Compare(b)
		if order == 0 || a.IsNull() || b.IsNull() {
			continue
		}
		if order > 0 {
			m.A, m.B = m.B, m.A
		}
		kept = append(kept, m)
	}
	return kept
}

func matchRows(matches search.Matches, left, right *source.Source) rows {
	return streamed(matches,
		func(m *search.Match, out glue.Result) { left.ID(m.A).Write(out) },
		func(m *search.Match, out glue.Result) { right.ID(m.B).Write(out) },
		func(m *search.Match, out glue.Result) { out.Float(m.Prob) },
	)
}
