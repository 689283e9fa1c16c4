//go:build unix

package main

import (
	"errors"
	"os"
	"strings"
	"testing"

	"example.com/nearish/cmd/internal/cli"
)

func TestReadOnlyChangesNoDatabase(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "in.csv", "x\n1\n")
	nearish(t, "a.db", "CREATE TABLE t (x); INSERT INTO t VALUES (7)")
	before := read(t, "a.db")
	for _, args := range [][]string{
		{"a.db", "DROP TABLE t"},
		{"a.db", ".import in.csv u"},
		{"file:a.db?mode=rw", "DROP TABLE t"},
		{"file:a.db#part", "DROP TABLE t"},
		{"a.db", "ATTACH 'a.db' AS z; DROP TABLE z.t"},
		{"a.db", "ATTACH 'a.db' AS z; PRAGMA query_only = 0; PRAGMA z.user_version = 1"},
		{"a.db", "ATTACH 'a.db' AS z; VACUUM z"},
		{"a.db", "/* as */ attach -- as\n database CAST('a' AS TEXT) || '.db' as z; DELETE FROM z.t"},
		{"a.db", "ATTACH'file:a.db?mode=rwc#'AS[z]; DELETE FROM z.t"},
		{"a.db", "--param", "as=a.db", "ATTACH :as AS z; DELETE FROM z.t"},
	} {
		_, stderr, status := try("", append([]string{"--readonly"}, args...)...)
		if status != 1 || !strings.Contains(stderr, "readonly") || read(t, "a.db") != before {
			t.Fatalf("%q: status %d and %q; want a refusal", args, status, stderr)
		}
	}
	for _, script := range []string{"ATTACH 'new.db' AS z", `.plot "ATTACH 'new.db' AS z"`} {
		try(script, "--readonly", "a.db")
		if _, err := os.Stat("new.db"); err == nil {
			t.Fatalf("%s made a file", script)
		}
	}
	const scratch = `ATTACH 'a.db' AS z; ATTACH ':memory:' AS m; CREATE TABLE m.u AS SELECT * FROM z.t;
		CREATE TEMP TABLE v AS SELECT * FROM m.u; SELECT * FROM v`
	if got := nearish(t, "--readonly", "--csv", "a.db", scratch); got != "x\n7\n" {
		t.Errorf("reading into scratch tables gives %q", got)
	}
}

func TestOutputOverwritesNoPartOfADatabase(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, db := range []string{"open.db", "attached.db", "closed.db"} {
		nearish(t, db, "PRAGMA journal_mode = wal; CREATE TABLE t (x)")
	}
	err := errors.Join(os.Symlink(".", "here"), os.Symlink("open.db-wal", "log.png"), os.Link("open.db", "hard.svg"),
		os.Symlink("log.png", "twice"), os.Symlink("closed.db-journal", "dangling.svg"))
	if err != nil {
		t.Fatal(err)
	}
	paths := []string{"log.png", "hard.svg", "twice", "dangling.svg", "here/empty.db-journal"}
	for _, db := range []string{"open.db", "attached.db", "closed.db", "empty.db"} {
		paths = append(paths, db, db+"-wal", db+"-shm", db+"-journal")
	}
	const start = "ATTACH 'attached.db' AS a; ATTACH 'empty.db' AS e; INSERT INTO main.t VALUES (1)"
	for _, path := range paths {
		for _, command := range []string{".output " + path, ".once " + path, ".plot --out " + path + " SELECT 1"} {
			if _, stderr, _ := try("", "open.db", start, command); !strings.Contains(stderr, "not be overwritten") {
				t.Fatalf("%s gives %q; want a refusal", command, stderr)
			}
		}
	}
	expect(t, "open.db", "SELECT count(*) FROM t", "63")
	nearish(t, "open.db", ".once brick-wal", "SELECT 1") // no database is called brick
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func TestOutputThatFailsIsAnError(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "in.csv", "id,x\n1,2\n1,3\n2,5\n2,7\n")
	for _, args := range [][]string{
		{"--help"}, {"--version"}, {"completion", "bash"}, {"warehouse"}, {"generate", "--objects", "1"},
		{"cookbook"}, {"cookbook", "tour"}, {"SELECT 1"}, {":memory:", ".help", "SELECT unreached"},
		{"plot", ":memory:", "SELECT dist_gaussian('[0, 0]', 1)"},
		{"import", ":memory:", "in.csv", "--table", "t"},
		{"load", ":memory:", "in.csv", "--table", "t", "--coords", "x"},
		{"check", "in.csv", "--id", "id", "--coords", "x"},
	} {
		var stderr strings.Builder
		status := cli.Run(args, strings.NewReader(""), fullDisk{}, &stderr)
		if status != 1 || !strings.Contains(stderr.String(), "no space left") {
			t.Errorf("%q: status %d and %q", args, status, &stderr)
		}
	}
	if _, err := os.Stat("/dev/full"); err != nil {
		return
	}
	for _, command := range []string{".help", ".cookbook", "SELECT 1", ".plot SELECT dist_gaussian('[0, 0]', 1)"} {
		if _, stderr, status := try("", ":memory:", ".output /dev/full", command); status != 1 {
			t.Errorf("%s into a full file: status %d and %q", command, status, stderr)
		}
	}
}
