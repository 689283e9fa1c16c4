package source

import (
	"context"
	"errors"
	"fmt"
	"time"

	"example.com/nearish/core/clock"
	"example.com/nearish/core/object"
	"example.com/nearish/core/search"
	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/sqlvalue"
)

// A timedBuilder reads a source whose column By holds times.
type timedBuilder struct {
	source   *Source
	rows     *Reader
	timeline search.TimelineBuilder
	tracks   trackTable
	decoder  object.Decoder
	stored   []byte // the current row's obj, if that is a BLOB
}

// buildTimed puts all the rows of a reader on a timeline.
func buildTimed(ctx context.Context, rows *Reader) (*Source, error) {
	s := &Source{collation: rows.collation()}
	b := &timedBuilder{source: s, rows: rows, tracks: trackTable{source: s}}
	rows.decode = b.decode
	for {
		b.stored = nil
		o, err := rows.Next()
		if err != nil {
			return nil, err
		}
		if o.IsZero() {
			break
		}
		if err := b.add(ctx, o); err != nil {
			return nil, err
		}
	}
	timeline, err := b.timeline.Timeline(ctx, b.tracks.number())
	if err != nil {
		return nil, err
	}
	s.Timeline = timeline
	s.bytes += timeline.Bytes() + s.timeTexts.Bytes()
	return s, nil
}

// decode reuses its memory, because a timeline keeps only the bytes. The source keeps its first object.
func (b *timedBuilder) decode(data []byte) (object.Object, error) {
	b.stored = data
	if b.source.first.IsZero() {
		return object.Decode(data)
	}
	o, _, err := b.decoder.Decode(data)
	return o, err
}

var errMixedTimes = errors.New("want the times to be all numbers or all dates")

func (b *timedBuilder) add(ctx context.Context, o object.Object) error {
	s := b.source
	value := b.rows.stmt.Column(groupColumn)
	if value.Type() == glue.Null {
		return nil // near to nothing
	}
	at, isDate, err := sqlvalue.Instant(value)
	if err != nil {
		return b.rows.timeError(value, err)
	}
	if s.first.IsZero() {
		s.first = o
		s.dated = isDate
	}
	if isDate != s.dated {
		return b.rows.timeError(value, errMixedTimes)
	}
	if err := b.timeline.Add(ctx, o, b.stored, at); err != nil {
		return sqlvalue.WithPlaceHint(err, s.first, o)
	}
	var text []byte
	if value.Type() == glue.Text {
		text = value.Bytes()
	}
	s.timeTexts.Append(text)
	b.tracks.add(b.rows.ID())
	return nil
}

func (r *Reader) timeError(value glue.Value, problem error) error {
	id := sqlvalue.Describe(r.stmt.Column(idColumn))
	return fmt.Errorf("in %q, the column %q of a row whose id is %s is %s; %w",
		r.name.Table, r.name.By, id, sqlvalue.Describe(value), problem)
}

// WriteTime gives the time of a fix as its column has it.
func (s *Source) WriteTime(fix search.Fix, out glue.Result) {
	text := s.timeTexts.At(int(fix.Row))
	ticks, isWhole := fix.Time.Int()
	switch {
	case len(text) > 0:
		out.Text(string(text))
	case isWhole:
		out.Int(ticks)
	default:
		out.Float(fix.Time.Float())
	}
}

// TimeUnit returns how long a tick of two Timed sources lasts, or 0 if their numbers do
// not show that. It fails if their times cannot be compared.
func TimeUnit(left, right *Source) (time.Duration, error) {
	leftFirst, leftLast, leftHasRows := left.Timeline.Bounds()
	rightFirst, rightLast, rightHasRows := right.Timeline.Bounds()
	switch {
	case !leftHasRows || !rightHasRows: // any unit finds nothing
		return time.Second, nil
	case left.dated != right.dated:
		return 0, fmt.Errorf("one source has dates and the other has numbers; %w", errMixedTimes)
	case left.dated:
		return time.Second, nil
	}
	unit, _ := clock.UnixUnit(leftFirst.Float())
	for _, t := range []clock.Time{leftLast, rightFirst, rightLast} {
		if other, _ := clock.UnixUnit(t.Float()); other != unit {
			return 0, nil
		}
	}
	return unit, nil
}
