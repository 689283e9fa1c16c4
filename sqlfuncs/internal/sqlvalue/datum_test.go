package sqlvalue_test

import (
	"testing"

	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/gluetest"
	"example.com/nearish/sqlfuncs/internal/sqlvalue"
)

func TestDataCompareAsSQLiteDoes(t *testing.T) {
	const everyPair = `WITH v(x) AS (VALUES (0), (-0.0), (2), (2.0), (2.5), (-1), (9e999), (-9e999),
			(9007199254740992.0), (9007199254740993), (9223372036854775807), (9223372036854775808.0),
			(-9223372036854775808), (-9223372036854775808.0), (''), ('2'), ('a'), ('B'), (x''), (x'61'))
		SELECT a.x, b.x, (a.x > b.x) - (a.x < b.x), quote(a.x) || ' and ' || quote(b.x) FROM v AS a, v AS b`
	pairs := 0
	err := gluetest.Open(t, ":memory:").EachRow(everyPair, func(row *glue.Stmt) {
		pairs++
		a := sqlvalue.Copy(row.Column(0))
		b := sqlvalue.Copy(row.Column(1))
		want := int(row.Column(2).Int())
		if got := a.Compare(&b); got != want {
			t.Errorf("%s compare as %d, want %d", row.Column(3).Bytes(), got, want)
		}
		if same := a.Key() == b.Key(); same != (want == 0) {
			t.Errorf("%s have the same key: %v", row.Column(3).Bytes(), same)
		}
	})
	if err != nil || pairs != 400 {
		t.Errorf("compared %d pairs: %v", pairs, err)
	}
}
