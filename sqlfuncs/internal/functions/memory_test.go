package functions

import (
	"testing"

	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/gluetest"
	"example.com/nearish/sqlfuncs/internal/param"
	"example.com/nearish/sqlfuncs/internal/source"
)

func TestAStatementDoesNotRepeatACall(t *testing.T) {
	var calls, produced int
	numbers := &Function{Name: "numbers", Columns: []string{"id"}, table: func(c *call) tableBody {
		table := param.Table.Required(c.params, "source")
		last := param.Count.Required(c.params, "last")
		return onSource(c, table, func(*source.Source) (rows, error) {
			calls++
			all := func(yield func([]int, error) bool) {
				for n := 1; n <= last.Value && yield([]int{n}, nil); n++ {
					produced++
				}
			}
			return streamed(all, func(n *int, out glue.Result) { out.Int(int64(*n)) }), nil
		})
	}}
	conn := gluetest.Open(t, ":memory:")
	sources := source.NewProvider(conn.Conn, conn.LogChanges(), source.NewBudget(1<<20))
	defer sources.Close()
	if err := numbers.register(conn.Conn, sources); err != nil {
		t.Fatal(err)
	}
	conn.Run("BEGIN", "CREATE TABLE t (id INTEGER, obj)", "CREATE TABLE n (x, y)", "CREATE TABLE log (x)",
		"INSERT INTO n (x) VALUES (1), (2), (3), (4), (5), (6), (7), (8)", "INSERT INTO t VALUES (1, '[0]')",
		"CREATE TRIGGER g AFTER DELETE ON n BEGIN "+
			"INSERT INTO log SELECT id FROM numbers('t', 5) WHERE id = old.x; END")
	for _, c := range []struct {
		sql, want           string
		calls, mostProduced int
	}{
		{"SELECT count(id) FROM n LEFT JOIN numbers('t', 5) ON id = x", "5", 1, 5},
		{"SELECT count(*) FROM n WHERE NOT EXISTS (SELECT 1 FROM numbers('t', 5) WHERE id = x)", "3", 1, 5},
		{"UPDATE n SET y = (SELECT id FROM numbers('t', 2) WHERE id = x) RETURNING y IS NULL",
			"0 0 1 1 1 1 1 1", 1, 2},
		{"SELECT count(id) FROM n LEFT JOIN numbers('t', 3 + x % 2) ON id = x", "3", 2, 7},
		{"SELECT count(id) FROM n LEFT JOIN numbers('t', 5) ON id > x", "10", 2, 10},
		{"SELECT sum((SELECT id FROM numbers('t', 1e9) WHERE id > x)) FROM n", "44", 2, 20},
		{"DELETE FROM n WHERE x < 3 RETURNING x", "1 2", 1, 5},
	} {
		calls, produced = 0, 0
		conn.Expect(c.sql, c.want)
		if calls != c.calls || produced > c.mostProduced {
			t.Errorf("%s\nmade %d calls and %d rows, want %d and at most %d",
				c.sql, calls, produced, c.calls, c.mostProduced)
		}
	}
}
