package functions

import (
	"example.com/nearish/core/distance"
	"example.com/nearish/core/object"
	"example.com/nearish/core/search"
	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/param"
	"example.com/nearish/sqlfuncs/internal/source"
	"example.com/nearish/sqlfuncs/internal/sqlvalue"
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
		if stored, err := c.sources.Stored(name); err != nil {
			return nil, err
		} else if stored != nil {
			return storedRange(c, stored, q.Value, criterion)
		}
		reader, err := c.sources.ScanIfCheaper(name)
		if err != nil {
			return nil, err
		}
		if reader != nil {
			return scanRange(c, reader, q.Value, criterion)
		}
		s, err := c.sources.Indexed(name)
		if err != nil {
			return nil, err
		}
		hits := search.Range(c.context(), s.Index, q.Value, criterion, c.readsProb())
		return streamed(hits, hitID(s), hitValue), nil
	}
}

// A rangeScan is dist_range without an index.
type rangeScan struct {
	reader    *source.Reader
	q         object.Object
	criterion distance.Criterion
	wantProb  bool
	pair      distance.Pair
	hit       [1]scannedHit
}

type scannedHit struct {
	id   sqlvalue.Datum
	prob float64
}

var scannedColumns = []column[scannedHit]{
	func(hit *scannedHit, out glue.Result) { hit.id.Write(out) },
	func(hit *scannedHit, out glue.Result) { out.Float(hit.prob) },
}

func scanRange(c *call, reader *source.Reader, q object.Object, criterion distance.Criterion) (rows, error) {
	scan := &rangeScan{reader: reader, q: q, criterion: criterion, wantProb: c.readsProb()}
	scan.pair.Context = c.context()
	if c.conn.Writing() {
		return scan.collect()
	}
	pull := func() ([]scannedHit, error, bool) {
		more, err := scan.next()
		return scan.hit[:], err, more
	}
	return &batchRows[scannedHit]{columns: scannedColumns, at: -1, pull: pull, stop: reader.Close}, nil
}

func (s *rangeScan) next() (bool, error) {
	for {
		o, err := s.reader.Next()
		if err != nil || o.IsZero() {
			return false, err
		}
		if err := s.pair.Set(s.q, o, s.criterion.Method()); err != nil {
			return false, sqlvalue.WithEarthHint(err, s.q, o)
		}
		prob, found := s.criterion.Test(&s.pair, s.wantProb)
		if err := s.pair.Context.Err(); err != nil {
			return false, err
		}
		if found {
			s.hit[0] = scannedHit{id: s.reader.ID(), prob: prob}
			return true, nil
		}
	}
}

// collect finishes the scan, so that it does not meet rows which the transaction writes while it is read.
func (s *rangeScan) collect() (rows, error) {
	defer s.reader.Close()
	var hits []scannedHit
	for {
		more, err := s.next()
		if !more {
			return listed(hits, scannedColumns...), err
		}
		hits = append(hits, s.hit[0])
	}
}
