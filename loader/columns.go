package loader

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"example.com/nearish/loader/internal/tabular"
	"example.com/nearish/loader/internal/value"
)

// A declaredColumn is a column of an existing table.
type declaredColumn struct {
	Name, Type string
	Automatic  bool // it has a default, or is the rowid
}

func (s store) declaredColumns(ctx context.Context) (existing []declaredColumn, err error) {
	const query = `SELECT name, upper(type) AS type,
			dflt_value IS NOT NULL OR (pk AND upper(type) = 'INTEGER' AND max(pk) OVER () = 1) AS automatic
		FROM pragma_table_info(?, 'main') ORDER BY cid`
	err = s.conn.SelectContext(ctx, &existing, query, s.options.Table)
	return existing, err
}

// declaredType is empty for a column that has none, or is not there.
func (s store) declaredType(ctx context.Context, name string) (string, error) {
	existing, err := s.declaredColumns(ctx)
	at := slices.IndexFunc(existing, func(d declaredColumn) bool { return strings.EqualFold(d.Name, name) })
	if at < 0 {
		return "", err
	}
	return existing[at].Type, err
}

// A matching says how new columns fit those of an existing table.
type matching struct {
	added    []column        // that the table lacks
	unfilled []string        // of the table, that would get no value
	numeric  *declaredColumn // one that is for numbers and would get text, if any
}

// match renames columns as the table spells them.
func (s store) match(ctx context.Context, columns []column) (m matching, err error) {
	existing, err := s.declaredColumns(ctx)
	if err != nil {
		return m, err
	}
	for i, c := range columns {
		at := slices.IndexFunc(existing, func(d declaredColumn) bool { return strings.EqualFold(d.Name, c.name) })
		if at < 0 {
			folded := tabular.Fold(c.name)
			at = slices.IndexFunc(existing, func(d declaredColumn) bool { return tabular.Fold(d.Name) == folded })
		}
		if at < 0 {
			m.added = append(m.added, c)
			continue
		}
		old := existing[at]
		if m.numeric == nil && (old.Type == "INTEGER" || old.Type == "REAL") && c.kind >= value.Mixed {
			m.numeric = &old
		}
		columns[i].name = old.Name
		existing = slices.Delete(existing, at, at+1)
	}
	for _, d := range existing {
		if !d.Automatic {
			m.unfilled = append(m.unfilled, d.Name)
		}
	}
	return m, nil
}

// checkIDs refuses ids that the table would change, and so perhaps take for others.
func (s store) checkIDs(ctx context.Context, ids iter.Seq[string]) error {
	declared, err := s.declaredType(ctx, "id")
	if declared == "" {
		return err
	}
	target := value.NewTarget(declared, nil)
	for id := range ids {
		if target.Alters(id) {
			return fmt.Errorf(`column "id" of table %q is %s, which would change the id %q; `+
				"load all the files together with --replace", s.options.Table, declared, id)
		}
	}
	return nil
}

// extend gives the table the columns that it lacks, and renames the rest as it spells them.
func (s store) extend(ctx context.Context, columns []column) error {
	m, err := s.match(ctx, columns)
	if err != nil {
		return err
	}
	if m.numeric != nil {
		return fmt.Errorf("column %q of table %q is %s, which could change the text of the new rows; "+
			"load all the files together with --replace", m.numeric.Name, s.options.Table, m.numeric.Type)
	}
	for _, c := range m.added {
		if _, err := s.conn.ExecContext(ctx, "ALTER TABLE "+s.name()+" ADD COLUMN "+c.definition()); err != nil {
			return fmt.Errorf("adding column %q to table %q: %w", c.name, s.options.Table, err)
		}
	}
	return nil
}

// checkSameColumns refuses to append other columns than the table's.
func (s store) checkSameColumns(ctx context.Context, columns []column) error {
	m, err := s.match(ctx, columns)
	if err != nil {
		return err
	}
	var added, problems []string
	for _, c := range m.added {
		added = append(added, c.name)
	}
	if added != nil {
		problems = append(problems, "the table lacks "+listed(added))
	}
	if m.unfilled != nil {
		problems = append(problems, "the files lack "+listed(m.unfilled))
	}
	if problems == nil {
		return nil
	}
	return fmt.Errorf("the files have other columns than table %q: %s; --allow-other-columns appends them, "+
		"with NULL for what is lacking", s.options.Table, strings.Join(problems, ", and "))
}

// listed names some columns in a message.
func listed(names []string) string {
	const most = 10
	var quoted []string
	for _, name := range names[:min(most, len(names))] {
		quoted = append(quoted, strconv.Quote(name))
	}
	if len(names) > most {
		quoted = append(quoted, "…")
	}
	return english.PluralWord(len(names), "column", "columns") + " " + strings.Join(quoted, ", ")
}
