package loader

import (
	"context"
	"fmt"
	"slices"

	"github.com/jmoiron/sqlx"

	"example.com/nearish/loader/internal/tabular"
	"example.com/nearish/schema"
)

// A plan is all that a Load settles before it opens a file. Nothing changes it afterwards.
type plan struct {
	Options
	target    store
	idColumns []string // ID, then the bucket's column
	bucket    *bucket  // nil without Options.Bucket
	// factors multiply Coords, one each, unless standardize has the data decide them.
	factors     []float64
	standardize bool
	table       tableState
}

// A tableState is what a load found of its table.
type tableState struct {
	appending bool
	entry     schema.Table // to record in the catalogue
	recorded  bool         // entry is the one that the catalogue already has
	lastID    int64        // of the rows that are numbered and already in the table
}

// newPlan checks the options against each other and against the table.
func newPlan(ctx context.Context, conn *sqlx.Conn, options Options) (*plan, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	p := &plan{Options: options, idColumns: slices.Clone(options.ID)}
	p.target = store{conn, &p.Common}
	if p.Bucket != "" {
		parsed, err := parseBucket(p.Bucket)
		if err != nil {
			return nil, err
		}
		p.bucket = &parsed
		p.idColumns = append(p.idColumns, parsed.column)
	}
	var err error
	p.factors, err = p.givenFactors()
	if err != nil {
		return nil, err
	}
	p.table, err = p.inspect(ctx, p.entry(p.factors))
	if err != nil {
		return nil, err
	}
	// New rows must be on the scale of the old. Objects that were not made from coordinates have none.
	if len(p.table.entry.Scales) > 0 {
		p.factors = p.table.entry.Scales
	}
	p.standardize = p.wantsStandard() && !p.table.recorded
	return p, nil
}

// inspect looks at the table as it is now, and checks that rows of the wanted kind may go into it.
func (p *plan) inspect(ctx context.Context, wanted schema.Table) (tableState, error) {
	appending, err := p.target.appending(ctx)
	state := tableState{appending: appending, entry: wanted}
	if err != nil || !appending {
		return state, err
	}
	recorded, err := schema.Lookup(ctx, p.target.conn, p.Table)
	if err != nil {
		return state, err
	}
	if recorded != nil {
		if err := p.agree(wanted, *recorded); err != nil {
			return state, err
		}
		state.entry = *recorded
		state.recorded = true
	}
	if len(p.idColumns) == 0 {
		err = p.target.conn.GetContext(ctx, &state.lastID, "SELECT ifnull(max(id), 0) FROM "+p.target.name())
	}
	return state, err
}

// entry is what the catalogue would record of a new table.
func (p *plan) entry(factors []float64) schema.Table {
	id := slices.Clone(p.ID)
	if p.Bucket != "" {
		id = append(id, p.Bucket)
	}
	return schema.Table{Name: p.Table, IDColumns: id, Axes: p.Coords, Scales: factors, KeepSamples: p.KeepSamples}
}

// agree returns an error if the new rows would mean something other than the old.
func (p *plan) agree(wanted, recorded schema.Table) error {
	differs := func(flag string, was any) error {
		return fmt.Errorf("table %q was loaded with %s %v, and --append must match", p.Table, flag, was)
	}
	scaled := slices.ContainsFunc(recorded.Scales, func(factor float64) bool { return factor != 1 })
	statesFactors := len(p.Scale) > 0 && !p.wantsStandard()
	switch {
	case !sameRoles(wanted.IDColumns, recorded.IDColumns) || !sameBucket(wanted.IDColumns, recorded.IDColumns):
		return differs("an id made of", recorded.IDColumns)
	case len(wanted.Axes) > 0 && len(recorded.Axes) > 0 && !sameRoles(wanted.Axes, recorded.Axes):
		return differs("--coords", recorded.Axes)
	case scaled && len(wanted.Axes) == 0, statesFactors && !slices.Equal(wanted.Scales, recorded.Scales):
		return differs("--scale", recorded.Scales)
	case wanted.KeepSamples && !recorded.KeepSamples:
		return differs("no", "--keep-samples")
	}
	return nil
}

// sameRoles allows a column to have been renamed, but not to have moved.
func sameRoles(names, recorded []string) bool {
	for i, name := range names {
		same := func(other string) bool { return tabular.Fold(other) == tabular.Fold(name) }
		if i < len(recorded) && !same(recorded[i]) && slices.ContainsFunc(recorded, same) {
			return false
		}
	}
	return len(names) == len(recorded)
}

func sameBucket(id, recorded []string) bool {
	if len(id) == 0 {
		return true
	}
	// A plain column does not parse, and so has the zero period.
	now, _ := parseBucket(id[len(id)-1])
	before, _ := parseBucket(recorded[len(recorded)-1])
	return now.period == before.period
}
