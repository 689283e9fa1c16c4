package loader

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"

	"example.com/nearish/loader/internal/tabular"
	"example.com/nearish/loader/internal/value"
	"example.com/nearish/schema"
)

// A column is a column of a table that is written.
type column struct {
	name        string
	kind        value.Kind
	declaration string // if the kind's own will not do
}

// Times are TEXT, because the driver would rewrite what a DATETIME column holds.
// Mixed has no type, so that SQLite converts nothing.
var declarations = map[value.Kind]string{
	value.Integer: "INTEGER",
	value.Real:    "REAL",
	value.Times:   "TEXT",
	value.Text:    "TEXT",
}

func (c column) definition() string {
	return strings.TrimSpace(schema.Quote(c.name) + " " + cmp.Or(c.declaration, declarations[c.kind]))
}

func definitions(columns []column) string {
	var list []string
	for _, c := range columns {
		list = append(list, c.definition())
	}
	return strings.Join(list, ", ")
}

func columnsOf(table *tabular.Table) (columns []column) {
	for i, name := range table.Names {
		columns = append(columns, column{name: name, kind: table.Kinds[i]})
	}
	return columns
}

// A store is the table that a Load or an Import writes.
type store struct {
	conn    *sqlx.Conn
	options *Common
}

func (s store) name() string { return "main." + schema.Quote(s.options.Table) }

// appending reports whether the table exists and is to be added to. It is an error
// for it to exist unasked.
func (s store) appending(ctx context.Context) (bool, error) {
	if _, err := schema.Version(ctx, s.conn); err != nil {
		return false, err
	}
	exists, err := schema.Exists(ctx, s.conn, s.options.Table)
	if exists && !s.options.Append && !s.options.Replace {
		return false, fmt.Errorf("table %q already exists; use --append to add to it or --replace to overwrite it",
			s.options.Table)
	}
	return exists && s.options.Append, err
}

// transact runs write in one transaction. A database that it starts is left in
// WAL mode, in which later writes keep no reader waiting.
func (s store) transact(ctx context.Context, write func() error) (err error) {
	var pages, spill int64
	var mode string
	for pragma, into := range map[string]any{"page_count": &pages, "cache_spill": &spill, "journal_mode": &mode} {
		if err := s.conn.GetContext(ctx, into, "PRAGMA main."+pragma); err != nil {
			return err
		}
	}
	tidy := func(sql string) { _, _ = s.conn.ExecContext(context.WithoutCancel(ctx), sql) }
	if pages == 0 {
		tidy("PRAGMA main.page_size = 16384") // wastes less room on 720-byte rows
	} else if mode != "wal" {
		// Spilling the cache would lock readers out until the commit.
		const unspilledKiB = 512 << 10
		tidy(fmt.Sprint("PRAGMA main.cache_spill = ", -unspilledKiB))
		defer tidy(fmt.Sprint("PRAGMA main.cache_spill = ", spill))
	}
	if _, err := s.conn.ExecContext(ctx, "BEGIN IMMEDIATE"); err != nil {
		return err
	}
	err = cmp.Or(write(), ctx.Err())
	if err == nil {
		_, err = s.conn.ExecContext(context.WithoutCancel(ctx), "COMMIT")
	}
	if err != nil {
		tidy("ROLLBACK") // which fails if SQLite has already done it
	} else if pages == 0 {
		tidy("PRAGMA main.journal_mode = WAL")
	}
	return err
}

// prepare makes the table, or gives it the columns that it lacks. It renames
// columns as an existing table spells them.
func (s store) prepare(ctx context.Context, columns []column, appending bool) error {
	if appending {
		return s.extend(ctx, columns)
	}
	if err := schema.Forget(ctx, s.conn, s.options.Table); err != nil {
		return err
	}
	create := fmt.Sprintf("DROP TABLE IF EXISTS %s; CREATE TABLE %[1]s (%s)", s.name(), definitions(columns))
	_, err := s.conn.ExecContext(ctx, create)
	return err
}

func (s store) extend(ctx context.Context, columns []column) error {
	type declared struct{ Name, Type string }
	var existing []declared
	const query = "SELECT name, upper(type) AS type FROM pragma_table_info(?, 'main')"
	if err := s.conn.SelectContext(ctx, &existing, query, s.options.Table); err != nil {
		return err
	}
	for i, c := range columns {
		at := slices.IndexFunc(existing, func(d declared) bool { return strings.EqualFold(d.Name, c.name) })
		if at < 0 {
			folded := tabular.Fold(c.name)
			at = slices.IndexFunc(existing, func(d declared) bool { return tabular.Fold(d.Name) == folded })
		}
		if at < 0 {
			if _, err := s.conn.ExecContext(ctx, "ALTER TABLE "+s.name()+" ADD COLUMN "+c.definition()); err != nil {
				return fmt.Errorf("adding column %q to table %q: %w", c.name, s.options.Table, err)
			}
			continue
		}
		if old := existing[at].Type; (old == "INTEGER" || old == "REAL") && c.kind >= value.Mixed {
			return fmt.Errorf("column %q of table %q is %s, which could change the text of the new rows; "+
				"load all the files together with --replace", c.name, s.options.Table, old)
		}
		columns[i].name = existing[at].Name
		existing = slices.Delete(existing, at, at+1)
	}
	return nil
}
