package glue_test

import (
	"testing"

	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/gluetest"
)

// isNew gives 1 for a first argument that it does not recall.
type isNew struct{}

func (isNew) Call(args glue.Args, out glue.Result) error {
	if out.Recall(0, args.At(0)) != nil {
		out.Int(0)
		return nil
	}
	out.Remember(0, args.At(0), true)
	out.Int(1)
	return nil
}

func TestLiteralsAndLargeColumnsAreRecalled(t *testing.T) {
	conn := gluetest.Open(t, ":memory:")
	check(t, conn.AddScalar("is_new", isNew{}))
	conn.Run("CREATE TABLE large AS SELECT zeroblob(9000) AS bytes, hex(zeroblob(9000)) AS text FROM (VALUES (1), (2))")
	conn.Run("CREATE TABLE t AS VALUES (1), (2), (3)")
	for argument, want := range map[string]string{"bytes": "2", "text": "2", "'literal'": "1", "column1": "6"} {
		conn.Expect("SELECT sum(is_new("+argument+", column1)) FROM large CROSS JOIN t", want)
	}
}
