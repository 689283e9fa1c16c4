package loader

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"

	"example.com/nearish/core/object"
	"example.com/nearish/schema"
)

// A catalogue of version 1 has each entry under the name that its table was loaded with. SQL may
// since have given the table another name, or the name to another table. So such an entry is
// believed only if no other could be the table's. The next load ties it to the table for good.

// An origin is what the catalogue has on a table.
type origin struct {
	entry *schema.Table // nil if it has none, or there is no telling which
	old   bool          // entry is from version 1
	// possible holds the entries from version 1 that may be the table's.
	possible []schema.Table
}

func findOrigin(ctx context.Context, conn *sqlx.Conn, table string) (o origin, err error) {
	o.entry, err = schema.Lookup(ctx, conn, table)
	if o.entry != nil || err != nil {
		return o, err
	}
	all, err := schema.Unmarked(ctx, conn)
	if err != nil {
		return o, err
	}
	if loaded, err := madeByLoad(ctx, conn, table); !loaded || err != nil {
		return o, err
	}
	own := slices.IndexFunc(all, func(e schema.OldEntry) bool { return strings.EqualFold(e.Name, table) })
	var possible []schema.OldEntry
	for i, e := range all {
		outOfOrder := own >= 0 && (e.Made < all[own].Made) != (i < own)
		if i == own || e.Made == 0 || outOfOrder {
			possible = append(possible, e)
			o.possible = append(o.possible, e.Table)
		}
	}
	if len(possible) == 0 {
		return o, nil
	}
	if own >= 0 && len(possible) == 1 {
		return oldOrigin(o.possible), nil
	}
	samples, err := countSamples(ctx, conn, table)
	if err != nil {
		return o, err
	}
	var fitting []schema.Table
	for _, e := range possible {
		if e.Samples == samples {
			fitting = append(fitting, e.Table)
		}
	}
	if fitting != nil {
		return oldOrigin(fitting), nil
	}
	if own < 0 { // it may be a table that the catalogue never had
		o.possible = nil
	}
	return o, nil
}

func oldOrigin(possible []schema.Table) origin {
	if len(possible) == 1 {
		return origin{entry: &possible[0], old: true, possible: possible}
	}
	return origin{possible: possible}
}

// adopt ties an entry from version 1 to its table.
func (o origin) adopt(ctx context.Context, conn *sqlx.Conn, table string) error {
	if !o.old {
		return nil
	}
	return schema.Adopt(ctx, conn, table, o.entry.Name)
}

var errScalesLost = errors.New("its objects are of format 1, which does not record scales")

// format1Factors returns the scales of a table of format 1, which only the catalogue has. It fails
// with errScalesLost if it cannot tell.
func (o origin) format1Factors(ctx context.Context, conn *sqlx.Conn, dims int) ([]float64, error) {
	if o.entry != nil && o.entry.ScalesUnrecorded {
		return o.entry.Scales, nil
	}
	cause := "tables have been renamed or dropped since it was loaded"
	possible := slices.Clone(o.possible)
	var factors []float64
	if possible == nil {
		cause = "its objects may be those of a scaled table"
		var err error
		possible, err = format1Entries(ctx, conn)
		if err != nil {
			return nil, err
		}
	}
	otherDims := func(t schema.Table) bool { return len(t.Scales) > 0 && len(t.Scales) != dims }
	possible = slices.DeleteFunc(possible, otherDims)
	if o.possible != nil && len(possible) > 0 {
		factors = possible[0].Scales
	}
	agreed := true
	for _, t := range possible {
		loaded := scaling{factors: t.Scales}
		agreed = agreed && loaded.sameFactors(scaling{factors: factors})
		cause += fmt.Sprintf("; %q was loaded with --scale %v", t.Name, loaded)
	}
	if !agreed {
		return nil, fmt.Errorf("%w, and %s", errScalesLost, cause)
	}
	return factors, nil
}

// format1Entries returns every entry whose objects may be of format 1.
func format1Entries(ctx context.Context, conn *sqlx.Conn) ([]schema.Table, error) {
	entries, err := schema.UnrecordedScales(ctx, conn)
	if err != nil {
		return nil, err
	}
	old, err := schema.Unmarked(ctx, conn)
	for _, e := range old {
		entries = append(entries, e.Table)
	}
	return entries, err
}

// madeByLoad reports whether a table is declared as a load declares one, and has no mark.
func madeByLoad(ctx context.Context, conn *sqlx.Conn, table string) (loaded bool, err error) {
	const query = `SELECT total(type = 'table' AND sql GLOB '*("id" *NOT NULL*, *"obj" BLOB*') > total(name GLOB ?)
		FROM main.sqlite_schema WHERE tbl_name = ? COLLATE NOCASE`
	err = conn.GetContext(ctx, &loaded, query, schema.MarkPrefix+"*", table)
	return loaded, err
}

func countSamples(ctx context.Context, conn *sqlx.Conn, table string) (samples int64, err error) {
	rows, err := conn.QueryContext(ctx, "SELECT obj FROM main."+schema.Quote(table))
	if err != nil {
		return 0, err
	}
	defer rows.Close()
	for rows.Next() {
		var o object.Object
		if err := rows.Scan(&o); err != nil {
			return 0, err
		}
		samples += o.Count()
	}
	return samples, rows.Err()
}
