// Package loader turns files of samples into tables of objects.
package loader

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/jmoiron/sqlx"

	"example.com/nearish/core/object"
	"example.com/nearish/schema"
)

// Options say which columns make which objects.
type Options struct {
	Table       string
	ID, Coords  []string
	Weight      string
	KeepSamples bool
}

// A Report says what a load did.
type Report struct{ RowsRead, RowsSkipped, Objects int64 }

type load struct {
	Options
	ids      [][]string
	builders map[string]*object.Builder
	sources  []schema.Source
}

// Load reads CSV files into a new table, all or nothing.
func Load(ctx context.Context, db *sqlx.Conn, paths []string, options Options) (report Report, err error) {
	l := &load{Options: options, builders: map[string]*object.Builder{}}
	for _, path := range paths {
		source := schema.Source{Table: l.Table, Path: path}
		if err := l.read(&source); err != nil {
			return report, fmt.Errorf("%s: %w", path, err)
		}
		l.sources = append(l.sources, source)
		report.RowsRead, report.RowsSkipped = report.RowsRead+source.RowsRead, report.RowsSkipped+source.RowsSkipped
	}
	report.Objects = int64(len(l.ids))
	return report, l.store(ctx, db)
}

func (l *load) read(source *schema.Source) error {
	file, err := os.Open(source.Path)
	if err != nil {
		return err
	}
	defer file.Close()
	reader := csv.NewReader(file)
	header, err := reader.Read()
	if err != nil {
		return err
	}
	var columns []int
	for _, name := range slices.Concat(l.ID, l.Coords, strings.Fields(l.Weight)) {
		if columns = append(columns, slices.Index(header, name)); !slices.Contains(header, name) {
			return fmt.Errorf("no column %q; it has %s", name, strings.Join(header, ", "))
		}
	}
	for {
		record, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		var cells []string
		for _, column := range columns {
			cells = append(cells, record[column])
		}
		if source.RowsRead++; slices.Contains(cells, "") || slices.Contains(cells[len(l.ID):], "NA") {
			source.RowsSkipped++
		} else if err := l.add(cells[:len(l.ID)], cells[len(l.ID):]); err != nil {
			line, _ := reader.FieldPos(0)
			return fmt.Errorf("line %d: %w", line, err)
		}
	}
}

func (l *load) add(id, cells []string) (err error) {
	numbers := slices.Repeat([]float64{1}, len(l.Coords)+1)
	for i, cell := range cells {
		if numbers[i], err = strconv.ParseFloat(cell, 64); err != nil {
			return fmt.Errorf("%q is not a number", cell)
		}
	}
	key := joinID(id)
	if l.builders[key] == nil {
		l.builders[key], l.ids = &object.Builder{KeepSamples: l.KeepSamples}, append(l.ids, id)
	}
	return l.builders[key].Add(numbers[len(l.Coords)], numbers[:len(l.Coords)]...)
}

var escapeID = strings.NewReplacer(`\`, `\\`, `/`, `\/`)

func joinID(parts []string) string {
	if len(parts) == 1 {
		return parts[0]
	}
	var escaped []string
	for _, part := range parts {
		escaped = append(escaped, escapeID.Replace(part))
	}
	return strings.Join(escaped, "/")
}

func (l *load) store(ctx context.Context, db *sqlx.Conn) error {
	tx, err := db.BeginTxx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	columns := []string{"id PRIMARY KEY"}
	if len(l.ID) > 1 {
		for _, name := range l.ID {
			columns = append(columns, schema.Quote(name))
		}
	}
	table := schema.Quote(l.Table)
	if _, err := tx.ExecContext(ctx, fmt.Sprintf("CREATE TABLE %s (%s, obj BLOB)", table, strings.Join(columns, ", "))); err != nil {
		return err
	}
	for _, id := range l.ids {
		var row []any
		for _, part := range append([]string{joinID(id)}, id...)[:len(columns)] {
			if n, err := strconv.ParseInt(part, 10, 64); err == nil && strconv.FormatInt(n, 10) == part {
				row = append(row, n)
			} else {
				row = append(row, part)
			}
		}
		row = append(row, l.builders[joinID(id)].Object().Bytes())
		if _, err := tx.ExecContext(ctx, "INSERT INTO "+table+" VALUES (?"+strings.Repeat(", ?", len(columns))+")", row...); err != nil {
			return err
		}
	}
	entry := schema.Table{Name: l.Table, IDColumns: l.ID, Axes: l.Coords, Scales: slices.Repeat([]float64{1}, len(l.Coords)), KeepSamples: l.KeepSamples}
	if err := schema.Record(ctx, tx, entry, l.sources); err != nil {
		return err
	}
	return tx.Commit()
}
