package main

import (
	"fmt"
	"path/filepath"
	"testing"
)

// compareAnswers counts those that differ by more than one of the conditions put in it allows.
const compareAnswers = `SELECT count(*) > 200, sum(NOT CASE %s ELSE same_moments AND miss <= 1e-4 END)
	FROM (SELECT *,
		abs(mean_now - mean) <= 1e-12 * mean AND abs(variance_now - variance) <= 1e-9 * variance AS same_moments
		FROM (SELECT mean, variance, dist_mean(x.obj, y.obj) AS mean_now, dist_var(x.obj, y.obj) AS variance_now,
			abs(dist_prob_within(x.obj, y.obj, r) - prob) AS miss,
			x.json || y.json LIKE '%%"uniform"%%' AS boxes,
			(x.json ->> 'geographic' IS 1) * (dist_dims(x.obj) + dist_dims(y.obj) - 4) AS heights
		FROM answers JOIN objects AS x ON x.id = a JOIN objects AS y ON y.id = b))`

const unchanged = "WHEN 0 THEN 0"

// The answers that CHANGELOG.md lists: a height against none no longer counts, one of a
// metre widens arcs by a sixth of a millionth, and boxes were off by some thousandths.
const changedSinceFormat1 = `WHEN heights = 1 THEN mean_now < mean
	WHEN heights = 2 THEN abs(mean_now / mean - 1) < 1e-6 AND abs(variance_now / variance - 1) < 1e-6 AND miss < 3e-3
	WHEN boxes THEN same_moments AND miss < 3e-3`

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
		changes := unchanged
		if filepath.Base(fixture) == "format-1.sqlite" {
			changes = changedSinceFormat1
		}
		expect(t, db, fmt.Sprintf(compareAnswers, changes), "1,0")
		write(t, more, "id,x,y\n1,0,0\n")
		nearish(t, "load", db, more, "--table", "loaded", "--id", "id", "--coords", "x,y", "--append")
		expect(t, db, "SELECT dist_count(obj) FROM loaded WHERE id = 1", "101")
	}
}

// The fixture has one cloud 600 km down, as a summary and as its samples, and a Gaussian beside it.
func TestASummaryWithHeightsFromFormat1AgreesWithItsSamples(t *testing.T) {
	db := filepath.Join(t.TempDir(), "old.db")
	write(t, db, read(t, "testdata/heights-in-format-1.sqlite"))
	expect(t, db, "SELECT abs(dist_center(summary, 3) - dist_center(samples, 3)) < 1e-4 FROM deep", "1")
	expect(t, db, `SELECT abs(dist_mean(dist_from_json(gaussian), dist_geo(-18, 180, -6e5)) - 65) < 1e-6
		FROM deep`, "1")
	for _, partner := range []string{"dist_from_json(gaussian)", "dist_gaussian(dist_geo(-18, 180), 9)"} {
		expect(t, db, `SELECT abs(dist_mean(summary, q) / dist_mean(samples, q) - 1) < 1e-4,
				abs(dist_var(summary, q) / dist_var(samples, q) - 1) < 0.1,
				abs(dist_prob_within(summary, q, 22) - dist_prob_within(samples, q, 22)) < 0.01,
				dist_prob_within(samples, q, 22) BETWEEN 0.2 AND 0.8
			FROM (SELECT *, `+partner+` AS q FROM deep)`, "1,1,1,1")
	}
}

// Table t of each fixture has 200 fixes on Earth, some with heights, and a stored index.
func TestEveryVersionOfTheStoredIndexIsUsedAsItIs(t *testing.T) {
	fixtures, _ := filepath.Glob("testdata/stored-index-*.sqlite")
	if len(fixtures) == 0 {
		t.Fatal("no fixtures")
	}
	const compare = `SELECT count(*) > 9, group_concat(id) = (SELECT group_concat(id ORDER BY rowid) FROM t
			WHERE dist_prob_within(obj, dist_geo(52.001, 5.0004), 30) >= 0.8), dist_create_index('t')
		FROM dist_range('t', dist_geo(52.001, 5.0004), 30, 0.8)`
	for _, fixture := range fixtures {
		db := filepath.Join(t.TempDir(), "old.db")
		write(t, db, read(t, fixture))
		expect(t, db, compare, "1,1,0")
		nearish(t, db, "UPDATE t SET obj = dist_gaussian(dist_geo(52.001, 5 + rowid * 1e-5), 2) WHERE rowid % 2")
		expect(t, db, compare, "1,1,0")
	}
}
