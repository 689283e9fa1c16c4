package sqlfuncs_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/jmoiron/sqlx"
)

// A timeColumn spells a whole number of ticks in SQL, as a time and as a window.
type timeColumn struct {
	time   string // of the columns tick and zone, which is in hours
	window string // of a number of ticks
}

var timeColumns = map[string]timeColumn{
	"integers":    {"tick - 500", "%d"},
	"reals":       {"iif(tick % 4, tick / 4.0, tick / 4)", "%d / 4.0"},
	"nanoseconds": {"1700000000000000001 + tick", "%d"},
	"Unix millis": {"1700000000000 + 1001 * tick", "(%d * 1.001) || 's'"},
	"dates": {
		"strftime('%FT%H:%M:%f', 1709251150 + 3600 * zone + tick / 10.0, 'unixepoch') || printf('%+03d:00', zone)",
		"%d / 10.0",
	},
}

// storeFixes makes a table of fixes on a few tracks, of every sort that can share one on Earth.
func storeFixes(db *sqlx.DB, rng *rand.Rand, table string, fixes, ticks int) {
	tx := db.MustBegin()
	tx.MustExec("CREATE TABLE " + table + " (id, tick, zone, obj)")
	tx.MustExec(fmt.Sprintf("CREATE INDEX %[1]s_tick ON %[1]s (tick)", table))
	ids := []any{1, 2, 2.5, "a", "b", nil}
	for range fixes {
		tx.MustExec("INSERT INTO "+table+` VALUES (?1, nullif(?2, 7), ?3, CASE ?4
			WHEN 0 THEN dist_geo(?5, ?6) WHEN 1 THEN dist_geo(?5, ?6, 3 * ?3)
			WHEN 2 THEN dist_gaussian(dist_geo(?5, ?6), 5) WHEN 3 THEN dist_gaussian(dist_geo(?5, ?6, ?3), 2) END)`,
			ids[rng.IntN(len(ids))], rng.IntN(ticks), rng.IntN(9)-4, rng.IntN(5),
			5e-4*rng.Float64(), 5e-4*rng.Float64())
	}
	_ = tx.Commit()
}

// plainMatches joins two tables of fixes on their ticks.
const plainMatches = `SELECT x.id AS a, y.id AS b, dist_prob_within(x.obj, y.obj, 15) AS prob,
	min(x.tick, y.tick) AS first, max(x.tick, y.tick) AS last
	FROM l AS x JOIN %s AS y ON y.tick BETWEEN x.tick - %[2]d AND x.tick + %[2]d WHERE prob >= 0.4`

// plainContacts starts a contact at each hit that begins more than a gap after all those before it.
const plainContacts = `SELECT a, b, min(first), max(last), count(*), max(prob) FROM (
	SELECT *, sum(starts) OVER (PARTITION BY a, b ORDER BY first) AS contact FROM (
		SELECT *, coalesce(first - max(last) OVER earlier > ?, 1) AS starts FROM hits
		WINDOW earlier AS (PARTITION BY a, b ORDER BY first GROUPS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)))
	GROUP BY a, b, contact ORDER BY 1, 2, 3`

// checkWindow sets the joins and the contacts of tables l and r beside plain SQL, for each kind of time.
func checkWindow(t *testing.T, db *sqlx.DB, window, gap int) {
	t.Helper()
	db.MustExec("DROP TABLE IF EXISTS hits")
	db.MustExec("CREATE TABLE hits AS " + fmt.Sprintf(plainMatches, "l", window) + " AND a < b")
	pairs := mustQuery(t, db, "SELECT a, b, prob FROM hits ORDER BY 1, 2, 3")
	join := mustQuery(t, db, "SELECT a, b, prob FROM ("+fmt.Sprintf(plainMatches, "r", window)+") ORDER BY 1, 2, 3")
	contacts := mustQuery(t, db, plainContacts, gap)
	if pairs == "" || join == "" {
		t.Fatalf("nothing matches within %d", window)
	}
	for name, column := range timeColumns {
		t.Run(fmt.Sprintf("%s within %d", name, window), func(t *testing.T) {
			for _, table := range []string{"l", "r"} {
				db.MustExec(fmt.Sprintf(`DROP TABLE IF EXISTS timed_%[1]s; CREATE TABLE timed_%[1]s AS
					SELECT *, iif(tick NOTNULL, %[2]s, NULL) AS time FROM %[1]s`, table, column.time))
			}
			db.MustExec("CREATE INDEX by_time ON timed_l (time)")
			w, g := fmt.Sprintf(column.window, window), fmt.Sprintf(column.window, gap)
			expect(t, db, "SELECT * FROM dist_pairs('timed_l', 15, 0.4, 'auto', 'time', "+w+") ORDER BY 1, 2, 3", pairs)
			expect(t, db, "SELECT * FROM dist_join('timed_l', 'timed_r', 15, 0.4, 'auto', 'time', "+w+
				") ORDER BY 1, 2, 3", join)
			expect(t, db, `SELECT a, b, (SELECT tick FROM timed_l WHERE time = began),
				(SELECT tick FROM timed_l WHERE time = ended), hits, prob
				FROM dist_contacts('timed_l', 15, 0.4, `+w+", "+g+") ORDER BY 1, 2, 3", contacts)
		})
	}
}

func TestWindowsEqualPlainSQL(t *testing.T) {
	db, rng := open(t, ":memory:"), rand.New(rand.NewPCG(1, 1))
	storeFixes(db, rng, "l", 300, 100)
	storeFixes(db, rng, "r", 200, 130)
	for _, windowAndGap := range [][2]int{{0, 0}, {0, 9}, {3, 3}, {7, 0}, {29, 1}, {1e6, 0}} {
		checkWindow(t, db, windowAndGap[0], windowAndGap[1])
	}
}

// Long tracks are searched a stretch at a time, so some pairs and contacts straddle two.
func TestWindowsEqualPlainSQLOnLongTracks(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	db, rng := open(t, ":memory:"), rand.New(rand.NewPCG(2, 2))
	storeFixes(db, rng, "l", 12_000, 5000)
	storeFixes(db, rng, "r", 6000, 5500)
	checkWindow(t, db, 3, 20)

	const contacts = "SELECT * FROM dist_contacts('timed_l', 15, 0.4, 3)"
	want := mustQuery(t, db, contacts)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(7))
	expect(t, db, contacts, want)
}

func TestTracksThatStayInOnePlace(t *testing.T) {
	db := open(t, ":memory:")
	db.MustExec(`CREATE TABLE nests AS WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n LIMIT 15000)
		SELECT i % 3 AS id, i / 3 AS time, json_array(i % 3 * (i % 3)) AS obj FROM n;
		CREATE VIEW early AS SELECT * FROM nests WHERE time < 100`)
	expect(t, db, "SELECT * FROM dist_contacts('nests', 2, 1, 1)", "0 | 1 | 0 | 4999 | 14998 | 1")
	expect(t, db, "SELECT count(*), max(hits) FROM dist_contacts('nests', 2, 1, 0)", "5000 | 1")
	expect(t, db, "SELECT * FROM dist_contacts('early', 2, 1, 9e999)", "0 | 1 | 0 | 99 | 10000 | 1")
	expect(t, db, "SELECT count(*) FROM dist_join('nests', 'nests', 2, 1, 'auto', 'time', 1)", fmt.Sprint(5*14998))
	expect(t, db, "SELECT count(*) FROM (SELECT * FROM dist_pairs('nests', 2, 1, 'auto', 'time', 9) LIMIT 3)", "3")
}

func TestAWindowThatHoldsVeryManyFixes(t *testing.T) {
	db := open(t, ":memory:")
	db.MustExec(`CREATE TABLE crowd AS WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n LIMIT 60000)
		SELECT i AS id, i / 20000 AS time, json_array(i % 20000) AS obj FROM n`)
	expect(t, db, "SELECT b - a, count(*) FROM dist_pairs('crowd', 0, 1, 'auto', 'time', 1) GROUP BY 1",
		"20000 | 40000")
}

// twoFixes makes a source of two fixes in one place.
func twoFixes(db *sqlx.DB, first, second string) {
	db.MustExec(fmt.Sprintf(`DROP TABLE IF EXISTS two; CREATE TABLE two (id, time, obj);
		INSERT INTO two VALUES ('a', %s, '[0]'), ('b', %s, '[0]')`, first, second))
}

func TestFixesExactlyAWindowApartCount(t *testing.T) {
	db := open(t, ":memory:")
	for _, c := range []struct{ first, second, enough, tooShort string }{
		{"'2024-01-01 00:00:00.1'", "'2024-01-01T01:00:00.4+01:00'", "0.3", "0.299999999"},
		{"'2024-01-01 00:00:00.999999999'", "'2024-01-01 00:00:01Z'", "1e-9", "0"},
		{"'0001-01-01'", "'9999-01-01 00:00:00.5'", "315506361600.5", "315506361600.4"},
		{"'10:00'", "'10:01:30'", "'1.5m'", "'89999ms'"},
		{"1700000000000000001", "1700000001001000001", "'1.001s'", "1000999999"},
		{"1700000000.25", "1700000000.5", "'250ms'", "'249ms'"},
		{"-9223372036854775807", "0", "9223372036854775807", "9223372036854775806"},
		{"-9223372036854775807", "9223372036854775807", "2e19", "9223372036854775807"},
		{"1", "2", "'1'", "0.9999999999"},
		{"'9'", "'10.5'", "1.5", "'0s'"},
	} {
		twoFixes(db, c.first, c.second)
		const contacts = "SELECT quote(began), quote(ended) FROM dist_contacts('two', 0, 1, %s)"
		expect(t, db, fmt.Sprintf(contacts, c.enough), c.first+" | "+c.second)
		expect(t, db, fmt.Sprintf(contacts, c.tooShort), "")
	}
}

// Each text is a date with one byte changed, dropped or added, so most are barely right or barely wrong.
func TestDatesAreReadAsSQLiteReadsThem(t *testing.T) {
	db, rng := open(t, ":memory:"), rand.New(rand.NewPCG(3, 3))
	dates := []string{
		"2023-02-28", "-0044-03-15 23:59", "2024-12-31T24:00:00Z", "1969-07-20 20:17:40.5 -04:30 ", "12:30:15.25+14:00",
		"24:00:00.0",
	}
	const bytes = "0123456789:-+. TZz"
	for range 400 {
		date := dates[rng.IntN(len(dates))]
		at := rng.IntN(len(date))
		date = date[:at] + strings.Repeat(string(bytes[rng.IntN(len(bytes))]), rng.IntN(2)) + date[at+rng.IntN(2):]
		twoFixes(db, "'"+date+"'", "strftime('%Y-%m-%d %H:%M:%f', julianday('"+date+"'))")
		db.MustExec("UPDATE two SET time = '-0' || substr(time, 2) WHERE id = 'b' AND time GLOB '-???-*'")
		const hits = "SELECT hits FROM dist_contacts('two', 0, 1, 0)"
		if mustQuery(t, db, "SELECT julianday(?)", date) == "NULL" {
			expectError(t, db, hits, date)
		} else if got, err := query(db, hits); got != "1" {
			t.Errorf("%q is not the time that SQLite reads: %v", date, err)
		}
	}
}

func TestBadTimesAndWindowsAreNamed(t *testing.T) {
	db := open(t, ":memory:")
	const row = `in "two", the column "time" of a row whose id is the text "b" is `
	for _, c := range []struct{ second, call, want string }{
		{"'noon'", "dist_contacts('two', 1, 1, 1)", row + `the text "noon"; want a finite number, or a date`},
		{"'now'", "dist_contacts('two', 1, 1, 1)", row + `the text "now"`},
		{"x'00'", "dist_pairs('two', 1, 1, 'auto', 'time', 1)", row + "a BLOB"},
		{"9e999", "dist_contacts('two', 1, 1, 1)", row + "+Inf"},
		{"'2024-01-01'", "dist_contacts('two', 1, 1, 1)", "all numbers or all dates"},
		{"2", "dist_join('two', 'dated', 1, 1, 'auto', 'time', 1)", "one source has dates and the other has numbers"},
		{"2", "dist_pairs('two', 1, 1, 'auto', 'time', -1)", "argument 6 (window) is -1; want a number that is not"},
		{"2", "dist_contacts('two', 1, 1, '-5s')", "argument 4 (window)"},
		{"2", "dist_contacts('two', 1, 1, 1, '1mo')", "argument 5 (gap)"},
		{"2", "dist_contacts('two', 1, 1, '5s')", "argument 4 (window) is 5s; the times are neither dates nor Unix"},
		{"2", "dist_contacts('timeless', 1, 1, 1)", "no such column: time"},
		{"2", "dist_contacts('mixed', 1, 1, 0)", "1-dimensional and another is 2-dimensional"},
		{"2", "dist_join('two', 'flat', 1, 1, 'auto', 'time', 0)", "1-dimensional and another is 2-dimensional"},
	} {
		twoFixes(db, "1", c.second)
		db.MustExec(`CREATE VIEW IF NOT EXISTS dated AS SELECT id, '10:00' AS time, obj FROM two;
			CREATE VIEW IF NOT EXISTS timeless AS SELECT id, obj FROM two;
			CREATE VIEW IF NOT EXISTS flat AS SELECT id, 99 AS time, '[0, 0]' AS obj FROM two;
			CREATE VIEW IF NOT EXISTS mixed AS SELECT * FROM two UNION ALL SELECT * FROM flat`)
		expectError(t, db, "SELECT * FROM "+c.call, c.want)
	}
}

func TestNullsMatchNothingInAWindow(t *testing.T) {
	db := open(t, ":memory:")
	twoFixes(db, "NULL", "NULL")
	expect(t, db, "SELECT * FROM dist_contacts('two', 1, 1, '1h')", "")
	db.MustExec("UPDATE two SET time = 1")
	expect(t, db, "SELECT * FROM dist_contacts('two', 1, 1, 0)", "a | b | 1 | 1 | 1 | 1")
	expect(t, db, "SELECT * FROM dist_contacts('two', 1, 1, NULL)", "")
}
