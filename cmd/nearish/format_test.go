package main

import (
	"path/filepath"
	"testing"
)

// testdata has one database for each format version, and is never rewritten. Table
// objects has an object of every kind beside its JSON form, table answers has what
// that release said about each two of them, and table loaded came from a load.
func TestEveryReleasedFormatOpensWithTheSameAnswers(t *testing.T) {
	fixtures, _ := filepath.Glob("testdata/format-*.sqlite")
	if len(fixtures) == 0 {
		t.Fatal("no fixtures")
	}
	for _, fixture := range fixtures {
		folder := t.TempDir()
		db, more := filepath.Join(folder, "old.db"), filepath.Join(folder, "more.csv")
		write(t, db, read(t, fixture))
		expect(t, db, "SELECT count(DISTINCT dist_json(obj) ->> 'kind') FROM objects", "3")
		expect(t, db, `SELECT id FROM objects WHERE NOT dist_count(dist_from_json(json)) = dist_count(obj)
			OR NOT abs(dist_mean(dist_from_json(json), obj) - dist_mean(obj, obj)) <= 1e-9`, "")
		expect(t, db, `SELECT count(*) > 200, sum(abs(dist_mean(x.obj, y.obj) - mean) > 1e-12 * mean
				OR abs(dist_var(x.obj, y.obj) - variance) > 1e-9 * variance
				OR abs(dist_prob_within(x.obj, y.obj, r) - prob) > 1e-4)
			FROM answers JOIN objects AS x ON x.id = a JOIN objects AS y ON y.id = b`, "1,0")
		write(t, more, "id,x,y\n1,0,0\n")
		nearish(t, "load", db, more, "--table", "loaded", "--id", "id", "--coords", "x,y", "--append")
		expect(t, db, "SELECT dist_count(obj) FROM loaded WHERE id = 1", "101")
	}
}
