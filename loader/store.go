package loader

import (
	"cmp"
	"context"
	"fmt"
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
// Mixed is NUMERIC, so that 10 and '10' both find its numbers.
var declarations = map[value.Kind]string{
	value.Integer: "INTEGER",
	value.Real:    "REAL",
	value.Mixed:   "NUMERIC",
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
	tidy := func(sql string) { s.tidy(ctx, sql) }
	if s.options.Replace {
		// Dropping the table would delete the rows that refer to it. replace checks the keys itself.
		restore, err := s.setPragma(ctx, "foreign_keys", 0)
		if err != nil {
			return err
		}
		defer restore()
	}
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

// syncAhead has the disk take what has been written while the next rows are made, if the driver can.
func (s store) syncAhead() error {
	return s.conn.Raw(func(raw any) error {
		if conn, ok := raw.(interface{ SyncAhead() error }); ok {
			return conn.SyncAhead()
		}
		return nil
	})
}

// tidy runs SQL even after a cancellation, where a failure would leave nothing to do.
func (s store) tidy(ctx context.Context, sql string) {
	_, _ = s.conn.ExecContext(context.WithoutCancel(ctx), sql)
}

// setPragma changes a setting of the connection until restore is called.
func (s store) setPragma(ctx context.Context, name string, setting int) (restore func(), err error) {
	var was int
	if err := s.conn.GetContext(ctx, &was, "PRAGMA "+name); err != nil {
		return nil, err
	}
	_, err = s.conn.ExecContext(ctx, fmt.Sprintf("PRAGMA %s = %d", name, setting))
	return func() { s.tidy(ctx, fmt.Sprintf("PRAGMA %s = %d", name, was)) }, err
}

// fillImported is fill for an Import, whose insert counts its rows. It records their files.
func (s store) fillImported(ctx context.Context, columns []column, counted *tally, insert func() error) error {
	appending, err := s.appending(ctx)
	if err != nil {
		return err
	}
	if appending && !s.options.AllowOtherColumns {
		if err := s.checkSameColumns(ctx, columns); err != nil {
			return err
		}
	}
	if err := s.fill(ctx, columns, appending, insert); err != nil {
		return err
	}
	sources, err := s.newSources(ctx, counted, s.options.selection())
	if err != nil {
		return err
	}
	return schema.AddSources(ctx, s.conn, s.options.Table, sources)
}

// fill makes, replaces or extends the table, and has insert write its rows. Before that, it
// renames columns as a table that is kept spells them.
func (s store) fill(ctx context.Context, columns []column, appending bool, insert func() error) error {
	kind, err := schema.Kind(ctx, s.conn, s.options.Table)
	switch {
	case err != nil:
		return err
	case appending:
		err = s.resume(ctx, columns)
	case kind == "":
		err = s.create(ctx, columns)
	case kind == "table":
		return s.withoutIndex(ctx, func() error { return s.replace(ctx, columns, insert) })
	default:
		err = fmt.Errorf("--replace overwrites only a table; drop the %s %q first", kind, s.options.Table)
	}
	if err != nil {
		return err
	}
	return insert()
}

func (s store) create(ctx context.Context, columns []column) error {
	create := fmt.Sprintf("CREATE TABLE %s (%s)", s.name(), definitions(columns))
	if _, err := s.conn.ExecContext(ctx, create); err != nil {
		return err
	}
	_, err := schema.Mark(ctx, s.conn, s.options.Table) // while there are no rows to scan
	return err
}

// resume readies the table for more rows. One that has been emptied no longer holds any file.
func (s store) resume(ctx context.Context, columns []column) error {
	var hasRows bool
	if err := s.conn.GetContext(ctx, &hasRows, "SELECT EXISTS (SELECT 1 FROM "+s.name()+")"); err != nil {
		return err
	}
	if !hasRows {
		if err := schema.ForgetSources(ctx, s.conn, s.options.Table); err != nil {
			return err
		}
	}
	return s.extend(ctx, columns)
}
