package main

import (
	"strings"
	"testing"
)

var replacements = map[string]string{
	"a.csv": "id,v\n1,a\n2,b\n", "b.csv": "id,v\n1,c\n3,c\n", "lost.csv": "id,w\n1,a\n2,b\n",
}

func TestReplaceKeepsWhatTheUserAdded(t *testing.T) {
	for _, command := range []string{"import", "load --id id --coords id"} {
		d := newDesk(t, replacements)
		d.run(command + " a.csv --table t")
		d.expect(`CREATE INDEX "by v" ON t (v); CREATE TABLE log (v); CREATE VIEW vs AS SELECT v FROM t;
			CREATE VIEW broken AS SELECT v FROM nothing_here;
			CREATE TRIGGER g AFTER INSERT ON T BEGIN INSERT INTO log VALUES (new.v); END`, "")
		d.run(command + " b.csv --table t --replace")
		d.expect(`INSERT INTO t (id, v) VALUES (9, 'z'); SELECT * FROM log; SELECT count(*) FROM vs;
			SELECT count(*) FROM t INDEXED BY "by v" WHERE v = 'c'`, "z\n3\n2")
		d.refuse(command+" b.csv --table vs --replace", `drop the view "vs" first`)
	}
}

func TestReplaceNamesWhatItCannotKeep(t *testing.T) {
	for _, c := range []struct{ sql, file, want string }{
		{`CREATE INDEX i ON t ("v")`, "lost.csv", `index "i": it uses column "v"`},
		{`CREATE INDEX i ON t (id) WHERE "v" > 1; CREATE VIEW b AS SELECT * FROM gone`, "lost.csv", `index "i"`},
		{"CREATE UNIQUE INDEX i ON t (v)", "b.csv", `index "i"`},
		{"CREATE TRIGGER g AFTER DELETE ON t BEGIN SELECT old.v; END", "lost.csv", `trigger "g"`},
		{"CREATE VIEW w AS SELECT v FROM t", "lost.csv", `view "w"`},
		{"CREATE VIEW a AS SELECT * FROM t; CREATE VIEW w AS SELECT v FROM a", "lost.csv", `view "w"`},
		{"ALTER TABLE t ADD n CHECK (v != 'c') DEFAULT 1", "b.csv", "CHECK constraint failed"},
		{"ALTER TABLE t ADD n CHECK (n > 0)", "b.csv", `such as CHECK: the new rows lack column "n"`},
		{"CREATE UNIQUE INDEX i ON t (id); CREATE TABLE c (p REFERENCES t (id)); INSERT INTO c VALUES (2)",
			"b.csv", `table "c": its foreign key`},
	} {
		d := newDesk(t, replacements)
		d.run("import a.csv --table t")
		d.expect(c.sql, "")
		const state = "SELECT sql FROM sqlite_schema; SELECT * FROM t"
		before := nearish(t, "test.db", state)
		d.refuse("import --table t --replace "+c.file, c.want)
		if after := nearish(t, "test.db", state); after != before {
			t.Errorf("%s: the database became\n%s", c.sql, after)
		}
	}
}

func TestReplaceKeepsConstraintsAndDoesNotCascade(t *testing.T) {
	newDesk(t, replacements)
	stdout, stderr, _ := try(`PRAGMA foreign_keys = ON;
CREATE TABLE t (id INTEGER PRIMARY KEY, v);
CREATE TABLE child (parent REFERENCES t ON DELETE CASCADE);
CREATE TEMP TRIGGER g AFTER DELETE ON t BEGIN SELECT 1; END;
INSERT INTO t VALUES (1, 'old'); INSERT INTO child VALUES (1);
.import b.csv --table t --replace
SELECT v, foreign_keys, (SELECT name FROM temp.sqlite_schema) FROM child JOIN t ON id = parent, pragma_foreign_keys;
DELETE FROM t; SELECT count(*) FROM child;
`, "test.db", "--csv", "--noheader")
	if !strings.HasSuffix(stdout, "\nc,1,g\n0\n") {
		t.Errorf("got %s%s", stdout, stderr)
	}
}
