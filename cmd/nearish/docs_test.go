//go:build unix

package main

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"example.com/nearish/core/testclouds"
)

var fenced = regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```$")

// preamble lets a page's commands run in an empty folder as they would in the checkout.
const preamble = `set -e
nearish() { ` + beProgram + `=1 "$SELF" "$@"; }
go() {
	case "$*" in
	test*) ;;
	*" -o "*) command go "$1" -C "$ROOT" "$2" "$3" "$4" -o "$PWD/$6" "$7" ;;
	*) command go "$1" -C "$ROOT" -o "$PWD" "$2" ;;
	esac
}
`

// runPage runs a page's sh blocks and its programs in Go, Python and R.
// A text block is what the block before it prints.
func runPage(t *testing.T, page, folder string) {
	t.Helper()
	root, _ := filepath.Abs("../..")
	printed, checked := "", 0
	for _, block := range fenced.FindAllStringSubmatch(read(t, filepath.Join(root, page)), -1) {
		var cmd *exec.Cmd
		switch language, text := block[1], block[2]; {
		case language == "text":
			checked++
			if !strings.Contains(printed, text) {
				t.Errorf("%s shows\n%s\nfor\n%s", page, text, printed)
			}
			continue
		case language == "sh":
			cmd = exec.Command("sh", "-c", preamble+text)
			cmd.Dir = folder
			cmd.Env = append(os.Environ(), "SELF="+program(t).Path, "ROOT="+root)
		case language == "go" && strings.HasPrefix(text, "package main"):
			write(t, filepath.Join(folder, "main.go"), text)
			cmd = exec.Command("go", "run", filepath.Join(folder, "main.go"))
		case language == "python":
			cmd = exec.Command("python", "-c", text)
			cmd.Dir = folder
		case language == "r":
			write(t, filepath.Join(folder, "main.R"), text)
			cmd = exec.Command("Rscript", "main.R")
			cmd.Dir = folder
		default:
			continue
		}
		output, err := cmd.CombinedOutput()
		printed = string(output)
		if err != nil {
			t.Fatalf("%s\n%s%v: %s", page, block[2], err, output)
		}
	}
	if checked == 0 {
		t.Errorf("%s shows no output to check", page)
	}
}

func TestTheDocsRun(t *testing.T) {
	for _, page := range []string{"README.md", "docs/tutorial.md", "docs/go.md", "docs/indexes.md"} {
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			runPage(t, page, t.TempDir())
		})
	}
}

func TestEveryRealDataSetLoadsAsDocumented(t *testing.T) {
	folder := t.TempDir()
	for _, set := range testclouds.DataFiles(t, "*") {
		if err := os.Symlink(set, filepath.Join(folder, filepath.Base(set))); err != nil {
			t.Fatal(err)
		}
	}
	runPage(t, "docs/datasets.md", folder)
	checkPlaces(t, filepath.Join(folder, "real.db"))
}

var hosts = flag.Bool("hosts", false, "run the extension in python (with pandas), Rscript (with RSQLite) and sqlite3")

func TestTheExtensionRunsInEveryHost(t *testing.T) {
	if !*hosts {
		t.Skip("it needs -hosts")
	}
	folder := t.TempDir()
	runPage(t, "docs/extension.md", folder)
	weather := testclouds.DataFiles(t, "nyc-airport-weather/weather.csv")[0]
	nearish(t, "load", folder+"/w.db", weather, "--table", "days", "--id", "origin,month,day", "--coords", "temp,dewp")
	const load, join = `"SELECT load_extension('./nearish')"`, `"SELECT count(*) FROM dist_pairs('days', 5, 0.5)"`
	for _, command := range [][]string{
		{"sqlite3", "w.db", ".load ./nearish", strings.Trim(join, `"`)},
		{"python", "-c", "import sqlite3; db = sqlite3.connect('w.db'); db.enable_load_extension(True); " +
			"db.execute(" + load + "); print(*db.execute(" + join + ").fetchone())"},
		{"Rscript", "-e", "library(DBI); db <- dbConnect(RSQLite::SQLite(), 'w.db'); " +
			"x <- dbGetQuery(db, " + load + "); cat(dbGetQuery(db, " + join + ")[[1]])"},
	} {
		cmd := exec.Command(command[0], command[1:]...)
		cmd.Dir = folder
		if output, err := cmd.CombinedOutput(); strings.TrimSpace(string(output)) != "2508" {
			t.Errorf("%s gives %s, %v; want 2508", command[0], output, err)
		}
	}
}
