package tabular

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

var jsonCases = []struct{ records, text, want string }{
	{"", `{"n":1.234,"s":"1,5","yes":true,"no":false,"big":12345678901234567890}`,
		"n=1.234 s='1,5' yes=1 no=0 big=12345678901234567890"},
	{"", `{"x":NaN,"s":"NaN \" NaN"}` + "\n" + `{"x":-Infinity,"l":[NaN,Infinity]}`,
		`s='NaN " NaN' | x=-Inf l='[null,9e999]'`},
	{"", "[\n" + `{"x":` + "\n" + `NaN,"y":1},{"x":2}]`, "y=1 | x=2"},
	{"", "[1, NaN]\n[3, 4]\n", "c1=1 | c1=3 c2=4"},
	{"", `{"a":1}{"a":2}` + "\r" + `{"a":3}`, "a=1 | a=2 | a=3"},
	{"", `{"r":{"tags":["x"],"rows":[{"a":1},{"a":2}]}}`, "a=1 | a=2"},
	{"", `{"a":[{"x":1}],"b":[{"x":2}]}`, `error: --records: ["a" "b"]`},
	{"b", `{"a":[{"x":1}],"b":[{"x":2}]}`, "x=2"},
	{"r.rows", `{"r":{"rows":[[1,2],[3,4]]},"rows":[{"x":9}]}`, "c1=1 c2=2 | c1=3 c2=4"},
	{"f", `{"f":[{"x":1}]}` + "\n" + `{"f":null}` + "\n" + `{"f":[{"x":2},{"x":3}]}`, "x=1 | x=2 | x=3"},
	{"t.p", `[{"t":[{"p":[{"x":1}]},{"p":[{"x":2}]}]}]`, "x=1 | x=2"},
	{".", `{"id":1,"tags":[{"x":1}]}`, `id=1 tags='[{"x":1}]'`},
	{"c", `{"a":[{"x":1}]}`, `error: no such member; those with records are ["a"]`},
	{"a", `{"a":3}`, "error: neither an array nor an object"},
	{"", `{"a":[{"x":1}],"n":1`, "error: not closed"},
	{"", `{"a":[{"x":1} {"x":2}]}`, "error: record 2: bad JSON"},
	{"", "// made today\n" + `{"x":1}`, "error: starts with a comment"},
	{"", `[{"x":1},]`, "error: record 2: bad JSON"},
	{"", `{"a":` + strings.Repeat(`{"a":`, 100), "error: which is the limit"},
}

func TestJSON(t *testing.T) {
	for _, c := range jsonCases {
		checkCells(t, Options{Records: c.records}, c.text, c.want)
	}
}

func TestJSONNumbersIgnoreTheDecimalMark(t *testing.T) {
	if got := dumpText(t, Options{Decimal: "comma"}, `[{"x":1.234},{"x":2.125}]`); got != "x\n1.234\n2.125" {
		t.Error(got)
	}
}

func TestJSONLinesLongerThanTheSample(t *testing.T) {
	const fixes = 20_000
	page := `{"fixes":[` + strings.Repeat(`{"x":1.5},`, fixes-1) + `{"x":1.5}]}` + "\n"
	for records, want := range map[string]int{"": 3, "fixes": 3 * fixes} {
		rows, _, err := cellsOf(t, Options{Records: records}, strings.NewReader(strings.Repeat(page, 3)))
		if len(rows) != want {
			t.Errorf("with --records %q: got %d rows, %v; want %d", records, len(rows), err, want)
		}
	}
}

func TestASecondMemberOfRecordsBeyondTheSample(t *testing.T) {
	record := fmt.Sprintf(`{"s":"%s"}`, strings.Repeat("x", 1<<20))
	text := `{"a":[` + strings.Repeat(record+",", 20) + record + `],"b":[{"x":1}]}`
	checkCells(t, Options{}, text, `error: --records: ["a" "b"]`)
}

// Any valid value gives the same row on a line of its own, in an array, and in a member.
func FuzzJSON(f *testing.F) {
	for _, c := range jsonCases {
		f.Add(c.text, c.records)
	}
	f.Fuzz(func(t *testing.T, text, records string) {
		_, _ = fuzzCells(t, Options{Format: "json", Records: records}, text)
		var compact bytes.Buffer
		if json.Compact(&compact, []byte(text)) != nil {
			return
		}
		record := `{"v":` + compact.String() + "}"
		want, err := fuzzCells(t, Options{Format: "json"}, record+"\n"+record)
		if err != nil {
			return // past a limit
		}
		layouts := map[string]string{"": "[\n%[1]s ,%[1]s]", "a.b": `{"a":{"c":[{}],"b":[%[1]s,%[1]s]}}`}
		for member, layout := range layouts {
			got, err := fuzzCells(t, Options{Format: "json", Records: member}, fmt.Sprintf(layout, record))
			if len(got) != 2 || !slices.Equal(got, want) {
				t.Fatalf("as %s: got %q, %v; want %q", layout, got, err, want)
			}
		}
	})
}
