package loader

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/nearish/loader/internal/tabular"
	"example.com/nearish/loader/internal/value"
	"example.com/nearish/schema"
)

// followTable makes the table's columns decide the types, and the form of times, in any later
// Table of the reader. own names those that do not come from the files, such as id and obj:
// a file's column of that name is stored with the suffix _2.
func followTable(ctx context.Context, target store, reader *tabular.Reader, own ...string) error {
	var columns []struct{ Name, Type string }
	const list = "SELECT name, type FROM pragma_table_info(?, 'main')"
	if err := target.conn.SelectContext(ctx, &columns, list, target.options.Table); err != nil {
		return err
	}
	isOwn := func(name string) bool {
		return slices.ContainsFunc(own, func(other string) bool { return tabular.Fold(other) == tabular.Fold(name) })
	}
	var targets []tabular.Target
	for _, c := range columns {
		if isOwn(c.Name) {
			continue
		}
		// The + keeps the driver from parsing what a DATETIME column holds.
		const some = "SELECT +%s FROM %s WHERE typeof(%[1]s) IN ('integer', 'real', 'text') LIMIT 100"
		var samples []any
		query := fmt.Sprintf(some, schema.Quote(c.Name), target.name())
		if err := target.conn.SelectContext(ctx, &samples, query); err != nil {
			return err
		}
		name := c.Name
		if stem := strings.TrimSuffix(name, "_2"); isOwn(stem) {
			name = stem
		}
		targets = append(targets, tabular.Target{Name: name, Target: value.NewTarget(c.Type, samples)})
	}
	reader.AppendTo(targets)
	return nil
}
