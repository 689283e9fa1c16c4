package cli

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"

	"example.com/nearish/cmd/internal/figure"
	"example.com/nearish/core/object"
	"example.com/nearish/schema"
)

// consultCatalogue takes what the options leave open from the tables of objects that a query names:
// the axes, if they agree, and whether geometries alone are on a globe. A map can do without either,
// so a catalogue that cannot be read is no error.
func (o *plotOptions) consultCatalogue(ctx context.Context, conn *sqlx.Conn, query string, rows *plotRows) {
	// An object that the query makes, such as dist_point(temp, wind), has axes of its own.
	if rows.pair != nil || len(rows.objects) > 0 && !strings.EqualFold(rows.objectColumn, "obj") {
		return
	}
	var axes [][]string
	for _, name := range tablesNamedIn(ctx, conn, query) {
		entry, err := schema.Lookup(ctx, conn, name)
		if err != nil || entry == nil {
			continue
		}
		var data []byte
		_ = conn.GetContext(ctx, &data, "SELECT obj FROM main."+schema.Quote(name)+" WHERE obj NOT NULL LIMIT 1")
		first, err := object.Decode(data)
		switch {
		case err != nil:
		case figure.GlobeOf(first.Space()) != nil:
			o.globe = figure.GlobeOf(first.Space())
		case len(rows.objects) == 0 || rows.objects[0].Dims() == first.Dims():
			axes = append(axes, entry.Axes)
		}
	}
	if axes = slices.CompactFunc(axes, slices.Equal); o.axes == nil && len(axes) == 1 {
		o.axes = axes[0]
	}
}

// tablesNamedIn returns the tables whose names are words of a query, or of the views that it names.
func tablesNamedIn(ctx context.Context, conn *sqlx.Conn, query string) (tables []string) {
	var unnamed []struct{ Type, Name, SQL string }
	const all = "SELECT type, name, sql FROM main.sqlite_schema WHERE type IN ('table', 'view')"
	_ = conn.SelectContext(ctx, &unnamed, all)
	for texts := []string{query}; len(texts) > 0; texts = texts[1:] {
		for i := len(unnamed) - 1; i >= 0; i-- {
			entry := unnamed[i]
			if named, _ := regexp.MatchString(`(?i)(^|\W)`+regexp.QuoteMeta(entry.Name)+`($|\W)`, texts[0]); !named {
				continue
			}
			unnamed = slices.Delete(unnamed, i, i+1)
			if entry.Type == "view" {
				texts = append(texts, entry.SQL)
			} else {
				tables = append(tables, entry.Name)
			}
		}
	}
	return tables
}
