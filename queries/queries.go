// Package queries is the cookbook: commented SQL that runs as it is.
//
// Each recipe makes its own data, in temporary tables whose names start with
// "demo_". Its first line says what it shows, and a line that starts with "-->"
// is a line of its output as CSV, which a test checks.
package queries

import (
	"embed"
	"io/fs"
	"strings"
)

//go:embed *.sql
var files embed.FS

// A Recipe is one file of the cookbook.
type Recipe struct{ Name, Title, SQL string }

// Recipes returns the cookbook, by name.
func Recipes() (recipes []Recipe) {
	names, _ := fs.Glob(files, "*.sql") // fails only on a bad pattern
	for _, name := range names {
		text, _ := files.ReadFile(name) // it is embedded
		title, _, _ := strings.Cut(strings.TrimPrefix(string(text), "-- "), "\n")
		recipes = append(recipes, Recipe{strings.TrimSuffix(name, ".sql"), strings.TrimSpace(title), string(text)})
	}
	return recipes
}
