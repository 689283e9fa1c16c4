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
	left := param.Table.Required(c.params, "left")
	right := param.Table.Required(c.params, "right")
	return onJoin(c, left, right, func(j *joining) rows {
		if j.timed {
			return j.rows(j.left.Timeline.Join(c.context(), j.right.Timeline, j.criterion, j.window, c.readsProb()))
		}
		return j.rows(search.Join(c.context(), j.left.Index, j.right.Index, j.criterion, c.readsProb()))
	})
}

func distPairs(c *call) tableBody {
	table := param.Table.Required(c.params, "source")
	return onJoin(c, table, table, func(j *joining) rows {
		if j.timed {
			return j.orderedRows(j.left.Timeline.Pairs(c.context(), j.criterion, j.window, c.readsProb()))
		}
		return j.orderedRows(search.Pairs(c.context(), j.left.Index, j.criterion, c.readsProb()))
	})
}

// A joining is the sources and the conditions of one call.
type joining struct {
	left, right *source.Source
	criterion   distance.Criterion
	timed       bool
	window      clock.Span // if timed
}

// onJoin adds the parameters r, p [, method [, by [, window]]], and makes the body of a join.
func onJoin(c *call, left, right *param.Arg[string], run func(*joining) rows) tableBody {
	readCriterion := criterionParams(c)
	group := groupingParams(c)
	return func() (_ rows, err error) {
		j := &joining{timed: group.window.Given}
		j.criterion, err = readCriterion()
		if err != nil {
			return nil, err
		}
		j.left, j.right, err = group.sources(c, left.Value, right.Value)
		if err != nil {
			return nil, err
		}
		if j.timed {
			j.window, err = spanIn(group.window, j.left, j.right)
			if err != nil {
				return nil, err
			}
		}
		return run(j), nil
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

// sources returns two tables, with the indexes that the grouping calls for.
func (g grouping) sources(c *call, leftTable, rightTable string) (left, right *source.Source, err error) {
	name := source.Name{Table: leftTable, By: g.by.Value, Grouped: g.by.Given, Timed: g.window.Given}
	switch {
	case name.Timed && !name.Grouped:
		err = errWindowAlone
	case name.Grouped && !name.Timed:
		name.Equality, err = c.sources.Equality(leftTable, rightTable, name.By)
	}
	if err != nil {
		return nil, nil, err
	}
	left, err = c.sources.Indexed(name)
	if err != nil {
		return nil, nil, err
	}
	name.Table = rightTable
	right, err = c.sources.Indexed(name)
	return left, right, err
}

// orderedRows is rows for one source, with a < b.
func (j *joining) orderedRows(matches search.Matches) rows {
	ordered := func(yield func([]search.Match, error) bool) {
		for batch, err := range matches {
			if !yield(orderByID(j.left, batch), err) {
				return
			}
		}
	}
	return j.rows(ordered)
}

// orderByID turns each match so that a < b, and drops those for which neither way holds.
func orderByID(s *source.Source, matches []search.Match) []search.Match {
	kept := matches[:0]
	for _, m := range matches {
		if s.HasNullID(m.A) || s.HasNullID(m.B) {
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

func (j *joining) rows(matches search.Matches) rows {
	return streamed(matches,
		func(m *search.Match, out glue.Result) { j.left.ID(m.A).Write(out) },
		func(m *search.Match, out glue.Result) { j.right.ID(m.B).Write(out) },
		func(m *search.Match, out glue.Result) { out.Float(m.Prob) },
	)
}
