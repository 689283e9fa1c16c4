package schema

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"

	"github.com/jmoiron/sqlx"
)

// The catalogue knows a table by its mark: an empty index with a random name. Any SQLite carries
// an index through a rename, a VACUUM and a dump, and drops it with its table.

const (
	// MarkPrefix starts the name of every mark.
	MarkPrefix = Prefix + "mark_"

	marksVersion = 2 // the first that has them

	// marks is a subquery for each mark and the name of its table.
	marks = "(SELECT name AS mark, tbl_name COLLATE NOCASE AS owner FROM main.sqlite_schema " +
		"WHERE type = 'index' AND name GLOB '" + MarkPrefix + "*')"
)

// Mark returns a table's mark, and gives it one if it has none, which takes a scan. A view or a
// virtual table cannot have one, and gets "". Mark first creates the catalogue or brings it up to date.
func Mark(ctx context.Context, conn *sqlx.Conn, table string) (mark string, err error) {
	if kind, err := Kind(ctx, conn, table); kind != "table" || err != nil {
		return "", err
	}
	if err := migrate(ctx, conn); err != nil {
		return "", err
	}
	if err := followMarks(ctx, conn); err != nil {
		return "", err
	}
	err = conn.GetContext(ctx, &mark, "SELECT ifnull(min(mark), '') FROM "+marks+" WHERE owner = ?", table)
	if mark != "" || err != nil {
		return mark, err
	}
	mark = MarkPrefix + strings.ToLower(rand.Text())
	_, err = conn.ExecContext(ctx, fmt.Sprintf("CREATE INDEX main.%s ON %s (0) WHERE 0", mark, Quote(table)))
	return mark, err
}

// followMarks gives the catalogue the names that tables have now, and forgets those that are gone.
func followMarks(ctx context.Context, conn *sqlx.Conn) error {
	const gone = "mark IS NOT NULL AND mark NOT IN (SELECT mark FROM " + marks + ")"
	_, err := conn.ExecContext(ctx, `
		DELETE FROM main.nearish_tables WHERE `+gone+` AND NOT scales_unrecorded;
		DELETE FROM main.nearish_sources WHERE `+gone+`;
		UPDATE main.nearish_tables AS t SET name = owner FROM `+marks+` AS m
			WHERE t.mark = m.mark AND name != owner;
		UPDATE main.nearish_sources AS s SET table_name = owner FROM `+marks+` AS m
			WHERE s.mark = m.mark AND table_name != owner`)
	return err
}
