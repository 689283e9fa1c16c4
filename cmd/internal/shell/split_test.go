package shell

import (
	"slices"
	"strings"
	"testing"
)

func splitAll(script string) (texts []string) {
	var split splitter
	var pieces []piece
	for line := range strings.Lines(script) {
		pieces = append(pieces, split.feed(line)...)
	}
	for _, p := range append(pieces, split.flush()...) {
		texts = append(texts, p.text)
	}
	return texts
}

const trigger = "CREATE TEMP TRIGGER t AFTER INSERT ON a BEGIN\n SELECT CASE 1 WHEN 1 THEN 2 END; DELETE FROM b;\nend ;"

var scripts = map[string][]string{
	"SELECT 1; SELECT 2":                     {"SELECT 1;", "SELECT 2"},
	";; -- only; a comment\n/* and; one */ ": nil,
	"SELECT ';', \";\", `;`, [;], 'it''s;';": {"SELECT ';', \";\", `;`, [;], 'it''s;';"},
	"SELECT 'a\n.quit\n;';\n.tables a;b\n":   {"SELECT 'a\n.quit\n;';", ".tables a;b"},
	"SELECT 1 + \n.5; -- done\n  .quit":      {"SELECT 1 + \n.5;", ".quit"},
	"/*\n.quit\n*/ SELECT /*/;*/ 1--;\n;":    {"SELECT /*/;*/ 1--;\n;"},
	trigger + " SELECT 1;":                   {trigger, "SELECT 1;"},
	"CREATE TABLE trigger_log (a); END;":     {"CREATE TABLE trigger_log (a);", "END;"},
	"SELECT 'never closed;":                  {"SELECT 'never closed;"},
}

func TestScriptsSplitWhereSQLiteWould(t *testing.T) {
	for script, want := range scripts {
		if got := splitAll(script); !slices.Equal(got, want) {
			t.Errorf("%q splits into %q, want %q", script, got, want)
		}
	}
}

// The pieces are parts of the script, in order, and none splits any further.
func FuzzSplit(f *testing.F) {
	for script := range scripts {
		f.Add(script)
	}
	f.Fuzz(func(t *testing.T, script string) {
		rest := script
		for _, text := range splitAll(script) {
			var found bool
			_, rest, found = strings.Cut(rest, text)
			if !found || text == "" {
				t.Fatalf("%q is not the next part of %q", text, script)
			}
			isCommand := strings.HasPrefix(strings.TrimSpace(text), ".")
			if again := splitAll(text); !isCommand && !slices.Equal(again, []string{text}) {
				t.Fatalf("%q splits again into %q", text, again)
			}
		}
	})
}
