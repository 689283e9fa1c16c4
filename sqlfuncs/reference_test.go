package sqlfuncs_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"example.com/nearish/sqlfuncs"
)

var update = flag.Bool("update", false, "rewrite the generated part of docs/sql.md")

func reference() string {
	page := &strings.Builder{}
	fmt.Fprintf(page, "\nThe examples of table functions read these tables:\n\n```sql\n%s\n```\n",
		sqlfuncs.ExampleTables)
	for _, topic := range sqlfuncs.Topics() {
		fmt.Fprintf(page, "\n## %s\n", topic.Title)
		for _, f := range topic.Functions {
			fmt.Fprintf(page, "\n### %s\n\n`%s`", f.Name, f.Signature())
			if f.IsAggregate() {
				page.WriteString(", an aggregate")
			} else if f.Columns != nil {
				fmt.Fprintf(page, ", a table of `%s`", strings.Join(f.Columns, ", "))
			}
			result := strings.ReplaceAll(f.Example.Result, "\n", "\n-- ")
			fmt.Fprintf(page, "\n\n%s\n\n```sql\n%s;\n-- %s\n```\n", f.Summary, f.Example.SQL, result)
		}
	}
	return page.String()
}

func TestTheReferenceIsCurrent(t *testing.T) {
	const path = "../docs/sql.md"
	const marker = "<!-- The rest is generated: go test ./sqlfuncs -run Reference -update -->\n"
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	written, generated, _ := strings.Cut(string(page), marker)
	if *update {
		if err := os.WriteFile(path, []byte(written+marker+reference()), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if generated != reference() {
		t.Error("docs/sql.md is stale; run this test with -update")
	}
}
