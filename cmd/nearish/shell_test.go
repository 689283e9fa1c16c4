package main

import (
	"encoding/xml"
	"errors"
	"image/png"
	"io"
	"os"
	"strings"
	"testing"

	"example.com/nearish/queries"
)

func TestOutputFormats(t *testing.T) {
	const sql = `SELECT 1 AS n, -0.5 AS x, 'a,"b"|' AS text, NULL AS empty`
	for format, want := range map[string]string{
		"--csv":   "n,x,text,empty\n1,-0.5,\"a,\"\"b\"\"|\",\n",
		"-csv":    "n,x,text,empty\n1,-0.5,\"a,\"\"b\"\"|\",\n",
		"--jsonl": `{"n":1,"x":-0.5,"text":"a,\"b\"|","empty":null}` + "\n",
	} {
		if got := nearish(t, format, sql); got != want {
			t.Errorf("%s gives %q, want %q", format, got, want)
		}
	}
}

func TestWhatTheShellPrints(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "in.csv", "a;b\n1,5;x\n2,5;y\n")
	write(t, "more.sql", "\ufeffSELECT 'from a file';")
	for script, want := range map[string]string{
		".mode csv\nSELECT '=1+1', -1;":                                  "'=1+1,-1",
		".mode markdown\nSELECT 'a|b';":                                  `a\|b`,
		"SELECT char(27) || '[2J';":                                      `\x1b[2J`,
		".mode geojson\nSELECT dist_geo(52, 5) AS obj;":                  `"coordinates":[5,52]`,
		".parameter set n 20\n.mode csv\nSELECT :n + 1;":                 "\n21\n",
		".import in.csv t\n.mode csv\nSELECT sum(a) FROM t;":             "\n4.0\n",
		"CREATE TABLE zebra (a);\n.schema z%":                            "CREATE TABLE zebra (a)",
		".read more.sql":                                                 "from a file",
		".help dist_radius":                                              "dist_radius(a, b, p [, method])",
		".plot SELECT dist_box('[0, 0]', 1), dist_gaussian('[3, 0]', 1)": "dagms",
	} {
		if stdout, stderr, status := try(script); status != 0 || !strings.Contains(stdout, want) {
			t.Errorf("%q prints %q and %q, want %q", script, stdout, stderr, want)
		}
	}
	stdout, _, _ := try(".mode csv\n.headers off\n.once out.csv\nSELECT 1;\nSELECT 2;\n.quit\nSELECT 3;")
	if saved := read(t, "out.csv"); saved != "1\n" || stdout != "2\n" {
		t.Errorf(".once saved %q and then printed %q", saved, stdout)
	}
}

func TestMistakesNameTheirCause(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "in.csv", "id,x\n1,2\n")
	nearish(t, "load", "newer.db", "in.csv", "--table", "t", "--coords", "x")
	nearish(t, "newer.db", "UPDATE nearish_schema SET version = 999")
	for want, args := range map[string][]string{
		"did you mean dist_mean?":   {"SELECT dist_meen(1, 2)"},
		"it goes after FROM":        {"SELECT dist_pairs('t', 1, 1)"},
		"line 2: ":                  {":memory:", "SELECT 1;\nSELECT no;"},
		"did you mean load?":        {"laod", "a.db", "in.csv"},
		"no such database":          {"--readonly", "absent.db", "SELECT 1"},
		"newer":                     {"newer.db", "SELECT 1"},
		"not a database":            {"in.csv", "SELECT 1"},
		`no column "y"`:             {"load", "absent.db", "in.csv", "--table", "t", "--coords", "y"},
		"the cookbook has classify": {"cookbook", "nothing"},
	} {
		if _, stderr, status := try("", args...); status != 1 || !strings.Contains(stderr, want) {
			t.Errorf("%q: status %d and %q, want %q", args, status, stderr, want)
		}
	}
	if _, err := os.Stat("absent.db"); err == nil {
		t.Error("a failed command left a database behind")
	}
}

func TestRecipesPrintWhatTheySay(t *testing.T) {
	for _, recipe := range queries.Recipes() {
		var want strings.Builder
		for line := range strings.Lines(recipe.SQL) {
			if row, ok := strings.CutPrefix(line, "--> "); ok {
				want.WriteString(row)
			}
		}
		if got, stderr, _ := try(recipe.SQL, "--csv"); got != want.String() || got == "" {
			t.Errorf("%s prints\n%s%s\nwant\n%s", recipe.Name, got, stderr, &want)
		}
	}
}

func TestPlotsKeepTextAsText(t *testing.T) {
	t.Chdir(t.TempDir())
	const label = "<script>&</script>"
	const sql = "SELECT dist_gaussian('[0, 0]', 1), '" + label + "' AS kind UNION ALL SELECT dist_box('[5, 1]', 1), 'b'"
	for _, path := range []string{"map.svg", "map.png"} {
		nearish(t, "plot", ":memory:", sql, "--color", "kind", "--out", path)
	}
	if _, err := png.Decode(strings.NewReader(read(t, "map.png"))); err != nil {
		t.Error(err)
	}
	var words strings.Builder
	for decoder := xml.NewDecoder(strings.NewReader(read(t, "map.svg"))); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		if text, ok := token.(xml.CharData); ok {
			words.Write(text)
		}
	}
	if !strings.Contains(words.String(), label) {
		t.Error("the legend has lost its label")
	}
}
