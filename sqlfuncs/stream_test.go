package sqlfuncs_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/nearish/sqlfuncs"
)

// A transcript is a Sink for results that are integers.
type transcript struct{ strings.Builder }

func (s *transcript) Header(columns []string) error {
	fmt.Fprint(s, columns)
	return nil
}

func (s *transcript) Row(cells []sqlfuncs.Cell) error {
	fmt.Fprint(s, " ", cells[0].Int)
	return nil
}

func TestStreamSendsAHeaderOnlyForAResult(t *testing.T) {
	conn, err := open(t, ":memory:").Conn(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	params := map[string]sqlfuncs.Cell{"n": {Type: sqlfuncs.Integer, Int: 7}}
	for statement, want := range map[string]string{
		"SELECT :n AS x UNION ALL SELECT @n + 1":   "[x] 7 8",
		"SELECT 1 AS x WHERE false":                "[x]",
		"CREATE TABLE t (x)":                       "",
		"SELECT :m":                                "! parameter :m has no value",
		"SELECT json('{')":                         "! malformed JSON",
		"SELECT 1 AS x UNION ALL SELECT json('{')": "[x] 1! malformed JSON",
	} {
		var got transcript
		if err := sqlfuncs.Stream(t.Context(), conn, statement, params, &got); err != nil {
			fmt.Fprint(&got, "! ", err)
		}
		if got.String() != want {
			t.Errorf("%s: got %q, want %q", statement, got.String(), want)
		}
	}
}
