package main

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestAnIndexStaysSoundBetweenProcessors(t *testing.T) {
	folder := t.TempDir()
	db := filepath.Join(folder, "moved.db")
	fixes := filepath.Join(folder, "fixes.csv")
	generated, _, _ := try("", "generate")
	write(t, fixes, generated)
	nearish(t, "load", db, fixes, "--table", "t", "--id", "id", "--coords", "x,y")
	nearish(t, db, "CREATE INDEX i ON t (dist_expected(obj, '[0,0]'))")

	const check = "SELECT integrity_check = 'ok' AS sound FROM pragma_integrity_check LIMIT 1"
	want := nearish(t, db, "SELECT 1 AS sound")
	portable := program(t, db, check)
	portable.Env = append(portable.Env, "GODEBUG=cpu.all=off")
	got, err := portable.Output()
	if err != nil || string(got) != want {
		t.Errorf("with the portable kernels: got %s, %v", got, err)
	}
	attach := "ATTACH '" + strings.ReplaceAll(db, "'", "''") + "' AS moved"
	if got := nearish(t, ":memory:", attach, check); got != want {
		t.Errorf("back again, and attached: got %s", got)
	}
}
