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

// Only the catalogue has the scales of a table of format 1, and it has them under the name
// that the table was loaded with. SQL may since have given the table another name, or the
// name to another table. So an entry is believed only if no other could be the table's.

var errScalesLost = errors.New("its objects are of format 1, which does not record scales")

// A candidate is an entry of the catalogue, and the signs of whether it is that of some table.
type candidate struct {
	Name    string
	Samples int64 // that its loads used
	// Displaced says that no table has its name, or that this table and the one in question
	// were made in another order than their entries.
	Displaced bool
	entry     *schema.Table
}

func (c candidate) scaling() scaling { return scaling{factors: c.entry.Scales} }

// findOrigin returns the entry that has the scales of a table of format 1, or nil if nothing
// suggests that it has any. If several could be the one, the factors that the user has stated
// choose among them. It fails with errScalesLost if it cannot tell.
func findOrigin(ctx context.Context, conn *sqlx.Conn, table string, dims int, stated scaling) (*schema.Table, error) {
	all, err := candidates(ctx, conn, table, dims)
	if err != nil {
		return nil, err
	}
	loaded, err := madeByLoad(ctx, conn, table)
	if err != nil {
		return nil, err
	}
	if !loaded {
		if slices.ContainsFunc(all, func(c candidate) bool { return c.scaling().scales() }) {
			return nil, scalesLost("SQL made it, perhaps from a scaled table", all)
		}
		return nil, nil
	}
	own := slices.IndexFunc(all, func(c candidate) bool { return strings.EqualFold(c.Name, table) })
	var possible []candidate
	if own >= 0 {
		possible = append(possible, all[own])
	}
	for _, c := range all {
		if c.Displaced {
			possible = append(possible, c)
		}
	}
	if own >= 0 && (len(possible) == 1 || unanimous(all)) {
		return all[own].entry, nil
	}
	samples, err := countSamples(ctx, conn, table)
	if err != nil {
		return nil, err
	}
	fitting := slices.DeleteFunc(slices.Clone(possible), func(c candidate) bool { return c.Samples != samples })
	if len(fitting) > 0 && unanimous(fitting) {
		return fitting[0].entry, nil
	}
	for _, c := range slices.Concat(fitting, possible) {
		if stated.factors != nil && stated.sameFactors(c.scaling()) {
			return c.entry, nil
		}
	}
	return nil, scalesLost("tables have been renamed or dropped since it was loaded", possible)
}

func unanimous(some []candidate) bool {
	return !slices.ContainsFunc(some, func(c candidate) bool { return !c.scaling().sameFactors(some[0].scaling()) })
}

func scalesLost(cause string, possible []candidate) error {
	for _, c := range possible {
		cause += fmt.Sprintf("; %q was loaded with --scale %v", c.Name, c.scaling())
	}
	return fmt.Errorf("%w, and %s", errScalesLost, cause)
}

// candidates returns the entries that could be those of objects in dims dimensions.
func candidates(ctx context.Context, conn *sqlx.Conn, table string, dims int) (all []candidate, err error) {
	if version, err := schema.Version(ctx, conn); version == 0 || err != nil {
		return nil, err
	}
	// A renamed table keeps its rowid in sqlite_schema.
	const query = `WITH loads AS (
			SELECT t.name, ifnull(sum(rows_read - rows_skipped), 0) AS samples, min(s.rowid) AS entered,
				(SELECT rowid FROM main.sqlite_schema WHERE type = 'table' AND t.name = name) AS made
			FROM main.nearish_tables AS t LEFT JOIN main.nearish_sources AS s ON table_name = t.name
			WHERE json_array_length(scales) IN (0, ?2) GROUP BY t.name)
		SELECT c.name, c.samples,
			c.made IS NULL OR ifnull((c.made < own.made) != (c.entered < own.entered), 0) AS displaced
		FROM loads AS c LEFT JOIN loads AS own ON own.name = ?1 ORDER BY c.entered`
	if err := conn.SelectContext(ctx, &all, query, table, dims); err != nil {
		return nil, err
	}
	for i := range all {
		all[i].entry, err = schema.Lookup(ctx, conn, all[i].Name)
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

// madeByLoad reports whether a table is declared as a load declares one.
func madeByLoad(ctx context.Context, conn *sqlx.Conn, table string) (loaded bool, err error) {
	const query = `SELECT count(*) > 0 FROM main.sqlite_schema
		WHERE name = ? COLLATE NOCASE AND sql GLOB '*("id" *NOT NULL PRIMARY KEY, *"obj" BLOB*'`
	err = conn.GetContext(ctx, &loaded, query, table)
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
