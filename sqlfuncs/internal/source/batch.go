package source

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"sync"

	"example.com/nearish/core/object"
	"example.com/nearish/core/parallel"
	"example.com/nearish/core/search"
	"example.com/nearish/sqlfuncs/internal/sqlvalue"
	"example.com/nearish/sqlfuncs/internal/stored"
)

// A batch is a copy of some rows, which any goroutine may judge, and the scratch space for that.
type batch struct {
	rows    []batchRow
	blobs   []byte
	last    bool
	readErr error // that came after its rows

	census  search.Census
	pairErr error // of the first object that does not suit the query

	catalogue *search.Catalogue

	decoder object.Decoder
	tools   tools
}

type batchRow struct {
	id       sqlvalue.Datum
	decoded  object.Object // from the start if the obj is text, which only the connection can read
	from, to int           // in blobs, otherwise
	group    string        // if the source has groups; empty for NULL, which is equal to nothing
	rowid    int64         // if it is from a stored index
	value    float64
	wanted   bool
}

// A batch takes long enough to be worth handing over, and fits in a core's cache.
const (
	rowsPerBatch  = 1024
	bytesPerBatch = 256 << 10
)

var spareBatches = sync.Pool{New: func() any { return new(batch) }}

// A decoding says where an object gets its memory.
type decoding = func([]byte) (object.Object, error)

func (b *batch) blob(row *batchRow) []byte { return b.blobs[row.from:row.to] }

func (b *batch) object(row *batchRow, decode decoding) (object.Object, error) {
	if !row.decoded.IsZero() {
		return row.decoded, nil
	}
	return decode(b.blob(row))
}

// reusing returns a function whose objects each last until the next.
func reusing(decoder *object.Decoder) decoding {
	return func(data []byte) (object.Object, error) {
		o, _, err := decoder.Decode(data)
		return o, err
	}
}

// sift asks a question of every row, and visits those that are wanted, in order. Only the asking leaves
// the caller's goroutine. Faults come in the order in which an index meets them: a row that cannot be
// read, then spaces that do not meet, then an object that does not suit the query.
func (r *Reader) sift(asked question, visit func(row *batchRow, blob []byte)) error {
	ctx := r.provider.conn.Context
	var pairErr error
	var saved []*batch
	judge := func(ctx context.Context, b *batch) error { return r.judge(ctx, b, asked) }
	for b, err := range r.inBatches(ctx, judge) {
		if err != nil {
			return err
		}
		pairErr = cmp.Or(pairErr, b.pairErr)
		r.size.Merge(&b.census)
		for i := range b.rows {
			row := &b.rows[i]
			r.size.idBytes += int64(row.id.Size())
			if row.wanted && pairErr == nil {
				visit(row, b.blob(row))
			}
		}
		if r.snapshot == nil {
			spareBatches.Put(b)
		} else {
			saved = append(saved, b)
		}
	}
	if r.snapshot != nil {
		*r.snapshot = snapshot{saved, r.collation()}
	}
	if err := r.size.Check(ctx); err != nil {
		return sqlvalue.WithPlaceHint(err, r.size.Examples...)
	}
	if r.size.Count > 0 {
		r.example = r.size.Examples[0]
	}
	return cmp.Or(ctx.Err(), pairErr)
}

// inBatches yields the batches once they have been worked on, which is on all cores if there is more than one.
func (r *Reader) inBatches(ctx context.Context, work func(context.Context, *batch) error) iter.Seq2[*batch, error] {
	worked := func(ctx context.Context, b *batch) (*batch, error) { return b, work(ctx, b) }
	newWorker := func() parallel.Worker[*batch, *batch] { return worked }
	if r.snapshot != nil && r.snapshot.batches != nil {
		return parallel.Ordered(ctx, slices.Values(r.snapshot.batches), newWorker)
	}
	first := r.nextBatch()
	if first.last {
		return func(yield func(*batch, error) bool) { yield(worked(ctx, first)) }
	}
	batches := func(yield func(*batch) bool) {
		b := first
		for !b.last {
			if !yield(b) {
				return
			}
			b = r.nextBatch()
		}
		yield(b)
	}
	return parallel.Ordered(ctx, batches, newWorker)
}

func (r *Reader) nextBatch() *batch {
	r.enter()
	defer r.leave()
	b := spareBatches.Get().(*batch)
	b.rows = b.rows[:0]
	b.blobs = b.blobs[:0]
	for len(b.rows) < rowsPerBatch && len(b.blobs) < bytesPerBatch {
		point, blob, err := r.next(true)
		b.readErr = err
		b.last = point.IsZero() && blob == nil
		if b.last {
			break
		}
		from := len(b.blobs)
		b.blobs = append(b.blobs, blob...)
		b.rows = append(b.rows, batchRow{id: r.ID(), decoded: point, from: from, to: len(b.blobs), group: r.group()})
		if picked, ok := r.stmt.(*stored.Picked); ok {
			b.rows[len(b.rows)-1].rowid = picked.Rowid()
		}
	}
	return b
}

// judge must not touch the connection.
func (r *Reader) judge(ctx context.Context, b *batch, asked question) error {
	b.census = search.Census{}
	b.pairErr = nil
	asked.prepare(ctx, &b.tools)
	return r.decodeEach(b, reusing(&b.decoder), func(row *batchRow, o object.Object) error {
		b.census.Add(o)
		if b.pairErr == nil {
			row.value, row.wanted, b.pairErr = asked.ask(&b.tools, o)
		}
		return nil
	})
}

// decodeEach visits the rows of a batch.
func (r *Reader) decodeEach(b *batch, decode decoding, visit func(*batchRow, object.Object) error) error {
	for i := range b.rows {
		row := &b.rows[i]
		o, err := b.object(row, decode)
		if err != nil {
			return r.rowError(row.id, sqlvalue.Blob(b.blob(row)), err)
		}
		if err := visit(row, o); err != nil {
			return err
		}
	}
	return b.readErr
}
