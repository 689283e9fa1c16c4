package sqlfuncs_test

import (
	"database/sql"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/jmoiron/sqlx"
	"gonum.org/v1/gonum/stat"
)

// openTrack has fixes with gaps, ties in time, and two tracks.
func openTrack(t *testing.T, fixes int) *sqlx.DB {
	db := open(t, ":memory:")
	db.MustExec(`CREATE TABLE fixes AS SELECT value AS n, value % 2 AS track, value / 5 AS time, x,
			dist_gaussian(dist_point(x, cos(value)), 1 + value % 3) AS obj, dist_point(x, cos(value)) AS point
		FROM (SELECT value, iif(value % 11 = 3, NULL, round(value / 9.0 + 4 * sin(value), 1)) AS x
			FROM generate_series(1, ?))`, fixes)
	return db
}

// Each aggregate, as one number that every row moves.
var measures = []string{
	"dist_mean(dist_fuse(obj) %s, '[1, 2]')", "dist_var(dist_cloud(obj) %s, '[1, 2]')",
	"dist_var(dist_cloud(point, 1 + n %% 4) %s, '[1, 2]')", "median(x) %s", "percentile(x, 12.5) %s", "stddev(x) %s",
}

func checkFrame(t *testing.T, db *sqlx.DB, frame, members, asked string) {
	t.Helper()
	for _, measure := range measures {
		var rows []struct{ Got, Want sql.NullFloat64 }
		query := fmt.Sprintf(`SELECT got, (SELECT %s FROM fixes WHERE %s) AS want
			FROM (SELECT n AS i, track AS own, time AS now, %s AS got FROM fixes) WHERE %s`,
			fmt.Sprintf(measure, ""), members, fmt.Sprintf(measure, "OVER ("+frame+")"), asked)
		if err := db.Select(&rows, query); err != nil || len(rows) == 0 {
			t.Fatal(query, err)
		}
		for i, row := range rows {
			got, want := row.Got.Float64, row.Want.Float64
			if row.Got.Valid != row.Want.Valid || math.Abs(got-want) > 1e-6*math.Abs(want)+1e-12 {
				t.Errorf("%s over (%s), row %d: got %v, want %v", measure, frame, i+1, row.Got, row.Want)
				break
			}
		}
	}
}

func TestWindowsEqualTheirSubqueries(t *testing.T) {
	db := openTrack(t, 120)
	for frame, members := range map[string]string{
		"":           "true",
		"ORDER BY n": "n <= i",
		"ORDER BY n ROWS BETWEEN CURRENT ROW AND CURRENT ROW":         "n = i",
		"ORDER BY n ROWS 3 PRECEDING":                                 "n BETWEEN i - 3 AND i",
		"ORDER BY n ROWS BETWEEN 40 PRECEDING AND 30 FOLLOWING":       "n BETWEEN i - 40 AND i + 30",
		"ORDER BY n ROWS BETWEEN 2 FOLLOWING AND 9 FOLLOWING":         "n BETWEEN i + 2 AND i + 9",
		"ORDER BY n ROWS BETWEEN 9 PRECEDING AND 2 PRECEDING":         "n BETWEEN i - 9 AND i - 2",
		"ORDER BY n ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING": "n >= i",
		"ORDER BY n ROWS 2 PRECEDING EXCLUDE CURRENT ROW":             "i - n IN (1, 2)",
		"PARTITION BY track ORDER BY time RANGE 1 PRECEDING":          "track = own AND now - time IN (0, 1)",
		"ORDER BY time GROUPS BETWEEN 1 PRECEDING AND 1 FOLLOWING":    "abs(time - now) <= 1",
	} {
		checkFrame(t, db, frame, members, "true")
	}
}

// A frame that has grown large stops keeping its rows, unless one may yet leave.
func TestLargeFramesStillSlide(t *testing.T) {
	db := openTrack(t, 20_000)
	checkFrame(t, db, "ORDER BY time / 400 RANGE 8 PRECEDING", "now / 400 - time / 400 BETWEEN 0 AND 8", "i = 19999")
	checkFrame(t, db, "ORDER BY time / 1800", "time / 1800 <= now / 1800", "i = 19999")
}

func TestStatisticsMatchGonum(t *testing.T) {
	db := openTrack(t, 10_000)
	var values []float64
	if err := db.Select(&values, "SELECT x FROM fixes WHERE x NOTNULL"); err != nil {
		t.Fatal(err)
	}
	slices.Sort(values)
	place := 0.37 * float64(len(values)-1)
	low := values[int(place)]
	for call, want := range map[string]float64{
		"median(x)":          (values[len(values)/2] + values[(len(values)-1)/2]) / 2,
		"percentile(x, 0)":   values[0],
		"percentile(x, 100)": values[len(values)-1],
		"percentile(x, 37)":  low + (place-math.Floor(place))*(values[int(place)+1]-low),
		"stddev(x)":          stat.StdDev(values, nil),
		"stddev(x + 1e9)":    stat.StdDev(values, nil),
	} {
		var got float64
		if err := db.Get(&got, "SELECT "+call+" FROM fixes"); err != nil || math.Abs(got-want) > 1e-9*math.Abs(want) {
			t.Errorf("%s is %v, %v; want %v", call, got, err, want)
		}
	}
	expect(t, db, "SELECT median(x), stddev(x), dist_fuse(obj) FROM fixes WHERE n < 0", "NULL | NULL | NULL")
	expectError(t, db, "SELECT percentile(x, n) FROM fixes", "percentile", "the same in every row")
	expectError(t, db, "SELECT median('high')", "median", "high")
}

func TestSeries(t *testing.T) {
	db := open(t, ":memory:")
	for arguments, want := range map[string]string{
		"1, 3": "1,2,3", "3, 1": "NULL", "0, 10, 5": "0,5,10", "NULL, 3": "NULL", "-1, -3, -2": "-1,-3",
		"9223372036854775806, 9223372036854775807":                       "9223372036854775806,9223372036854775807",
		"-9223372036854775808, 9223372036854775807, 9223372036854775807": "-9223372036854775808,-1,9223372036854775806",
	} {
		expect(t, db, "SELECT group_concat(value) FROM generate_series("+arguments+")", want)
	}
	expect(t, db, "SELECT value FROM generate_series(5) LIMIT 2", "5\n6")
	expect(t, db, "SELECT count(*) FROM generate_series(1, 4) a, generate_series(1, a.value)", "10")
	expect(t, db, "SELECT count(*) FROM generate_series(1, 4) a, generate_series(1, 3)", "12")
	expect(t, db, "CREATE TABLE generate_series AS SELECT 7; SELECT * FROM generate_series", "7")
}
