package sqlfuncs

import (
	"example.com/nearish/core/distance"
	"example.com/nearish/core/search"
	"example.com/nearish/sqlfuncs/internal/glue"
)

// rangeRows scans a source the first time, which costs less than indexing it. The
// index is built when a second call shows that it will pay.
func rangeRows(c *call) (resultRows, error) {
	name := sourceName{table: c.args[0].text}
	criterion, err := c.criterion(2)
	if err != nil {
		return nil, err
	}
	if c.calls++; c.calls == 1 {
		entry, err := c.conn.cache.find(name)
		if err != nil {
			return nil, err
		}
		if entry == nil || entry.tooBig {
			return scanRange(c, name, criterion, entry == nil)
		}
	}
	s, err := c.source(name)
	if err != nil {
		return nil, err
	}
	return streamed(search.Range(c.context(), s.index, c.args[1].object, criterion, c.readsProb()), s.hitColumns), nil
}

func (s *source) hitColumns(hit *search.Hit, column int, out glue.Result) {
	if column == 0 {
		s.ids[hit.Row].result(out)
	} else {
		out.Float(hit.Value)
	}
}

// A rangeScan is dist_range without an index.
type rangeScan struct {
	call      *call
	criterion distance.Criterion
	wantProb  bool
	reader    *sourceReader
	row       argument
	prob      float64
}

func scanRange(c *call, name sourceName, criterion distance.Criterion, first bool) (resultRows, error) {
	reader, err := c.conn.readSource(name)
	if err != nil {
		return nil, err
	}
	c.pair.Context = c.context()
	scan := &rangeScan{call: c, criterion: criterion, wantProb: c.readsProb(), reader: reader}
	if first {
		if err := c.conn.cache.add(name, reader.query, nil); err != nil {
			scan.close()
			return nil, err
		}
	}
	if c.conn.direct.Writing() {
		return scan.collect()
	}
	return scan, nil
}

func (s *rangeScan) next() (found bool, err error) {
	pair, q, decode := &s.call.pair, s.call.args[1].object, s.row.decodeReusing
	for !found {
		o, err := s.reader.next(decode)
		if err != nil || o.IsZero() {
			return false, err
		}
		if err := pair.Set(q, o, s.criterion.Method()); err != nil {
			return false, err
		}
		s.prob, found = s.criterion.Test(pair, s.wantProb)
		if err := pair.Context.Err(); err != nil {
			return false, err
		}
	}
	return true, nil
}

func (s *rangeScan) column(i int, out glue.Result) {
	if i == 0 {
		new(datumOf(s.reader.Column(0))).result(out)
	} else {
		out.Float(s.prob)
	}
}

func (s *rangeScan) close() { s.reader.Close() }

// collect finishes the scan, so that a statement which writes does not meet its own new rows.
func (s *rangeScan) collect() (resultRows, error) {
	defer s.close()
	var found source
	var hits []search.Hit
	for {
		if more, err := s.next(); !more {
			return listed(hits, found.hitColumns), err
		}
		hits = append(hits, search.Hit{Row: int32(len(hits)), Value: s.prob})
		found.ids = append(found.ids, datumOf(s.reader.Column(0)))
	}
}
