package glue_test

import (
	"errors"
	"reflect"
	"testing"

	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/gluetest"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestEveryTypeSurvivesBinding(t *testing.T) {
	conn := gluetest.Open(t, ":memory:")
	for _, want := range []glue.Cell{
		{Type: glue.Null},
		{Type: glue.Integer, Int: -1 << 63},
		{Type: glue.Real, Real: 0.1},
		{Type: glue.Text, Bytes: []byte("σ\x00x")},
		{Type: glue.Blob, Bytes: []byte{0, 255}},
	} {
		stmt, err := conn.Query("SELECT :value")
		check(t, err)
		check(t, stmt.Bind(0, &want))
		_, err = stmt.Step()
		check(t, err)
		var got glue.Cell
		stmt.Column(0).Read(&got)
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
		stmt.Close()
	}
}

// quotient divides integers, so it panics on a zero.
type quotient struct{}

func (quotient) Call(args glue.Args, out glue.Result) error {
	if args.Len() != 2 {
		return errors.New("want two")
	}
	out.Int(args.At(0).Int() / args.At(1).Int())
	return nil
}

func TestAnErrorOrAPanicFailsOnlyItsStatement(t *testing.T) {
	conn := gluetest.Open(t, ":memory:")
	check(t, conn.AddScalar("quotient", quotient{}))
	conn.Run("CREATE TABLE t (x)")
	conn.Expect("SELECT quotient()", "error: want two")
	conn.Expect("INSERT INTO t SELECT quotient(6, column1) FROM (VALUES (1), (0))",
		"error: internal error: runtime error: integer divide by zero")
	if conn.Writing() {
		t.Error("the panic left the write lock held")
	}
	conn.Expect("SELECT quotient(6, 2), count(*) FROM t", "3 0")
}

type positiveSum struct{ total int64 }

func (s *positiveSum) Step(args glue.Args) error {
	s.total += args.At(0).Int()
	return nil
}

func (s *positiveSum) Drop(args glue.Args) error {
	s.total -= args.At(0).Int()
	return nil
}

func (s *positiveSum) Finish(out glue.Result) error { return s.Value(out) }

func (s *positiveSum) Value(out glue.Result) error {
	if s.total < 0 {
		return errors.New("negative")
	}
	out.Int(s.total)
	return nil
}

func TestEachGroupHasItsOwnAggregate(t *testing.T) {
	conn := gluetest.Open(t, ":memory:")
	check(t, conn.AddAggregate("add_up", func() glue.Aggregate { return new(positiveSum) }))
	conn.Expect("SELECT add_up(column1), add_up(1) FROM (VALUES (1), (2), (3)) GROUP BY column1 % 2", "2 1 4 2")
	conn.Expect("SELECT add_up(column1) OVER (ROWS 1 PRECEDING) FROM (VALUES (1), (2), (4))", "1 3 6")
	conn.Expect("SELECT add_up(1) IS NULL WHERE false", "1")
	conn.Expect("SELECT add_up(-1)", "error: negative")
}

// A counter counts up to its argument, and shows which columns it was told are read.
type counter struct {
	at, last int64
	used     glue.Set
}

func (c *counter) Start(call *glue.Call) error {
	*c = counter{last: call.Args.At(0).Int(), used: call.Used}
	return nil
}

func (*counter) Ready() int { return 0 }

func (c *counter) Next() (bool, error) {
	c.at++
	return c.at <= c.last, nil
}

func (c *counter) Column(i int, out glue.Result) { out.Int([]int64{c.at, int64(c.used)}[i]) }

func (c *counter) Row() int64 { return c.at }

func (c *counter) Close() {}

func TestATableFunctionGetsItsArgumentsAndTheColumnsInUse(t *testing.T) {
	conn := gluetest.Open(t, ":memory:")
	check(t, conn.AddTable("count_to", &glue.Table{
		Columns:   []string{"n", "used"},
		Params:    []string{"last", "spare"},
		NewCursor: func() glue.Cursor { return new(counter) },
	}))
	conn.Expect("SELECT n, used FROM count_to(2)", "1 3 2 3")
	conn.Expect("SELECT used, arg_last, arg_spare IS NULL FROM count_to(1)", "2 1 1")
	conn.Expect("SELECT b.n FROM count_to(a.n) AS b, count_to(2) AS a", "1 1 2")
}

func TestTheChangeLogSeesEveryRowOfEachTable(t *testing.T) {
	conn := gluetest.Open(t, ":memory:")
	log := conn.LogChanges()
	conn.Run("CREATE TABLE t (x)", "CREATE TABLE u (x)", "INSERT INTO t VALUES (1), (2)", "INSERT INTO u VALUES (1)")
	before := log.Clock()
	conn.Run("BEGIN", "DELETE FROM t", "ROLLBACK")
	if got := log.Clock() - before; got != 2 {
		t.Errorf("the clock moved by %d, want 2", got)
	}
	if !log.ChangedSince(before, []string{"u", "t"}) || log.ChangedSince(before, []string{"u"}) {
		t.Error("want t changed, and u not")
	}
}
