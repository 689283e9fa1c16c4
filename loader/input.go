package loader

import (
	"context"
	"slices"

	"example.com/nearish/loader/internal/tabular"
)

// An input is the rows of a load's files, as its SQL expressions leave them.
type input struct {
	plan        *plan
	reader      *tabular.Reader
	expressions *expressions // nil without --object and --where
}

func openInput(ctx context.Context, p *plan, paths []string) (*input, error) {
	expect := slices.Concat(p.idColumns, p.Coords)
	expect = slices.DeleteFunc(expect, func(name string) bool { return name == tabular.FileColumn })
	reader, err := p.open(ctx, paths, expect)
	if err != nil {
		return nil, err
	}
	in := &input{plan: p, reader: reader}
	if p.Object != "" || p.Where != "" {
		in.expressions, err = newExpressions(ctx, p.target.conn, reader, &p.Options)
		if err != nil {
			in.close()
			return nil, err
		}
	}
	return in, nil
}

func (in *input) close() {
	if in.expressions != nil {
		in.expressions.close()
	}
	_ = in.reader.Close() // it only read
}

// scan reads all the files, and passes each batch's samples to use. mayReread is as for tabular.Each.
func (in *input) scan(ctx context.Context, r *recipe, mayReread func() bool, use func(*samples) error) error {
	type parsed struct {
		*samples
		*extractor
	}
	prepare := func(f *tabular.File) (func(*tabular.Batch) (parsed, error), error) {
		e, err := newExtractor(f, in.plan, r)
		return func(b *tabular.Batch) (parsed, error) {
			s := newSamples(b)
			if in.expressions != nil {
				s.typed = in.expressions.table.Convert(b)
			} else {
				e.extract(s)
			}
			return parsed{s, e}, nil
		}, err
	}
	for p, err := range tabular.Each(in.reader, mayReread, prepare) {
		if err != nil {
			return err
		}
		// SQL runs on this goroutine alone, and first, so that --where can leave out bad rows.
		if in.expressions != nil {
			if err := in.expressions.evaluate(ctx, p.samples); err != nil {
				return err
			}
			p.extract(p.samples)
		}
		if err := use(p.samples); err != nil {
			return err
		}
		sampleBuffers.Put(p.samples)
	}
	return in.reader.CheckRules()
}
