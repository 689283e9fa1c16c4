package source_test

import (
	"testing"

	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/gluetest"
	"example.com/nearish/sqlfuncs/internal/source"
)

func newProvider(t *testing.T, conn gluetest.Conn, changes source.Changes) *source.Provider {
	provider := source.NewProvider(conn.Conn, changes, source.NewBudget(1<<20))
	t.Cleanup(provider.Close)
	return provider
}

func TestANameGivesItsTableOrTheCause(t *testing.T) {
	conn := gluetest.Open(t, ":memory:")
	provider := newProvider(t, conn, conn.LogChanges())
	conn.Run(
		"ATTACH ':memory:' AS other",
		"CREATE TABLE other.t AS SELECT 1 AS id, '[1]' AS obj",
		"CREATE TABLE other.bare (id)",
		"CREATE TABLE other.shadowed (id, obj)",
		`CREATE TABLE "other.shadowed" (obj)`,
		"CREATE TABLE other.broken (id, obj)",
		`CREATE VIEW "other.broken" AS SELECT id, obj FROM gone`,
	)
	const needs = " (a source needs id and obj, or a stored index)"
	for name, want := range map[source.Name]string{
		{Table: "OTHER.T"}:                       "",
		{Table: "t", By: "rowid", Grouped: true}: "",
		{Table: "t", By: "day", Grouped: true}:   `source "t" has no such column: day` + needs,
		{Table: "other.bare"}:                    `source "other.bare" has no such column: obj` + needs,
		{Table: "other.shadowed"}:                `source "other.shadowed" has no such column: id` + needs,
		{Table: "other.broken"}:                  "no such table: main.gone",
		{Table: "other.no.thing"}:                "no such table: other.no.thing",
		{Table: "elsewhere.t"}:                   "no such table: elsewhere.t",
	} {
		got := ""
		if _, err := provider.NewStatement(glue.Site{}).Indexed(name); err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%v: got %q, want %q", name, got, want)
		}
	}
}

// rowCount is Changes without a hook: it knows how many rows changed, but not where.
type rowCount struct {
	t    *testing.T
	conn *glue.Conn
}

func (c rowCount) Clock() (clock uint64) {
	err := c.conn.EachRow("SELECT total_changes()", func(row *glue.Stmt) { clock = uint64(row.Column(0).Int()) })
	if err != nil {
		c.t.Fatal(err)
	}
	return clock
}

func (c rowCount) ChangedSince(clock uint64, _ []string) bool { return c.Clock() != clock }

func TestAnIndexIsKeptUntilItsHostReportsAChange(t *testing.T) {
	for _, hooked := range []bool{true, false} {
		conn := gluetest.Open(t, ":memory:")
		var changes source.Changes = rowCount{t, conn.Conn}
		if hooked {
			changes = conn.LogChanges()
		}
		provider := newProvider(t, conn, changes)
		conn.Run("CREATE TABLE t (id, obj)", "CREATE TABLE other (x)")
		var last *source.Source
		for _, step := range []struct {
			sql     string
			objects int
			kept    bool
		}{
			{"INSERT INTO t VALUES (1, '[1]')", 1, false},
			{"SELECT * FROM t", 1, true},
			{"INSERT INTO other VALUES (1)", 1, hooked},
			{"BEGIN", 1, true},
			{"INSERT INTO t VALUES (2, '[2]')", 2, false},
			{"ROLLBACK", 1, false},
			{"DELETE FROM t", 0, false},
		} {
			conn.Run(step.sql)
			s, err := provider.NewStatement(glue.Site{}).Indexed(source.Name{Table: "t"})
			if err != nil {
				t.Fatal(err)
			}
			objects := len(s.Index.Objects())
			if objects != step.objects || (s == last) != step.kept {
				t.Errorf("hooked %v, after %s: %d objects, kept %v", hooked, step.sql, objects, s == last)
			}
			last = s
		}
	}
}

func (rowCount) Unfinished(_, _ string) ([]int64, bool) { return nil, true }
