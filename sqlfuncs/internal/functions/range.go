package functions

import (
	"example.com/nearish/core/search"
	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/param"
	"example.com/nearish/sqlfuncs/internal/source"
)

func distRange(c *call) tableBody {
	table := param.Table.Required(c.params, "source")
	q := param.Object.Required(c.params, "q")
	readCriterion := criterionParams(c)
	return func() (rows, error) {
		criterion, err := readCriterion()
		if err != nil {
			return nil, err
		}
		name := source.Name{Table: table.Value}
		searcher, err := c.sources.Searcher(name)
		if err != nil {
			return nil, err
		}
		if searcher != nil {
			hits, err := searcher.Range(q.Value, criterion, c.readsProb())
			return listed(hits, scannedID, scannedValue), err
		}
		s, err := c.sources.Indexed(name)
		if err != nil {
			return nil, err
		}
		hits := search.Range(c.context(), s.Index, q.Value, criterion, c.readsProb())
		return streamed(hits, hitID(s), hitValue), nil
	}
}

func scannedID(hit *source.Hit, out glue.Result) { hit.ID.Write(out) }

func scannedValue(hit *source.Hit, out glue.Result) { out.Float(hit.Value) }
