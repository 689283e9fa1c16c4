package source

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/object"
	"example.com/nearish/core/search"
	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/sqlvalue"
)

// A Ranking gives the nearest rows, a few at a time. It is no iterator, because it reads the connection, which
// must be on the caller's own thread.
type Ranking struct {
	Next func() ([]Hit, error) // which gives none at the end
	Stop func()
}

// Nearest ranks the k rows with the least radius from q at prob, as search.KNN does.
func (s *Scan) Nearest(q object.Object, k int, prob float64) (Ranking, error) {
	p := s.statement.provider
	list, err := newShortlist(s, q, k, prob)
	if err != nil {
		return Ranking{}, err
	}
	rank := search.Nearest(p.conn.Context, list, k, prob, list.compareIDs)
	next := func() ([]Hit, error) {
		found, err := rank()
		return list.takeHits(found), err
	}
	if !glue.Privileged && list.cutShort { // nothing will call FinishScans
		next = allAtOnce(next)
	}
	p.unread = append(p.unread, list)
	stop := func() { p.unread = slices.DeleteFunc(p.unread, func(l *shortlist) bool { return l == list }) }
	return Ranking{next, stop}, nil
}

// allAtOnce makes one batch of many.
func allAtOnce(next func() ([]Hit, error)) func() ([]Hit, error) {
	return func() (whole []Hit, err error) {
		for {
			hits, err := next()
			if len(hits) == 0 {
				return whole, err
			}
			whole = append(whole, hits...)
		}
	}
}

// FinishScans must be called before each statement. That may change a source
// of which an open search has yet to read the farther rows.
func (p *Provider) FinishScans() {
	for _, list := range p.unread {
		if list.cutShort && list.err == nil {
			list.err = list.extend(all)
		}
	}
}

// A shortlist is the search.Candidates of a scan. It keeps only the rows whose radii could be least, by
// their bounds alone. In the rare search that uses those up, it reads the source again for many more.
type shortlist struct {
	scan      *Scan
	q         object.Object
	criterion distance.Criterion
	collation sqlvalue.Collation

	waiting  []*contender // in order
	length   int          // that the latest pass allowed
	cutShort bool         // whether that left rows out
	last     standing     // of the last row that it kept
	err      error        // of a pass that nothing has asked for yet

	ids map[int32]sqlvalue.Datum // of the rows that are being ranked
}

const (
	all          = math.MaxInt
	lengthGrowth = 32
)

func newShortlist(s *Scan, q object.Object, k int, prob float64) (*shortlist, error) {
	const spare, withoutK = 256, 1024
	criterion, err := distance.NewCriterion(0, prob, distance.Auto)
	if err != nil {
		return nil, err
	}
	l := &shortlist{scan: s, q: q, criterion: criterion, ids: map[int32]sqlvalue.Datum{}}
	length := withoutK
	switch {
	case k < math.MaxInt32/4:
		length = spare + 2*k
	case !glue.Privileged:
		length = all
	}
	conn := s.statement.provider.conn
	clockReads := conn.ClockReads()
	if err := l.extend(length); err != nil {
		return nil, err
	}
	if l.cutShort && conn.ClockReads() != clockReads { // a later pass would find other rows
		l.waiting = nil
		l.cutShort = false
		return l, l.extend(all)
	}
	return l, nil
}

// isRepeatable reports whether a statement gets the same rows each time that it reads a source, but for the clock.
func (p *Provider) isRepeatable(name Name) bool {
	if p.conn.HasAuthorizer() {
		return false
	}
	_, steady := p.examine(name)
	return steady
}

var errTooManyRows = errors.New("a search ranks at most 2147483647 rows")

func (l *shortlist) prepare(ctx context.Context, t *tools) { t.gauge.Set(ctx, l.q, l.criterion) }

// ask wants every row, with the least radius that it could have.
func (l *shortlist) ask(t *tools, o object.Object) (float64, bool, error) {
	radius, err := t.gauge.Least(o)
	return radius, true, err
}

// extend reads the source for the next so many rows.
func (l *shortlist) extend(length int) error {
	var best contenders
	var count, offered int
	err := l.scan.read(func(rows *Reader) error {
		l.collation = rows.collation()
		return rows.sift(l, func(row *batchRow, blob []byte) {
			at := standing{row.value, int32(count)}
			count++
			if l.cutShort && !l.last.before(at) {
				return
			}
			offered++
			if offered == length && rows.snapshot == nil && !rows.provider.isRepeatable(rows.name) {
				length = all
			}
			best.offer(length, at, row, blob)
		})
	})
	if err != nil {
		return err
	}
	if count > math.MaxInt32 {
		return errTooManyRows
	}
	slices.SortFunc(best, func(a, b *contender) int {
		return cmp.Or(cmp.Compare(a.least, b.least), cmp.Compare(a.row, b.row))
	})
	l.waiting = append(l.waiting, best...)
	l.length = length
	l.cutShort = offered > len(best)
	if l.cutShort {
		l.last = best[len(best)-1].standing
	}
	return nil
}

// Least is part of search.Candidates.
func (l *shortlist) Least() (radius float64, more bool) {
	if len(l.waiting) == 0 {
		return l.last.least, l.cutShort
	}
	return l.waiting[0].least, true
}

// Next is part of search.Candidates.
func (l *shortlist) Next() (candidate search.Candidate, err error) {
	if l.err != nil {
		return candidate, l.err
	}
	if len(l.waiting) == 0 {
		return candidate, l.extend(min(l.length, all/lengthGrowth) * lengthGrowth)
	}
	next := l.waiting[0]
	l.waiting[0] = nil
	l.waiting = l.waiting[1:]
	l.ids[next.row] = next.id
	candidate = search.Candidate{Q: l.q, O: next.point, Row: next.row}
	if candidate.O.IsZero() {
		candidate.O, err = object.Decode(next.blob)
	}
	return candidate, err
}

func (l *shortlist) compareIDs(a, b int32) int {
	first, second := l.ids[a], l.ids[b]
	return l.collation.Compare(&first, &second)
}

func (l *shortlist) takeHits(found []search.Hit) []Hit {
	hits := make([]Hit, len(found))
	for i, hit := range found {
		hits[i] = Hit{ID: l.ids[hit.Row], Value: hit.Value}
		delete(l.ids, hit.Row)
	}
	return hits
}
