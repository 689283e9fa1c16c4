package functions

import (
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
		return filtered(c, table.Value, &source.Near{Q: q.Value, Criterion: criterion, WantProb: c.readsProb()})
	}
}

// filtered returns the id and the probability of the rows of a source that meet a filter.
func filtered(c *call, table string, filter source.Filter) (rows, error) {
	name := source.Name{Table: table}
	searcher, err := c.sources.Searcher(name, filter)
	if err != nil {
		return nil, err
	}
	if searcher != nil {
		hits, err := searcher.Filter(filter)
		return listed(hits, scannedID, scannedValue), err
	}
	s, err := c.sources.Indexed(name)
	if err != nil {
		return nil, err
	}
	pull, stop := glue.Pull(filter.In(c.context(), s.Index), true)
	return pulled(pull, stop, hitID(s), hitValue), nil
}

func scannedID(hit *source.Hit, out glue.Result) { hit.ID.Write(out) }

func scannedValue(hit *source.Hit, out glue.Result) { out.Float(hit.Value) }
