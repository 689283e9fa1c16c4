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
	reader, err := p.target.open(ctx, paths, expect)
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
	if p.table.appending {
		own := []string{"id", "obj"}
		if p.Time != "" {
			own = append(own, timeName)
		} else if len(p.idColumns) > 1 {
			own = append(own, p.idColumns...)
		}
		if err := followTable(ctx, p.target, reader, own...); err != nil {
			in.close()
			return nil, err
		}
	}
	return in, nil
}

// mayKeep reports whether a column of a file is to stay in the table, if it is constant within every object.
func (in *input) mayKeep(f *tabular.File, c *tabular.Column) bool {
	p := in.plan
	is := func(name string) bool { return f.Column(name) == c }
	if p.Moments || slices.ContainsFunc(p.ID, is) || p.Time != "" && is(p.Time) {
		return false
	}
	// A table of pooled rows lacks the columns that varied, and a few more rows need not show that they do.
	return p.table.some.Count() <= 1 || p.AllowOtherColumns || in.reader.HasTarget(c)
}

func (in *input) close() {
	if in.expressions != nil {
		in.expressions.close()
	}
	_ = in.reader.Close() // it only read
}

// scan reads all the files, and passes each batch's samples to use. mayReread is as for tabular.Each.
func (in *input) scan(ctx context.Context, r *recipe, mayReread func() bool, use func(*samples) error) error {
	var packing packer
	prepare := func(f *tabular.File) (func(*tabular.Batch) (*samples, error), error) {
		e, err := newExtractor(f, in.plan, r)
		return func(b *tabular.Batch) (*samples, error) {
			s := newSamples(b)
			// SQL comes first, so that --where can leave out bad rows.
			if in.expressions != nil {
				if err := in.expressions.evaluate(ctx, s); err != nil {
					return nil, err
				}
			}
			e.extract(s)
			packing.pack(&s.packed, s.values)
			return s, nil
		}, err
	}
	for s, err := range tabular.Each(in.reader, mayReread, prepare) {
		if err != nil {
			return err
		}
		if err := use(s); err != nil {
			return err
		}
		sampleBuffers.Put(s)
	}
	return in.reader.CheckRules()
}
