package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"example.com/nearish/cmd/internal/cli"
)

const beProgram = "NEARISH_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(beProgram) != "" {
		main()
	}
	os.Exit(m.Run())
}

// program is nearish as a process of its own.
func program(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(self, args...)
	cmd.Env = append(os.Environ(), beProgram+"=1")
	return cmd
}

func try(stdin string, args ...string) (stdout, stderr string, status int) {
	var out, errs strings.Builder
	status = cli.Run(args, strings.NewReader(stdin), &out, &errs)
	return out.String(), errs.String(), status
}

// nearish runs a command that must succeed, and returns all that it prints.
func nearish(t *testing.T, args ...string) string {
	t.Helper()
	stdout, stderr, status := try("", args...)
	if status != 0 {
		t.Fatalf("%q: status %d: %s", args, status, stderr)
	}
	return stdout + stderr
}

func expect(t *testing.T, db, sql, want string) {
	t.Helper()
	if got := strings.TrimSpace(nearish(t, db, "--csv", "--noheader", sql)); got != want {
		t.Errorf("%s\ngot  %s\nwant %s", sql, got, want)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}
