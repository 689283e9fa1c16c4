package sqlfuncs_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/jmoiron/sqlx"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/object"
)

// openUnindexed returns one connection that keeps no index, and a table l of so many
// objects. id repeats, and obj is some SQL of n, which counts from 1.
func openUnindexed(t *testing.T, count int, obj string) *sqlx.DB {
	db := open(t, ":memory:?_index_memory=0")
	db.SetMaxOpenConns(1)
	db.MustExec(numbered("l", count, obj))
	return db
}

func numbered(table string, count int, obj string) string {
	return fmt.Sprintf(`CREATE TABLE %s AS WITH RECURSIVE c (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c LIMIT %d)
		SELECT n * 7 %% 5003 AS id, %s AS obj FROM c`, table, count, obj)
}

func TestALongScanEqualsPlainSQL(t *testing.T) {
	for _, obj := range []string{
		"dist_gaussian(dist_point(n * 37 % 101, n * 53 % 103), 0.1 + n % 7)",
		"dist_point(6000 - n, 0)",                           // each row is the nearest so far
		"dist_point(n % 3, 0)",                              // more ties than a shortlist holds
		"dist_gaussian(dist_point(n % 11, 0), 50 + n % 13)", // bounds that exclude nothing
		"CASE n % 3 WHEN 0 THEN json_array(n % 50, 1) WHEN 1 THEN dist_point(n % 70, 1) END", // text and NULL
	} {
		db := openUnindexed(t, 6000, obj)
		const q = "'[1, 1]'"
		expectBothWays(t, db, "SELECT * FROM dist_range('l', "+q+", 20, 0.05)",
			mustQuery(t, db, "SELECT id, dist_prob_within(obj, "+q+", 20) AS prob FROM l WHERE prob >= 0.05"))
		db.MustExec(`CREATE TABLE truth AS SELECT id, row_number() OVER (ORDER BY radius, id) AS rank, radius
			FROM (SELECT id, dist_radius(obj, ` + q + ", 0.3) AS radius FROM l WHERE obj NOTNULL LIMIT -1)")
		for call, plain := range map[string]string{
			", 3, 0.3)":   "LIMIT 3",
			", 700, 0.3)": "LIMIT 700",
			") WHERE arg_p = 0.3 AND id % 500 = 0 LIMIT 6": "WHERE id % 500 = 0 LIMIT 6",
		} {
			expectBothWays(t, db, "SELECT * FROM dist_knn('l', "+q+call, mustQuery(t, db, "SELECT * FROM truth "+plain))
		}
	}
}

func TestALongScanOfMixedSpacesEqualsPlainSQL(t *testing.T) {
	rng := rand.New(rand.NewPCG(8, 8))
	db := openUnindexed(t, 1, "NULL")
	for _, objects := range slices.Concat(populations(t, rng, 24, false)[3:], mixed(t, rng)) {
		store(t, db, "l", slices.Repeat(objects, 1+1100/len(objects)))
		checkRangeAndKNN(t, db, objects[1], 4, 0.2, 9, distance.Auto)
	}
}

func mixed(t *testing.T, rng *rand.Rand) [][]object.Object {
	return [][]object.Object{someWithHeights(t, rng, 12), someScaled(t, rng, 12)}
}

func TestAScanFailsAsAnIndexDoes(t *testing.T) {
	const damaged = "CAST(dist_point(1, 2) || 'x' AS BLOB)"
	for _, faults := range [][2]string{
		{damaged, "7"},
		{"x'00'", damaged},
		{"dist_point(1)", damaged},
		{"dist_geo(1, 2)", "dist_point(1, 2, 3)"},
		{"NULL", "dist_geo(1, 2)"},
		{"NULL", "'[1, '"},
		{"NULL", "NULL"}, // only the query is at fault
	} {
		for _, count := range []int{30, 3000} {
			const obj = "CASE n WHEN %d THEN %s WHEN %d THEN %s ELSE dist_point(n, 0) END"
			db := openUnindexed(t, count, fmt.Sprintf(obj, count/2, faults[0], count, faults[1]))
			for _, q := range []string{"'[1, 0]'", "'[1]'", "dist_geo(1, 2)"} {
				for _, call := range []string{"dist_range('l', " + q + ", 9, 0.5)", "dist_knn('l', " + q + ")"} {
					sql := "SELECT * FROM " + call + " LIMIT 1"
					_, scanned := query(db, sql)
					_, indexed := query(db, withIndex(sql))
					isSound := faults[1] == "NULL" && q == "'[1, 0]'"
					if fmt.Sprint(scanned) != fmt.Sprint(indexed) || (scanned == nil) != isSound {
						t.Errorf("%s with %v\nscanned: %v\nindexed: %v", sql, faults, scanned, indexed)
					}
				}
			}
		}
	}
}

func TestOpenNearestRowsDoNotMeetLaterWrites(t *testing.T) {
	for _, own := range []bool{true, false} {
		db := open(t, t.TempDir()+"/a.db?_journal=wal&_sync=off&_index_memory=0")
		db.MustExec(numbered("l", 3000, "dist_point(n)"))
		conn, err := db.Connx(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		var writer sqlx.ExecerContext = db
		if own {
			writer = conn
		}
		rows, err := conn.QueryContext(t.Context(), "SELECT radius FROM dist_knn('l', '[0]')")
		if err != nil {
			t.Fatal(err)
		}
		count := 0
		for rows.Next() {
			count++
			var radius int
			if err := rows.Scan(&radius); err != nil || radius != count {
				t.Fatalf("row %d has the radius %d, %v", count, radius, err)
			}
			if count == 2 {
				sqlx.MustExecContext(t.Context(), writer, "DELETE FROM l WHERE id % 2")
			}
		}
		if err := errors.Join(rows.Err(), conn.Close()); err != nil || count != 3000 {
			t.Errorf("own %v: got %d rows, %v", own, count, err)
		}
	}
}

func TestAStatementThatWritesScansOneState(t *testing.T) {
	db := openUnindexed(t, 3000, "dist_point(n)")
	// Each row is moved before the next call, and each call reads past a shortlist.
	db.MustExec(`UPDATE l SET obj = dist_point(-9), id = (
		SELECT sum(radius) FROM dist_knn('l', dist_point(l.rowid * 0))) WHERE rowid < 3`)
	expect(t, db, "SELECT CAST(id AS INTEGER) FROM l LIMIT 2", "4501500\n4501500")
}

func TestAStatementThatWritesDoesNotIndexAChangingTable(t *testing.T) {
	db := openPool(t, 1<<30)
	writer := members(t, db, 1)[0]
	for range 5 {
		writer.run("DELETE FROM t WHERE rowid = (SELECT max(rowid) FROM t)")
		writer.run("INSERT INTO u SELECT id, NULL FROM dist_range('t', '[0]', 2, 1)")
		if indexed, _ := writer.state("t"); indexed {
			t.Error("a table that keeps changing was indexed")
		}
	}
	expect(t, db, "SELECT count(*) FROM u", "210")
}

func TestAViewThatChangesByItselfIsRankedAsOneState(t *testing.T) {
	for _, place := range []string{"random() % 1000", "(unixepoch('subsec') * 1000 + id) * 7919 % 1000"} {
		db := openUnindexed(t, 3000, "NULL")
		db.MustExec("CREATE VIEW v AS SELECT id, dist_point(" + place + ") AS obj FROM l")
		expect(t, db, "SELECT count(*), count(DISTINCT id) FROM dist_knn('v', '[0]')", "3000 | 3000")
	}
}
