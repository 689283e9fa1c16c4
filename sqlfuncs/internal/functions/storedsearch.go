package functions

import (
	"example.com/nearish/core/distance"
	"example.com/nearish/core/object"
	"example.com/nearish/core/search"
	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/source"
	"example.com/nearish/sqlfuncs/internal/sqlvalue"
)

func storedRange(c *call, s *source.Stored, q object.Object, criterion distance.Criterion) (rows, error) {
	candidates, err := s.Candidates(q, &criterion)
	if err != nil {
		return nil, err
	}
	var hits []scannedHit
	pair := distance.Pair{Context: c.context()}
	err = s.TEMP(candidates, func(id glue.Value, o object.Object) error {
		if err := pair.Set(q, o, criterion.Method()); err != nil {
			return err
		}
		if prob, ok := criterion.Test(&pair, c.readsProb()); ok {
			hits = append(hits, scannedHit{sqlvalue.Copy(id), prob})
		}
		return nil
	})
	return listed(hits, scannedColumns...), err
}

func storedKNN(c *call, s *source.Stored, q object.Object, k int, prob float64) (rows, error) {
	walk, err := s.Walk(q, prob)
	if err != nil {
		return nil, err
	}
	hits := func(yield func([]search.Hit, error) bool) {
		for batch, err := range search.Nearest(c.context(), walk, k, prob, walk.Compare) {
			k -= len(batch)
			if !yield(batch, err) || err != nil || k == 0 {
				return
			}
			if err := walk.Resume(); err != nil {
				yield(nil, err)
				return
			}
		}
	}
	var ranked *batchRows[search.Hit]
	rank := func(_ *search.Hit, out glue.Result) { out.Int(ranked.number()) }
	ranked = streamed(hits, func(hit *search.Hit, out glue.Result) { walk.ID(hit.Row).Write(out) }, rank, hitValue)
	return ranked, nil
}
