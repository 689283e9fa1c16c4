package loader

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/jmoiron/sqlx"

	"example.com/nearish/loader/tabular"
	"example.com/nearish/schema"
)

// A load is one call of Load.
type load struct {
	Options
	target      store
	entry       schema.Table
	bucket      *bucket
	reader      *tabular.Reader
	expressions *expressions // nil without --object and --where
	pool        pool
	report      Report

	// firstRows holds the row, counted over all files, of each object, for as long
	// as none has a second.
	firstRows []int64
	repeats   bool
	lastID    int64 // of the rows that are numbered and already in the table
}

// Load reads files, globs and folders into a table of objects, with the columns id
// and obj. Rows may come in any order. Its memory grows with the objects and not
// with the rows, and it takes no lock until it has read them all.
func Load(ctx context.Context, conn *sqlx.Conn, paths []string, options Options) (_ *Report, err error) {
	l := &load{Options: options}
	l.target = store{conn, &l.Common}
	if err := l.plan(ctx); err != nil {
		return nil, err
	}
	l.Reading.Expect = slices.DeleteFunc(append(l.idColumns(), l.Coords...), func(name string) bool { return name == tabular.FileColumn })
	if l.reader, err = tabular.Open(ctx, paths, l.Stdin, l.Reading); err != nil {
		return nil, err
	}
	defer l.reader.Close()
	if l.Object != "" || l.Where != "" {
		if l.expressions, err = newExpressions(ctx, conn, l.reader, &l.Options); err != nil {
			return nil, err
		}
		defer l.expressions.close()
	}
	if err := l.gather(ctx); err != nil {
		return nil, err
	}
	if err := l.write(ctx); err != nil {
		return nil, err
	}
	l.report.Objects, l.report.Guesses = int64(len(l.pool.ids)), l.reader.Guesses()
	return &l.report, nil
}

// plan checks the options against each other and against the table.
func (l *load) plan(ctx context.Context) (err error) {
	if err := l.check(); err != nil {
		return err
	}
	if l.Bucket != "" {
		parsed, err := parseBucket(l.Bucket)
		if l.bucket = &parsed; err != nil {
			return err
		}
	}
	if l.entry, err = l.Options.entry(); err != nil {
		return err
	}
	_, err = l.checkTable(ctx)
	return err
}

// checkTable reports whether the load appends, and if so adopts what the catalogue records.
func (l *load) checkTable(ctx context.Context) (appending bool, err error) {
	if appending, err = l.target.appending(ctx); !appending {
		return false, err
	}
	recorded, err := schema.Lookup(ctx, l.target.conn, l.Table)
	if recorded != nil && err == nil {
		l.entry, err = l.agree(l.entry, recorded)
	}
	if len(l.idColumns()) == 0 && err == nil {
		err = l.target.conn.GetContext(ctx, &l.lastID, "SELECT ifnull(max(id), 0) FROM "+l.target.name())
	}
	return true, err
}

// idColumns are the columns that the id is made of.
func (l *load) idColumns() []string {
	if l.bucket != nil {
		return append(slices.Clone(l.ID), l.bucket.column)
	}
	return slices.Clone(l.ID)
}

func (l *load) newRecipe(ctx context.Context) (*recipe, error) {
	switch {
	case l.Moments:
		return momentsRecipe(l.reader)
	case l.Object != "":
		r := new(recipe)
		r.addWeight(l.Weight)
		return r, nil
	case l.entry.Scales == nil:
		if err := l.standardize(ctx); err != nil {
			return nil, err
		}
	case len(l.entry.Scales) == 0: // appending to objects that were not made from coordinates
		return sampleRecipe(&l.Options, slices.Repeat([]float64{1}, len(l.Coords)))
	}
	return sampleRecipe(&l.Options, l.entry.Scales)
}

// standardize finds the scales that give every axis a standard deviation of 1.
func (l *load) standardize(ctx context.Context) error {
	axes := len(l.Coords)
	l.entry.Scales = slices.Repeat([]float64{1}, axes)
	r, err := sampleRecipe(&l.Options, l.entry.Scales)
	if err != nil {
		return err
	}
	totals, quiet := make([]runningVariance, axes), l.Common
	quiet.OnSkip = nil
	err = l.scan(ctx, r, func(s *samples) error {
		for row, leftOut := range s.leftOut {
			values := s.values[row*len(r.numbers):][:len(r.numbers)]
			for k := 0; k < axes && !leftOut; k++ {
				totals[k].add(values[k], r.weight(values))
			}
		}
		return new(Report).count(&quiet, s.batch, s.skips)
	})
	for k := range axes {
		if variance := totals[k].variance; variance > 0 {
			l.entry.Scales[k] = 1 / math.Sqrt(variance)
		}
	}
	return err
}

// scan reads all the files, and passes each batch's samples to use.
func (l *load) scan(ctx context.Context, r *recipe, use func(*samples) error) error {
	type parsed struct {
		*samples
		*extractor
	}
	prepare := func(f *tabular.File) (func(*tabular.Batch) (parsed, error), error) {
		e, err := l.newExtractor(f, r)
		return func(b *tabular.Batch) (parsed, error) {
			s := newSamples(b)
			if l.expressions != nil {
				s.typed = l.expressions.table.Convert(b)
			} else {
				e.extract(s)
			}
			return parsed{s, e}, nil
		}, err
	}
	for p, err := range tabular.Each(l.reader, prepare) {
		// SQL runs on this goroutine alone, and first, so that --where can leave out bad rows.
		if err == nil && l.expressions != nil {
			err = l.expressions.evaluate(ctx, p.samples)
			p.extract(p.samples)
		}
		if err == nil {
			err = use(p.samples)
		}
		if err != nil {
			return err
		}
		sampleBuffers.Put(p.samples)
	}
	return l.reader.CheckRules()
}

// gather reads the rows into the pool.
func (l *load) gather(ctx context.Context) error {
	r, err := l.newRecipe(ctx)
	if err != nil {
		return err
	}
	l.pool = pool{recipe: r, keepSamples: l.entry.KeepSamples, logger: logger{width: len(r.numbers)}}
	var before int64
	err = l.scan(ctx, r, func(s *samples) error {
		if err := l.report.count(&l.Common, s.batch, s.skips); err != nil {
			return err
		}
		if err := l.addRows(s, before); err != nil {
			return err
		}
		before += int64(s.batch.Len())
		return l.pool.drainFull(ctx)
	})
	if err == nil && len(l.pool.ids) == 0 && (!l.Append || l.report.RowsRead > l.report.Skipped[Filtered]) {
		return errors.New("no row can be used: " + l.report.Summary())
	}
	return err
}

func (l *load) addRows(s *samples, before int64) error {
	width := len(l.pool.recipe.numbers)
	if before == 0 {
		l.pool.logger.chooseScale(s.values)
	}
	for row, leftOut := range s.leftOut {
		if leftOut {
			continue
		}
		var number int32
		if len(s.keys) > 0 {
			number = l.pool.number(s.keys[row], s.ids)
		} else {
			number = int32(len(l.pool.ids))
			l.pool.ids = append(l.pool.ids, strconv.FormatInt(l.lastID+before+int64(row)+1, 10))
		}
		if !l.repeats {
			l.noteRow(number, before+int64(row))
		}
		if values := s.values[row*width:][:width]; s.objects == nil {
			l.pool.add(number, values)
		} else if err := l.pool.addObject(number, s.objects[row], l.pool.recipe.weight(values)); err != nil {
			return fmt.Errorf("%v: %w", s.batch.Place(row), err)
		}
	}
	return nil
}

func (l *load) noteRow(number int32, row int64) {
	if l.repeats = int(number) < len(l.firstRows); l.repeats {
		l.firstRows = nil
		l.reader.LastPass()
	} else {
		l.firstRows = append(l.firstRows, row)
	}
}
