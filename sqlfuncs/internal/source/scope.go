package source

import (
	"fmt"
	"slices"
	"strings"

	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/sqltext"
	"example.com/nearish/sqlfuncs/internal/stored"
)

// Locate returns what a source's name means in a view or trigger of a schema or, if that
// is empty, in a statement.
func (p *Provider) Locate(schema, name string) glue.Relation {
	for i, r := range meanings(p.conn, name) {
		if i == 0 {
			r.schema = schema
		}
		if found := p.conn.Find(r.schema, r.table); found.Exists() {
			id, _ := stored.Columns(found)
			return found.WithID(id)
		}
	}
	return glue.Relation{}
}

// resolve returns a name that means anywhere what a source's name means at a site.
func (p *Provider) resolve(site *glue.Site, name string) (string, error) {
	hidden, err := p.isHidden(site, name)
	if err != nil {
		return "", err
	}
	if hidden {
		return "", fmt.Errorf("%q names a common table expression (CTE), which a search cannot read; "+
			"make it a view, or write 'main.%s' for the table", name, name)
	}
	if site.Vague {
		return name, p.checkUnambiguous(site, name)
	}
	if site.Schema == "" || p.Locate(site.Schema, name) == p.Locate("", name) {
		return name, nil
	}
	return site.Schema + "." + name, nil
}

// isHidden reports whether the SQL that holds a call gives a source's name to a CTE.
func (p *Provider) isHidden(site *glue.Site, name string) (hidden bool, err error) {
	if site.Schema == "" {
		if !glue.MayHaveWith(site.Statement) {
			return false, nil
		}
		words, _ := sqltext.Tokens(site.Statement)
		return definesCTE(words, name), nil
	}
	err = p.eachCaller(site.Schema, name, func(_ string, words []string) { hidden = hidden || definesCTE(words, name) })
	return hidden, err
}

// eachCaller visits the views and triggers of a schema that may search a source: they have its name as a string.
// owner is the view, or the trigger's table.
func (p *Provider) eachCaller(schema, name string, visit func(owner string, words []string)) error {
	isName := func(token string) bool { return token[0] == '\'' && strings.EqualFold(unquote(token), name) }
	query := "SELECT tbl_name, sql FROM " + glue.Quote(schema) + ".sqlite_schema " +
		"WHERE type IN ('view', 'trigger') AND instr(lower(sql), 'dist_')"
	if glue.Privileged { // and so asks only about CTEs
		query += " AND instr(lower(sql), 'with')"
	}
	return p.conn.EachRow(query, func(row *glue.Stmt) {
		if words, _ := sqltext.Tokens(row.Column(1).String()); slices.ContainsFunc(words, isName) {
			visit(row.Column(0).String(), words)
		}
	})
}

// checkUnambiguous is for a call that may or may not be in a view or trigger. It fails if one that
// could be running would mean another table by the name.
func (p *Provider) checkUnambiguous(site *glue.Site, name string) error {
	usual := p.Locate("", name)
	for _, schema := range p.conn.Schemas() {
		own := p.conn.Find(schema, name)
		if schema == "temp" || !own.Exists() || own.Outline().Schema == usual.Outline().Schema {
			continue
		}
		doubt := false
		err := p.eachCaller(schema, name, func(owner string, _ []string) {
			doubt = doubt || p.mayReach(site.Statement, schema, owner)
		})
		if doubt {
			err = fmt.Errorf("%q is the name of tables in two databases, and as an extension nearish cannot tell "+
				"which a view or trigger means; rename one, or write '%s.%s'", name, schema, name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// mayReach reports whether some SQL names a relation, or a view or trigger that may in turn.
func (p *Provider) mayReach(sql, schema, relation string) bool {
	words, _ := sqltext.Tokens(strings.ToLower(sql))
	wanted := []string{strings.ToLower(relation)}
	for i := 0; i < len(wanted); i++ {
		if slices.ContainsFunc(words, func(word string) bool { return unquote(word) == wanted[i] }) {
			return true
		}
		for _, in := range []string{schema, "temp"} {
			query := "SELECT lower(tbl_name), lower(sql) FROM " + glue.Quote(in) + ".sqlite_schema " +
				"WHERE type IN ('view', 'trigger')"
			err := p.conn.EachRow(query, func(row *glue.Stmt) {
				owner := row.Column(0).String()
				if strings.Contains(row.Column(1).String(), wanted[i]) && !slices.Contains(wanted, owner) {
					wanted = append(wanted, owner)
				}
			})
			if err != nil {
				return true
			}
		}
	}
	return false
}

func unquote(token string) string {
	quote := token[:1]
	if len(token) < 2 || !strings.ContainsAny(quote, "'\"`[") {
		return token
	}
	return strings.ReplaceAll(token[1:len(token)-1], quote+quote, quote)
}

// definesCTE looks for: WITH, RECURSIVE or a comma; the name; perhaps its columns; AS; and the start of a body.
func definesCTE(words []string, name string) bool {
	is := func(i int, options ...string) bool {
		return i < len(words) && slices.Contains(options, strings.ToUpper(words[i]))
	}
	for i := 1; i < len(words); i++ {
		if !strings.EqualFold(unquote(words[i]), name) || !is(i-1, "WITH", "RECURSIVE", ",") {
			continue
		}
		next := i + 1
		if is(next, "(") {
			next += slices.Index(words[next:], ")") + 1
		}
		if is(next, "AS") && is(next+1, "(", "NOT", "MATERIALIZED") {
			return true
		}
	}
	return false
}
