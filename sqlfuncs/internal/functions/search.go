package functions

import (
	"math"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/search"
	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/param"
	"example.com/nearish/sqlfuncs/internal/source"
)

var searchFunctions = []*Function{
	{
		Name:    "dist_range",
		Summary: "The objects that are within r of q with probability at least p, in the source's order.",
		Columns: []string{"id", "prob"},
		Example: "SELECT * FROM dist_range('tags', '[2, 0]', 2, 0.5)",
		Result:  "a | 1\nb | 0.5",
		table:   distRange,
	},
	{
		Name: "dist_knn",
		Summary: "The k objects with the least dist_radius from q at probability p, which is 0.5 unless given. " +
			"Ranks count from 1, and ties go by id. Without k it finds each row as it is read, also under " +
			"`ORDER BY rank`, so a join, a filter and `LIMIT` give the nearest rows that pass.",
		Columns: []string{"id", "rank", "radius"},
		Example: "SELECT * FROM dist_knn('tags', '[4, 0]', 3, 0.9)",
		Result:  "b | 1 | 1\nc | 2 | 1\na | 3 | 4",
		table:   distKNN,
	},
}

// criterionParams adds the parameters r, p [, method], and returns what reads them.
func criterionParams(c *call) func() (distance.Criterion, error) {
	r := param.Radius.Required(c.params, "r")
	p := param.Threshold.Required(c.params, "p")
	method := optionalMethod(c)
	return func() (distance.Criterion, error) { return distance.NewCriterion(r.Value, p.Value, method.Value) }
}

// onSource makes the body of a table function that searches the index of one source.
func onSource(c *call, table *param.Arg[string], run func(*source.Source) (rows, error)) tableBody {
	return func() (rows, error) {
		s, err := c.sources.Indexed(source.Name{Table: table.Value})
		if err != nil {
			return nil, err
		}
		return run(s)
	}
}

func hitID(s *source.Source) column[search.Hit] {
	return func(hit *search.Hit, out glue.Result) { s.ID(hit.Row).Write(out) }
}

func hitValue(hit *search.Hit, out glue.Result) { out.Float(hit.Value) }

func distKNN(c *call) tableBody {
	table := param.Table.Required(c.params, "source")
	q := param.Object.Required(c.params, "q")
	k := param.Count.Optional(c.params, "k", math.MaxInt32)
	p := param.Threshold.Optional(c.params, "p", 0.5)
	indexed := onSource(c, table, func(s *source.Source) (rows, error) {
		next, err := search.Rank(c.context(), s.Index, q.Value, k.Value, p.Value, s.CompareIDs)
		return ranked(next, nil, hitID(s), hitValue), err
	})
	return func() (rows, error) {
		searcher, err := c.sources.Searcher(source.Name{Table: table.Value}, nil)
		if err != nil {
			return nil, err
		}
		if searcher == nil {
			return indexed()
		}
		ranking, err := searcher.Nearest(q.Value, k.Value, p.Value)
		return ranked(ranking.Next, ranking.Stop, scannedID, scannedValue), err
	}
}

// ranked returns the rows of dist_knn.
func ranked[T any](next func() ([]T, error), stop func(), id, radius column[T]) rows {
	var found *batchRows[T]
	rank := func(_ *T, out glue.Result) { out.Int(found.number()) }
	found = pulled(next, stop, id, rank, radius)
	return found
}
