package dbfile

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/jmoiron/sqlx"

	"example.com/nearish/sqlfuncs"
)

// AttachReadOnly rewrites an ATTACH so that it opens its file read-only, and returns any other
// statement as it is. The mode of a connection's own URI does not pass to what it attaches.
func AttachReadOnly(
	ctx context.Context, conn *sqlx.Conn, statement string, params map[string]sqlfuncs.Cell,
) (string, error) {
	first, rest := nextToken(statement)
	for first == ";" {
		first, rest = nextToken(rest)
	}
	if !strings.EqualFold(first, "ATTACH") {
		return statement, nil
	}
	if second, after := nextToken(rest); strings.EqualFold(second, "DATABASE") {
		rest = after
	}
	file, name := cutAtAs(rest)
	var path textSink
	if err := sqlfuncs.Stream(ctx, conn.Conn, "SELECT CAST(("+file+"\n) AS TEXT)", params, &path); err != nil {
		return "", fmt.Errorf("the file to attach: %w", err)
	}
	uri := string(path)
	if uri != "" && uri != ":memory:" { // these are scratch space, as temporary tables are
		uri = ReadOnlyURI(uri)
	}
	return "ATTACH '" + strings.ReplaceAll(uri, "'", "''") + "' AS " + name, nil
}

// cutAtAs returns what comes before and after the first AS that is outside brackets.
func cutAtAs(sql string) (before, after string) {
	depth := 0
	for rest := sql; rest != ""; {
		token, next := nextToken(rest)
		switch {
		case token == "(":
			depth++
		case token == ")":
			depth--
		case depth == 0 && strings.EqualFold(token, "AS"):
			return sql[:len(sql)-len(rest)], next
		}
		rest = next
	}
	return sql, ""
}

const (
	blank  = `[\s\x{feff}]|--[^\n]*|/\*.*?\*/`
	quoted = `'[^']*'|"[^"]*"|\[[^\]]*\]|` + "`[^`]*`"
	word   = `[:@]?[\w$[:^ascii:]]+`
)

var leadingToken = regexp.MustCompile(`(?s)^(?:` + blank + `)*(` + quoted + `|` + word + `|.|$)`)

// nextToken takes a token off the front of some SQL, passing over spaces and comments.
func nextToken(sql string) (token, rest string) {
	match := leadingToken.FindStringSubmatch(sql)
	return match[1], sql[len(match[0]):]
}

// A textSink keeps the one value of a query.
type textSink string

func (*textSink) Header([]string) error { return nil }

func (t *textSink) Row(cells []sqlfuncs.Cell) error {
	*t = textSink(cells[0].Bytes)
	return nil
}
