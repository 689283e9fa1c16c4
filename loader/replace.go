package loader

import (
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"example.com/nearish/schema"
)

// A definition is an index, a trigger, a view or a table, as SQLite's schema holds it.
type definition struct{ Schema, Type, Name, SQL string }

func (d definition) String() string { return fmt.Sprintf("%s %q", d.Type, d.Name) }

// statement returns the SQL that makes it again. SQLite stores that without the schema.
func (d definition) statement() string {
	keyword := strings.ToUpper(d.Type) + " "
	return strings.Replace(d.SQL, keyword, keyword+d.Schema+".", 1)
}

// userDefinitions leaves out what SQLite and the catalogue make for themselves.
func (s store) userDefinitions(ctx context.Context) (all []definition, err error) {
	const query = `SELECT schema, type, name, sql FROM (
			SELECT 'main' AS schema, rowid AS made, * FROM main.sqlite_schema UNION ALL
			SELECT 'temp', rowid, * FROM temp.sqlite_schema)
		WHERE sql IS NOT NULL AND name NOT GLOB ? ORDER BY schema, made`
	err = s.conn.SelectContext(ctx, &all, query, schema.MarkPrefix+"*")
	return all, err
}

func (s store) isTable(d definition) bool {
	return d.Schema == "main" && d.Type == "table" && strings.EqualFold(d.Name, s.options.Table)
}

func (s store) cannotKeep(what any, why string) error {
	return fmt.Errorf("--replace of table %q cannot keep %v: %s", s.options.Table, what, why)
}

// replace makes an existing table anew, and has insert fill it. Its indexes and triggers are made
// after that, which is faster and fires none.
func (s store) replace(ctx context.Context, columns []column, insert func() error) error {
	before, err := s.userDefinitions(ctx)
	if err != nil {
		return err
	}
	faults := s.faults(ctx, before)
	declaration := before[slices.IndexFunc(before, s.isTable)].SQL
	constraint := constraintIn(declaration)
	if constraint == "" {
		if err := s.checkLostColumns(ctx, columns, before); err != nil {
			return err
		}
	}
	dropped, err := s.drop(ctx, before)
	if err != nil {
		return err
	}
	if constraint == "" {
		err = s.create(ctx, columns)
	} else {
		err = s.redeclare(ctx, declaration, constraint, columns)
	}
	if err != nil {
		return err
	}
	if err := insert(); err != nil {
		return err
	}
	for _, d := range dropped {
		if _, err := s.conn.ExecContext(ctx, d.statement()); err != nil {
			return s.cannotKeep(d, sqlMessage(err))
		}
	}
	for i, now := range s.faults(ctx, before) {
		if now.count > faults[i].count {
			return s.cannotKeep(before[i], now.problem)
		}
	}
	return nil
}

// drop drops the table, and returns the indexes and triggers that went with it.
func (s store) drop(ctx context.Context, before []definition) ([]definition, error) {
	origin, err := findOrigin(ctx, s.conn, s.options.Table)
	if err != nil {
		return nil, err
	}
	// An entry that is tied to the table goes with it.
	if err := origin.adopt(ctx, s.conn, s.options.Table); err != nil {
		return nil, err
	}
	if _, err := s.conn.ExecContext(ctx, "DROP TABLE "+s.name()); err != nil {
		return nil, err
	}
	after, err := s.userDefinitions(ctx)
	dropped := slices.DeleteFunc(slices.Clone(before), func(d definition) bool {
		return d.Type == "table" || slices.Contains(after, d)
	})
	return dropped, err
}

var (
	loadsOwnID  = regexp.MustCompile(`\("id" \w* NOT NULL( PRIMARY KEY)?,`)
	notKeywords = regexp.MustCompile(`(?s)"[^"]*"|'[^']*'|\[.*?\]|/\*.*?\*/|--[^\n]*|` + "`[^`]*`")
	constraints = regexp.MustCompile(`(?i)\b(PRIMARY\s+KEY|UNIQUE|CHECK|REFERENCES|NOT\s+NULL|DEFAULT|COLLATE|AS)\b|` +
		`\bSTRICT\s*$`)
)

// constraintIn returns the keyword of the first constraint that a user gave a table, or "".
func constraintIn(declaration string) string {
	declaration = loadsOwnID.ReplaceAllString(declaration, "(")
	return strings.ToUpper(constraints.FindString(notKeywords.ReplaceAllString(declaration, " ")))
}

// redeclare makes the table as its user declared it, so that its constraints hold for the new rows.
func (s store) redeclare(ctx context.Context, declaration, constraint string, columns []column) error {
	if _, err := s.conn.ExecContext(ctx, declaration); err != nil {
		return err
	}
	refuse := func(why string) error {
		return s.cannotKeep("its constraints, such as "+constraint, why+"; drop the table first")
	}
	m, err := s.match(ctx, columns)
	switch {
	case err != nil:
		return err
	case m.unfilled != nil:
		return refuse("the new rows lack " + listed(m.unfilled))
	case m.numeric != nil:
		return refuse(fmt.Sprintf("column %q is %s, and the new rows have text", m.numeric.Name, m.numeric.Type))
	}
	return s.extend(ctx, columns)
}

// checkLostColumns refuses to lose a column that anything else names. SQLite would take its name
// in double quotes for a string, and reads a trigger only when it fires. But it does find every
// use of a column in order to rename it.
func (s store) checkLostColumns(ctx context.Context, columns []column, all []definition) error {
	existing, err := s.declaredColumns(ctx)
	if err != nil {
		return err
	}
	var others strings.Builder
	for _, d := range all {
		if !s.isTable(d) {
			others.WriteString(strings.ToLower(d.SQL))
		}
	}
	for _, old := range existing {
		kept := slices.ContainsFunc(columns, func(c column) bool { return strings.EqualFold(c.name, old.Name) })
		needsEscapes := strings.ContainsAny(old.Name, "\"'`")
		mayBeNamed := needsEscapes || strings.Contains(others.String(), strings.ToLower(old.Name))
		if kept || !mayBeNamed {
			continue
		}
		users, err := s.usersOf(ctx, old.Name)
		if err != nil {
			return err
		}
		if len(users) > 0 {
			return s.cannotKeep(users[0], fmt.Sprintf("it uses column %q, which the new table lacks", old.Name))
		}
	}
	return nil
}

// usersOf returns what names a column of the table.
func (s store) usersOf(ctx context.Context, column string) ([]definition, error) {
	const tracer = schema.Prefix + "lost_column"
	// Without writable_schema, any broken view in the database would stop the renaming.
	restore, err := s.setPragma(ctx, "writable_schema", 1)
	if err != nil {
		return nil, err
	}
	defer restore()
	defer s.tidy(ctx, "ROLLBACK TO renaming; RELEASE renaming")
	rename := fmt.Sprintf("SAVEPOINT renaming; ALTER TABLE %s RENAME %s TO %s", s.name(), schema.Quote(column), tracer)
	if _, err := s.conn.ExecContext(ctx, rename); err != nil {
		return nil, err
	}
	all, err := s.userDefinitions(ctx)
	unaffected := func(d definition) bool { return s.isTable(d) || !strings.Contains(d.SQL, tracer) }
	return slices.DeleteFunc(all, unaffected), err
}

// A fault says how far a view or a table is from working.
type fault struct {
	count   int
	problem string
}

// faults tries each view, and each foreign key from or to the table.
func (s store) faults(ctx context.Context, all []definition) []fault {
	const orphans = `SELECT CASE WHEN EXISTS (
			SELECT 1 FROM pragma_foreign_key_list(?1, 'main') WHERE ?2 COLLATE NOCASE IN (?1, "table"))
		THEN (SELECT count(*) FROM pragma_foreign_key_check(?1, 'main')) ELSE 0 END`
	faults := make([]fault, len(all))
	for i, d := range all {
		var err error
		switch {
		case d.Type == "view":
			_, err = s.conn.ExecContext(ctx, "EXPLAIN SELECT * FROM "+d.Schema+"."+schema.Quote(d.Name))
		case d.Type == "table" && d.Schema == "main":
			err = s.conn.GetContext(ctx, &faults[i].count, orphans, d.Name, s.options.Table)
			faults[i].problem = "its foreign key would refer to rows that are not there"
		}
		if err != nil {
			faults[i] = fault{math.MaxInt, sqlMessage(err)}
		}
	}
	return faults
}
