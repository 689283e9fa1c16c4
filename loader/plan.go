package loader

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"

	"example.com/nearish/loader/internal/tabular"
	"example.com/nearish/schema"
)

// A plan is all that a Load settles before it opens a file. Nothing changes it afterwards.
type plan struct {
	Options
	target    store
	idColumns []string // ID, then the bucket's column or Time
	bucket    *bucket  // nil without Options.Bucket
	// asked is the scaling of --scale's factors or of --scale-like, and has no factors without them.
	asked scaling
	table tableState
}

// A tableState is what a load found of its table.
type tableState struct {
	appending bool
	contents
	// settled says that the table decides the scaling of new rows.
	settled bool
	entry   schema.Table // to record in the catalogue
	// recorded says that entry is one that the catalogue already has, and is to stay as it is.
	recorded bool
	lastID   int64 // of the rows that are numbered and already in the table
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
	if p.Time != "" {
		p.idColumns = append(p.idColumns, p.Time)
	}
	var err error
	p.asked, err = p.askedScaling(ctx)
	if err != nil {
		return nil, err
	}
	p.table, err = p.inspect(ctx)
	return p, err
}

func (p *plan) askedScaling(ctx context.Context) (scaling, error) {
	if p.ScaleLike == "" {
		return p.statedScaling()
	}
	like, err := readContents(ctx, p.target.conn, p.ScaleLike)
	switch {
	case err != nil:
		return scaling{}, fmt.Errorf("--scale-like: %w", err)
	case like.some.IsZero():
		return scaling{}, fmt.Errorf("--scale-like: table %q has no objects", p.ScaleLike)
	case like.doubt != nil:
		return scaling{}, fmt.Errorf("--scale-like: the scales of table %q are not known: %w", p.ScaleLike, like.doubt)
	case !like.scaling.scales():
		return scaling{factors: []float64{1}}, nil
	}
	return like.scaling, nil
}

// inspect looks at the table as it is now, and checks that rows of the wanted kind may go into it.
func (p *plan) inspect(ctx context.Context) (state tableState, err error) {
	state.entry = p.entry()
	state.appending, err = p.target.appending(ctx)
	if err != nil || !state.appending {
		return state, err
	}
	state.contents, err = readContents(ctx, p.target.conn, p.Table)
	if err != nil {
		return state, err
	}
	if recorded := state.origin.entry; recorded != nil {
		if err := p.agree(state.entry, *recorded); err != nil {
			return state, err
		}
		state.entry = *recorded
		state.entry.Name = p.Table
		state.recorded = true
	}
	if err := p.settleScaling(&state); err != nil {
		return state, err
	}
	if len(p.idColumns) == 0 {
		err = p.target.conn.GetContext(ctx, &state.lastID, "SELECT ifnull(max(id), 0) FROM "+p.target.name())
	}
	return state, err
}

// settleScaling puts new rows on the scales of the old.
func (p *plan) settleScaling(state *tableState) error {
	asks := p.asked.factors != nil
	switch {
	case state.some.IsZero() && (asks || !state.recorded):
		state.recorded = false
		return nil
	case state.some.IsZero(): // a loaded table that was emptied goes on as it began
		state.scaling.factors = state.entry.Scales
	case state.doubt != nil && !asks:
		return fmt.Errorf("the scales of table %q are not known: %w; give its factors with --scale, or --scale 1 "+
			"if it has none", p.Table, state.doubt)
	case state.doubt != nil:
		state.scaling.factors = p.asked.factors
		state.recorded = false
	case asks && !p.asked.sameFactors(state.scaling):
		return fmt.Errorf("table %q has the scales %v and not %v, and --append must match",
			p.Table, state.scaling, p.asked)
	}
	state.settled = true
	return nil
}

// fill readies the table for some columns, has insert write the objects, and records the load.
// It is for the transaction in which now was found. The objects have the scales used.
func (p *plan) fill(
	ctx context.Context, now tableState, columns []column, counted *tally, used scaling, insert func() error,
) error {
	conn := p.target.conn
	if err := now.origin.adopt(ctx, conn, p.Table); err != nil {
		return err
	}
	if err := p.target.fill(ctx, columns, now.appending, insert); err != nil {
		return err
	}
	sources, err := p.target.newSources(ctx, counted, p.selection())
	if err != nil {
		return err
	}
	if !now.recorded || used.unrecorded() {
		now.entry.Scales = used.factors
	}
	now.entry.ScalesUnrecorded = used.unrecorded()
	return schema.Record(ctx, conn, now.entry, sources)
}

// entry is what the catalogue would record of a new table, but for its scales.
func (p *plan) entry() schema.Table {
	id := slices.Clone(p.ID)
	if p.Bucket != "" {
		id = append(id, p.Bucket)
	}
	if p.Time != "" {
		id = append(id, p.Time+fixesMark)
	}
	return schema.Table{Name: p.Table, IDColumns: id, Axes: p.Coords, KeepSamples: p.KeepSamples}
}

// agree returns an error if the new rows would mean something other than the old.
func (p *plan) agree(wanted, recorded schema.Table) error {
	differs := func(flag string, was any) error {
		return fmt.Errorf("table %q was loaded with %s %v, and --append must match", p.Table, flag, was)
	}
	renamed := func(flag string, now, was []string) error {
		return fmt.Errorf("table %q was loaded with %s %v and not %v; if those columns mean the same, "+
			"use --allow-other-columns", p.Table, flag, was, now)
	}
	hasAxes := len(wanted.Axes) > 0 && len(recorded.Axes) > 0
	switch {
	case holdsFixes(recorded) && !holdsFixes(wanted):
		return differs("--time", strings.TrimSuffix(recorded.IDColumns[len(recorded.IDColumns)-1], fixesMark))
	case holdsFixes(wanted) && !holdsFixes(recorded):
		return differs("no", "--time")
	case !sameRoles(wanted.IDColumns, recorded.IDColumns) || !sameBucket(wanted.IDColumns, recorded.IDColumns):
		return differs("an id made of", recorded.IDColumns)
	case hasAxes && !sameRoles(wanted.Axes, recorded.Axes):
		return differs("--coords", recorded.Axes)
	case wanted.KeepSamples && !recorded.KeepSamples:
		return differs("no", "--keep-samples")
	case p.AllowOtherColumns:
		return nil
	case !slices.Equal(folded(idSources(wanted)), folded(idSources(recorded))):
		return renamed("--id", wanted.IDColumns, recorded.IDColumns)
	case hasAxes && !slices.Equal(folded(wanted.Axes), folded(recorded.Axes)):
		return renamed("--coords", wanted.Axes, recorded.Axes)
	}
	return nil
}

// idSources returns the columns of an entry's id, without the bucket's period.
func idSources(entry schema.Table) []string {
	names := slices.Clone(entry.IDColumns)
	if last := len(names) - 1; last >= 0 {
		if b, err := parseBucket(names[last]); err == nil {
			names[last] = b.column
		}
	}
	return names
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
	return now.Period == before.Period
}
