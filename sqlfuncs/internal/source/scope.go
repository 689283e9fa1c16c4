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
	if site.Schema == "" || p.Locate(site.Schema, name) == p.Locate("", name) {
		return name, nil
	}
	return site.Schema + "." + name, nil
}

// isHidden reports whether the SQL that holds a call gives a source's name to a CTE.
func (p *Provider) isHidden(site *glue.Site, name string) (hidden bool, err error) {
	if site.Schema == "" {
		words, _ := sqltext.Tokens(site.Statement)
		return definesCTE(words, name), nil
	}
	// The call is in some view or trigger, which then has the name as a string.
	isName := func(token string) bool { return token[0] == '\'' && strings.EqualFold(unquote(token), name) }
	query := "SELECT sql FROM " + glue.Quote(site.Schema) + ".sqlite_schema " +
		"WHERE type IN ('view', 'trigger') AND instr(lower(sql), 'with') AND instr(lower(sql), 'dist_')"
	err = p.conn.EachRow(query, func(row *glue.Stmt) {
		words, _ := sqltext.Tokens(string(row.Column(0).Bytes()))
		hidden = hidden || definesCTE(words, name) && slices.ContainsFunc(words, isName)
	})
	return hidden, err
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
