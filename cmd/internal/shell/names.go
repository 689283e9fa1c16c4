package shell

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/nearish/cmd/internal/output"
	"example.com/nearish/schema"
	"example.com/nearish/sqlfuncs"
)

// userTables are the tables and views but for SQLite's own.
const userTables = `(SELECT * FROM pragma_table_list
	WHERE name NOT LIKE 'sqlite\_%' ESCAPE '\' AND type != 'shadow')`

// names returns what it can: they are only ever suggestions.
func (s *Shell) names(ctx context.Context, query string, args ...any) (names []string) {
	_ = s.Conn.SelectContext(ctx, &names, query, args...)
	return names
}

func (s *Shell) functionNames(ctx context.Context) []string {
	names := s.names(ctx, `SELECT DISTINCT name FROM pragma_function_list
		WHERE name NOT LIKE 'dist%' AND name GLOB '[a-z]*' ORDER BY name`)
	for _, f := range sqlfuncs.Functions() {
		names = append(names, f.Name)
	}
	return names
}

func (s *Shell) tableNames(ctx context.Context) []string {
	names := s.names(ctx, "SELECT DISTINCT name FROM "+userTables)
	for _, f := range sqlfuncs.Functions() {
		if f.Columns != nil {
			names = append(names, f.Name)
		}
	}
	return names
}

func (s *Shell) columnNames(ctx context.Context) []string {
	names := s.names(ctx, "SELECT DISTINCT c.name FROM "+userTables+` AS t, pragma_table_info(t.name, t.schema) AS c
		WHERE t.name NOT LIKE 'nearish\_%' ESCAPE '\'`)
	for _, f := range sqlfuncs.Functions() {
		names = append(names, f.Columns...)
	}
	return names
}

func findFunction(name string) *sqlfuncs.Function {
	all := sqlfuncs.Functions()
	if i := slices.IndexFunc(all, func(f *sqlfuncs.Function) bool { return strings.EqualFold(f.Name, name) }); i >= 0 {
		return all[i]
	}
	return nil
}

// matching is the condition on a column of names, for an optional LIKE pattern.
// Without one it leaves out the catalogue.
func matching(column string, args []string) (condition string, pattern string) {
	if len(args) == 0 {
		return column + ` NOT LIKE ? ESCAPE '\'`, `nearish\_%`
	}
	return column + " LIKE ?", args[0]
}

func (s *Shell) tables(ctx context.Context, args []string) error {
	condition, pattern := matching("name", args)
	query := "SELECT iif(schema = 'main', '', schema || '.') || name FROM " + userTables +
		" WHERE " + condition + " ORDER BY 1"
	return s.printAll(ctx, query, pattern, output.Safe)
}

func (s *Shell) schema(ctx context.Context, args []string) error {
	condition, pattern := matching("tbl_name", args)
	safe := func(text string) string { return text }
	if IsTerminal(s.out()) {
		safe = output.SafeLines
	}
	return s.printAll(ctx, `SELECT sql || ';'
		FROM (SELECT * FROM main.sqlite_schema UNION ALL SELECT * FROM temp.sqlite_schema)
		WHERE sql IS NOT NULL AND name NOT LIKE 'sqlite\_%' ESCAPE '\'
			AND name NOT GLOB '`+schema.MarkPrefix+`*' AND name NOT GLOB '`+schema.IndexPrefix+`?*_*' AND `+condition,
		pattern, safe)
}

func (s *Shell) printAll(ctx context.Context, query, pattern string, safe func(string) string) error {
	var lines []string
	err := s.Conn.SelectContext(ctx, &lines, query, pattern)
	for i := 0; i < len(lines) && err == nil; i++ {
		_, err = fmt.Fprintln(s.out(), safe(lines[i]))
	}
	return err
}
