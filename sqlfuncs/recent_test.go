package sqlfuncs_test

import "testing"

func TestARepeatedStatementDoesWhatANewOneWould(t *testing.T) {
	db := open(t, ":memory:")
	db.SetMaxOpenConns(1)
	const all = "SELECT * FROM t WHERE a > ?"
	for _, step := range []struct{ change, want string }{
		{"CREATE TABLE t AS SELECT 1 AS a", "1"},
		{"ALTER TABLE t ADD b DEFAULT 2", "1 | 2"},
		{"CREATE TEMP TABLE t AS SELECT 3 AS a", "3"},
		{"DROP TABLE t; DROP TABLE t; ATTACH ':memory:' AS o; CREATE TABLE o.t AS SELECT 4 AS a", "4"},
		{"CREATE TABLE t AS VALUES (5); ALTER TABLE t RENAME column1 TO a", "5"},
		{"DETACH o", "5"},
	} {
		db.MustExec(step.change)
		expect(t, db, all, step.want, 0)
		expect(t, db, all, "", 9)
	}

	tx := db.MustBegin()
	defer tx.Rollback() //nolint:errcheck // nothing was written
	outer, err := tx.Query(all, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer outer.Close()
	expect(t, tx, all, "", 9)
	if !outer.Next() {
		t.Errorf("running it a second time ended the first: %v", outer.Err())
	}
}
