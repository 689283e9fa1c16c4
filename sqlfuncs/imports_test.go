package sqlfuncs_test

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// goList returns the words that a template gives for a package.
func goList(t *testing.T, template, pkg string) []string {
	t.Helper()
	output, err := exec.Command("go", "list", "-f", template, pkg).Output()
	if err != nil {
		t.Fatalf("go list %s: %v", pkg, err)
	}
	return strings.Fields(string(output))
}

// A loadable extension must be able to host the functions by replacing the glue alone.
func TestFunctionsAndSourcesDoNotDependOnTheDriver(t *testing.T) {
	const internal = "example.com/nearish/sqlfuncs/internal/"
	driver := regexp.MustCompile(`^(database/sql|modernc\.org/sqlite|.*/sqlx|.*/sqlfuncs|.*/sqldriver|.*/gluetest)$`)
	hosted := append(goList(t, `{{join .Deps " "}}`, internal+"functions"), internal+"functions")
	if !slices.Contains(hosted, internal+"source") {
		t.Fatalf("the sources are not among %v", hosted)
	}
	for _, pkg := range hosted {
		if driver.MatchString(pkg) {
			t.Errorf("the functions depend on %s", pkg)
		}
		if !strings.HasPrefix(pkg, internal) || pkg == internal+"glue" {
			continue
		}
		for _, imported := range goList(t, `{{join .Imports " "}}`, pkg) {
			if strings.HasPrefix(imported, "modernc.org/") || imported == "database/sql/driver" {
				t.Errorf("%s imports %s", pkg, imported)
			}
		}
	}
}
