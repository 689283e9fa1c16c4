//go:build unix

package main

import (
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
go() { [ "$1" = test ] || command go "$1" -C "$ROOT" -o "$PWD" "$2"; }
`

// runPage runs a page's sh blocks and Go programs. A text block is what the block before it prints.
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
