package sqlfuncs_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"example.com/nearish/core/testclouds"
	"example.com/nearish/sqlfuncs"
)

func TestEveryFunctionHasAnExampleThatHolds(t *testing.T) {
	db := open(t, ":memory:")
	db.MustExec(sqlfuncs.ExampleTables)
	for _, f := range sqlfuncs.Functions() {
		if !strings.Contains(f.Example.SQL, f.Name+"(") {
			t.Errorf("%s has no example", f.Name)
		}
		expect(t, db, f.Example.SQL, f.Example.Result)
	}
}

func TestBadInputNamesItsCause(t *testing.T) {
	db := open(t, ":memory:")
	db.MustExec(`CREATE TABLE t (id, obj); INSERT INTO t VALUES (1, ?);
		CREATE TABLE mixed (id, obj); INSERT INTO mixed VALUES (1, '[1]'), (2, '[1e9, 2]');
		CREATE TABLE bad (id, obj); INSERT INTO bad VALUES ('k', 7);
		CREATE TABLE bare (id); CREATE VIEW loop AS SELECT a AS id, '[1]' AS obj FROM dist_pairs('loop', 1, 1)`,
		testclouds.Generate(rand.New(rand.NewPCG(1, 1)), "ring", 2, 99).Object(t, false).Bytes())
	for _, bad := range badCalls {
		expectError(t, db, "SELECT "+bad.sql, bad.want)
	}
}

var badCalls = []struct{ sql, want string }{
	{"dist_mean('[1]', '[1, 2]')", "dist_mean: one object is 1-dimensional and another is 2-dimensional"},
	{"dist_mean('[1]')", "wrong number of arguments (1); want dist_mean(a, b)"},
	{"dist_mean('[1]', 5)", "argument 2 (b) is 5; want an object"},
	{"dist_mean('[1]', '[true]')", "want an object"},
	{"dist_mean('[]', '[1]')", "0 coordinates"},
	{"dist_mean(x'00ff', '[1]')", "a BLOB of 2 bytes; not a nearish object"},
	{"dist_dims(substr(obj, 1, 200)) FROM t", "damaged object: its checksum does not match its 200 bytes"},
	{"dist_cloud('abc', 1)", `dist_cloud: argument 1 (x) is the text "abc"; want a coordinate`},
	{"dist_point(1, 9e999)", "argument 2 (x) is +Inf"},
	{"dist_cloud('[1]', -2)", "argument 2 (weight) is -2"},
	{"dist_samples(obj) FROM t", "samples are gone"},
	{"dist_center('[1]', 2)", "want 1 to 1"},
	{"dist_prob_within('[1]', '[2]', -1)", "argument 3 (r) is -1; want a radius"},
	{"dist_prob_within('[1]', '[2]', 1, 'best')", `the text "best"; unknown method; want one of auto, exact`},
	{"dist_prob_within(obj, obj, 1, 'EXACT') FROM t", "dist_samples()"},
	{"* FROM dist_join('t', 't', 1e-9, 0.5, 'exact')", "dist_samples()"},
	{"* FROM dist_pairs('t', 1, 0)", "argument 3 (p) is 0; want a probability with 0 < p ≤ 1"},
	{"* FROM dist_pairs('t', 1, 1.5)", "argument 3 (p) is 1.5"},
	{"* FROM dist_pairs('t', 1)", "want dist_pairs(source, r, p"},
	{"* FROM dist_pairs('nothing', 1, 1)", "dist_pairs: no such table: nothing"},
	{"* FROM dist_pairs('no.thing', 1, 1)", "no such table: no.thing"},
	{"* FROM dist_pairs('bare', 1, 1)", `source "bare" has no such column: obj`},
	{"* FROM dist_pairs('mixed', 1, 1)", "1-dimensional and another is 2-dimensional"},
	{"* FROM dist_pairs('bad', 1, 1)", `whose id is the text "k" is 7`},
	{"dist_geo(120, 30)", "swapped"},
	{"dist_mean(dist_geo(1, 2), '[1, 2]')", "one object is geographic and another is 2-dimensional"},
	{"dist_mean(dist_geo(1, 2), '[1, 2, 3, 4]')", "one object is geographic"},
	{"dist_gaussian('[1, 2]', -1)", "a σ is -1"},
	{"dist_gaussian('[1, 2]', '[1, 2, 3]')", "the spread has 3 axes and the centre has 2"},
	{"dist_gaussian('[1, 2]', '[[1, 0.5], [0.4, 1]]')", "not symmetric"},
	{"dist_gaussian('[1, 2]', '[[1, 2], [2, 1]]')", "not positive semi-definite"},
	{"dist_gaussian('[1, 2, 3]', '[[1, 0.9, -0.9], [0.9, 1, 0.9], [-0.9, 0.9, 1]]')", "have the eigenvalue -0.8"},
	{"dist_gaussian('[1, 2]', '[[1, 0], [0]]')", "not square"},
	{"dist_gaussian(obj, 1) FROM t", "the centre must be a certain point"},
	{"dist_circle('[1, 2]', 3, 68)", "argument 3 (confidence) is 68"},
	{"dist_box('[1]', '[[1]]')", "want a number or a JSON array"},
	{"dist_cdf(dist_box('[1, 2]', 1), dist_box('[0, 0]', 1), 1, 'exact')", "against boxes in one"},
	{"* FROM loop", "refers to itself"},
}

func TestNullInGivesNullOut(t *testing.T) {
	db := open(t, ":memory:")
	expect(t, db, `SELECT dist_mean(NULL, '[1]'), dist_point(1, NULL), dist_cdf('[1]', 'bad', NULL),
		dist_cloud(NULL), dist_cloud('[1]', 0)`,
		"NULL | NULL | NULL | NULL | NULL")
	expect(t, db, `SELECT dist_gaussian('[1, 2]', NULL), dist_gaussian('[1, 2]', json_array(1, NULL)),
		dist_dims(json_array(NULL)), dist_gaussian('[1, 2]', '[[1, null], [null, 1]]'),
		dist_circle(dist_geo(1, 2), NULL, 0.5), dist_geo(1, 2, NULL)`,
		"NULL | NULL | NULL | NULL | NULL | NULL")
	expect(t, db, "SELECT count(*) FROM dist_pairs('t', NULL, 1)", "0")
}

func TestScalarsWorkInViewsTriggersAndIndexes(t *testing.T) {
	db := open(t, ":memory:?_pragma=trusted_schema(0)")
	db.MustExec(`CREATE TABLE t (obj, x AS (dist_center(obj, 1)) CHECK (dist_dims(obj) = 2));
		CREATE TABLE log (mean);
		CREATE INDEX by_mean ON t (dist_mean(obj, '[0, 0]'));
		CREATE TRIGGER note AFTER INSERT ON t BEGIN INSERT INTO log VALUES (dist_mean(new.obj, '[0, 0]')); END;
		CREATE VIEW near AS SELECT x FROM t WHERE dist_prob_within(obj, '[0, 0]', 5) = 1;
		INSERT INTO t VALUES (dist_point(3, 4)), (dist_point(6, 8))`)
	expect(t, db, `SELECT (SELECT x FROM near), (SELECT sum(mean) FROM log), x
		FROM t INDEXED BY by_mean WHERE dist_mean(obj, '[0, 0]') = 100`, "3 | 125 | 6")
}
