package exprindex

import (
	"errors"
	"fmt"
	"strings"

	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/sqltext"
)

// isSound reports whether a table's indexes agree with its rows.
func isSound(conn *glue.Conn, schema string, t table) (bool, error) {
	sound, err := passesIntegrityCheck(conn, schema, t.name)
	for _, index := range t.indexes {
		if sound && err == nil && index.condition != "" {
			sound, err = hasNoSurplus(conn, schema, t.name, index)
		}
	}
	return sound && err == nil, err
}

func passesIntegrityCheck(conn *glue.Conn, schema, table string) (bool, error) {
	// A CHECK constraint that fails is no reason to rebuild an index at every opening.
	const ignore = "PRAGMA ignore_check_constraints"
	before, err := firstValue(conn, ignore)
	if err != nil {
		return false, err
	}
	if err := conn.Exec(ignore + " = 1"); err != nil {
		return false, err
	}
	verdict, err := firstValue(conn, "PRAGMA "+glue.Quote(schema)+".integrity_check("+glue.Quote(table)+")")
	err = errors.Join(err, conn.Exec(ignore+" = "+before))
	return verdict == "ok", err
}

// hasNoSurplus counts the entries of a partial index, because integrity_check finds only
// those that it lacks. The CASE keeps the index itself from answering for the table.
func hasNoSurplus(conn *glue.Conn, schema, table string, partial index) (bool, error) {
	const query = "SELECT count(*) = (SELECT ncell FROM dbstat(?1, 1) WHERE name = ?2) " +
		"FROM %s.%s WHERE CASE WHEN %s\nTHEN 1 END"
	sql := fmt.Sprintf(query, glue.Quote(schema), glue.Quote(table), partial.condition)
	same, err := firstValue(conn, sql, schema, partial.name)
	return same == "1", err
}

// conditionOf returns what follows WHERE in the definition of an index, if anything.
func conditionOf(definition string) string {
	tokens, ends := sqltext.Tokens(definition)
	for i, token := range tokens {
		if strings.EqualFold(token, "where") {
			return definition[ends[i]:]
		}
	}
	return ""
}
