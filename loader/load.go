package loader

import (
	"context"

	"github.com/jmoiron/sqlx"
)

// Load reads files, globs and folders into a table of objects, with the columns id
// and obj. Rows may come in any order. Its memory grows with the objects and not
// with the rows, and it takes no lock until it has read them all.
func Load(ctx context.Context, conn *sqlx.Conn, paths []string, options Options) (*Report, error) {
	p, err := newPlan(ctx, conn, options)
	if err != nil {
		return nil, err
	}
	in, err := openInput(ctx, p, paths)
	if err != nil {
		return nil, err
	}
	defer in.close()
	gathered, err := gather(ctx, p, in)
	if err != nil {
		return nil, err
	}
	columns, err := write(ctx, p, gathered)
	if err != nil {
		return nil, err
	}
	report := gathered.tally.report(columns, in.reader.Guesses())
	report.Objects = int64(gathered.ids.len())
	if gathered.scaling.scales() {
		report.Scales = gathered.scaling.String()
		report.ScalesUnrecorded = gathered.scaling.unrecorded()
	}
	return report, nil
}
