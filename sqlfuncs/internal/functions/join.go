package functions

import (
	"errors"

	"example.com/nearish/core/search"
	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/param"
	"example.com/nearish/sqlfuncs/internal/source"
)

var joinFunctions = []*Function{
	{
		Name: "dist_join",
		Summary: "The pairs, one object from each source, that are within r with probability at least p. " +
			"`by` names a column, such as a day, that both must share. " +
			"With `window` it holds times, which may differ by at most that much.",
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
	{
		Name: "dist_contacts",
		Summary: "When each two tracks a < b were together. The source has `id` (the track), `time` and `obj`. " +
			"A hit is two fixes at most `window` apart that are within r with probability at least p. " +
			"A contact lasts while the next hit begins at most `gap` (by default `window`) after the latest end. " +
			"`prob` is the highest of its hits.",
		Columns: []string{"a", "b", "began", "ended", "hits", "prob"},
		Example: "SELECT * FROM dist_contacts('fixes', 2, 0.5, '1m') ORDER BY began",
		Result:  "a | b | 09:00:00 | 09:01:00 | 2 | 1\na | b | 09:30:00 | 09:30:10 | 1 | 1",
		table:   distContacts,
	},
}

func distJoin(c *call) tableBody {
	leftTable := param.Table.Required(c.params, "left")
	rightTable := param.Table.Required(c.params, "right")
	readCriterion := criterionParams(c)
	group := groupingParams(c)
	return func() (rows, error) {
		criterion, err := readCriterion()
		if err != nil {
			return nil, err
		}
		left, err := group.source(c, leftTable)
		if err != nil {
			return nil, err
		}
		right, err := group.source(c, rightTable)
		if err != nil {
			return nil, err
		}
		if !group.window.Given {
			matches := search.Join(c.context(), left.Index, right.Index, criterion, c.readsProb())
			return matchRows(matches, left, right), nil
		}
		window, err := spanIn(group.window, left, right)
		if err != nil {
			return nil, err
		}
		matches := left.Timeline.Join(c.context(), right.Timeline, criterion, window, c.readsProb())
		return matchRows(matches, left, right), nil
	}
}

func distPairs(c *call) tableBody {
	table := param.Table.Required(c.params, "source")
	readCriterion := criterionParams(c)
	group := groupingParams(c)
	return func() (rows, error) {
		criterion, err := readCriterion()
		if err != nil {
			return nil, err
		}
		s, err := group.source(c, table)
		if err != nil {
			return nil, err
		}
		if !group.window.Given {
			return pairRows(search.Pairs(c.context(), s.Index, criterion, c.readsProb()), s), nil
		}
		window, err := spanIn(group.window, s, s)
		if err != nil {
			return nil, err
		}
		return pairRows(s.Timeline.Pairs(c.context(), criterion, window, c.readsProb()), s), nil
	}
}

// A grouping is the parameters [, by [, window]].
type grouping struct {
	by     *param.Arg[string]
	window *param.Arg[param.Lapse]
}

func groupingParams(c *call) grouping {
	by := param.Column.Optional(c.params, "by", "")
	return grouping{by, param.Interval.Optional(c.params, "window", param.Lapse{})}
}

var errWindowAlone = errors.New("window is given without by; want by to name the column of times")

// source returns a table with the index that the grouping calls for.
func (g grouping) source(c *call, table *param.Arg[string]) (*source.Source, error) {
	if g.window.Given && !g.by.Given {
		return nil, errWindowAlone
	}
	name := source.Name{Table: table.Value, By: g.by.Value, Grouped: g.by.Given, Timed: g.window.Given}
	return c.sources.Indexed(name)
}

func pairRows(matches search.Matches, s *source.Source) rows {
	ordered := func(yield func([]search.Match, error) bool) {
		for batch, err := range matches {
			if !yield(orderByID(s, batch), err) {
				return
			}
		}
	}
	return matchRows(ordered, s, s)
}

// orderByID turns each match so that a < b, and drops those for which neither way holds.
func orderByID(s *source.Source, matches []search.Match) []search.Match {
	kept := matches[:0]
	for _, m := range matches {
		if s.ID(m.A).IsNull() || s.ID(m.B).IsNull() {
			continue
		}
		order := s.CompareIDs(m.A, m.B)
		if order == 0 {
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
