package sqlfuncs_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/object"
	"example.com/nearish/core/testclouds"
)

// scaledPoint is SQL for the point whose numbers, already scaled, are coords.
func scaledPoint(coords, scales string) string {
	return fmt.Sprintf("dist_from_json(json_set(dist_json(%s), '$.scales', json(%s)))", coords, scales)
}

func TestHeightsCountOnlyIfBothHaveThem(t *testing.T) {
	expect(t, open(t, ":memory:"), `SELECT round(dist_prob_within(fix, door, 3), 2),
		round(dist_prob_within(fix, dist_geo(46.5, 8, 0), 50), 3),
		round(dist_expected(dist_geo(46.5, 8, 1500), door), 3),
		round(dist_expected(dist_geo(46.5, 8, 1500), dist_geo(46.5, 8, 0)), 3)
		FROM (SELECT dist_gaussian(dist_geo(46.5, 8, 1500), 3) AS fix, dist_geo(46.5, 8) AS door)`,
		"0.39 | 0 | 0 | 1500") // 1 − exp(−½)
}

func TestRealUnitsAreScaledWhenTheyMeetScales(t *testing.T) {
	db := open(t, ":memory:")
	db.MustExec("CREATE TABLE t AS SELECT 'a' AS id, " + scaledPoint("'[2, 30]'", "'[2, 10]'") + " AS obj")
	expect(t, db, `SELECT dist_center(obj), dist_expected(obj, '[2.5, 3.4]'),
		dist_mean(obj, dist_gaussian('[1, 3]', 1)) FROM t`, "[1,3] | 5 | 104")
	expect(t, db, "SELECT id FROM dist_range('t', '[1, 3.1]', 1.1, 1)", "a")
	expect(t, db, "SELECT id FROM dist_range('t', '[1, 3.1]', 0.9, 1)", "")
}

func TestSpacesThatDoNotMeetSayWhatToDo(t *testing.T) {
	db := open(t, ":memory:")
	const formatOne = `'{"nearish": 1, "kind": "samples", "dims": 2, "samples": [[2, 3]]}'`
	for table, obj := range map[string]string{
		"earth": "dist_geo(52, 5)",
		"flat":  "'[52, 5]'",
		"one":   scaledPoint("'[2, 3]'", "'[2, 3]'"),
		"two":   scaledPoint("'[2, 3]'", "'[5, 7]'"),
		"old":   "dist_from_json(" + formatOne + ")",
	} {
		db.MustExec("CREATE TABLE " + table + " AS SELECT 1 AS id, " + obj + " AS obj")
	}
	for _, c := range []struct {
		a, b string
		want []string
	}{
		{"earth", "flat", []string{"use dist_geo(lat, lon)"}},
		{"flat", "earth", []string{"use dist_geo(lat, lon)"}},
		{"one", "two", []string{"2,3", "5,7"}},
		{"old", "one", []string{"format 1", "load it again", "'$.scales'"}},
	} {
		db.MustExec(fmt.Sprintf(`DROP VIEW IF EXISTS mixed;
			CREATE VIEW mixed AS SELECT * FROM %s UNION ALL SELECT * FROM %s`, c.a, c.b))
		for _, sql := range []string{
			"SELECT dist_mean(a.obj, b.obj) FROM %s AS a, %s AS b",
			"SELECT dist_prob_within(a.obj, b.obj, 1) FROM %s AS a, %s AS b",
			"SELECT * FROM %s AS a, %s AS b, dist_curve(a.obj, b.obj, 2)",
			"SELECT * FROM %s, dist_range('%s', obj, 1, 1)",
			"SELECT * FROM %s, dist_knn('%s', obj, 1)",
			"SELECT * FROM %s, dist_range('%s', obj, 1, 1)", // by now with an index
			"SELECT * FROM %s, dist_nearest('%s', obj)",
			"SELECT * FROM dist_join('%s', '%s', 1, 1)",
			"SELECT * FROM dist_pairs('mixed', 1, 1) -- %s %s",
			"SELECT dist_cloud(obj) FROM mixed -- %s %s",
		} {
			expectError(t, db, fmt.Sprintf(sql, c.a, c.b), c.want...)
		}
	}
	expect(t, db, "SELECT dist_mean("+scaledPoint("old.obj", "'[2, 3]'")+", one.obj) FROM old, one", "0")
}

func TestJoinsOfGaussiansAgreeWithTheScalarNearCertainty(t *testing.T) {
	db := open(t, ":memory:")
	must := testclouds.Must(t)
	rng := rand.New(rand.NewPCG(6, 6))
	for _, dims := range []int{1, 2, 3, 5, 9} {
		objects := make([]object.Object, 12)
		for i := range objects {
			center := must(object.Point(testclouds.Normal(rng, dims, float64(i%2)/2)...))
			objects[i] = must(object.Gaussian(center, 0.2+0.025*float64(i)))
		}
		store(t, db, "l", objects)
		store(t, db, "r", objects)
		for _, p := range []float64{0.5, 1 - 1e-9, 1 - 1e-15, 1} {
			if checkJoins(t, db, 5, p, distance.Auto) == 0 {
				t.Errorf("in %d dimensions, no pair reaches %v", dims, p)
			}
		}
	}
}

// someWithHeights returns places within metres of each other, of which half are far above the rest.
func someWithHeights(t testing.TB, rng *rand.Rand, n int) []object.Object {
	must := testclouds.Must(t)
	objects := make([]object.Object, n)
	for i := range objects {
		heights := []float64{1500 + 4*rng.NormFloat64()}[:i%2]
		center := must(object.Geo(46+3e-5*rng.NormFloat64(), 8+4e-5*rng.NormFloat64(), heights...))
		objects[i] = around(t, rng, center, i/2, object.Builder{KeepSamples: i%3 == 0})
	}
	return objects
}

// someScaled returns objects of which half are scaled, and half in real units.
func someScaled(t testing.TB, rng *rand.Rand, n int) []object.Object {
	must := testclouds.Must(t)
	scaled, err := object.Scaled(3, 0.25)
	if err != nil {
		t.Fatal(err)
	}
	objects := make([]object.Object, n)
	for i := range objects {
		coords := testclouds.Normal(rng, 2, 3)
		center := must(object.Point(coords...))
		if i%2 == 0 {
			center = must(scaled.Point(coords...))
		}
		// A summary in real units cannot be scaled.
		objects[i] = around(t, rng, center, i/2, object.Builder{KeepSamples: i%2 == 1 || i%3 == 0})
	}
	return objects
}

// around returns, by turns, a point, a Gaussian, a box and a cloud in the space of a centre.
func around(t testing.TB, rng *rand.Rand, center object.Object, turn int, cloud object.Builder) object.Object {
	must := testclouds.Must(t)
	switch turn % 4 {
	case 0:
		return center
	case 1:
		return must(object.Gaussian(center, 0.1+rng.Float64()))
	case 2:
		return must(object.Box(center, 0.1+rng.Float64()))
	}
	for range 60 {
		coords := center.Center()
		for axis := range coords {
			step := 0.5
			if center.Space().OnEarth() && axis < 2 {
				step = 1e-5
			}
			coords[axis] += step * rng.NormFloat64()
		}
		if err := cloud.Pool(must(center.Space().Point(coords...)), 1); err != nil {
			t.Fatal(err)
		}
	}
	return cloud.Object()
}

// everyOther returns the objects of one of the two sorts in a mixture.
func everyOther(objects []object.Object, sort int) (some []object.Object) {
	for i := sort; i < len(objects); i += 2 {
		some = append(some, objects[i])
	}
	return some
}

func TestSearchesOfMixedSpacesEqualPlainSQL(t *testing.T) {
	for name, mix := range map[string]func(testing.TB, *rand.Rand, int) []object.Object{
		"heights": someWithHeights,
		"scales":  someScaled,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			db := open(t, ":memory:?_index_memory=0")
			db.SetMaxOpenConns(1)
			rng := rand.New(rand.NewPCG(7, 7))
			objects := mix(t, rng, 48)
			sources := [][]object.Object{objects, everyOther(objects, 0), everyOther(objects, 1)}
			for i, left := range sources {
				store(t, db, "l", left)
				for trial, q := range objects[:8] {
					checkRangeAndKNN(t, db, q, 2+4*rng.Float64(), []float64{0.01, 0.5, 1}[trial%3], 5, distance.Auto)
				}
				store(t, db, "r", sources[(i+1)%3])
				if checkJoins(t, db, 3, []float64{0.5, 0.01, 1}[i], distance.Auto) == 0 {
					t.Error("every join was empty")
				}
			}
			store(t, db, "l", objects)
			checkDBSCAN(t, db, 2, 0.5, 3)
			expect(t, db, "SELECT id, round(neighbors, 6) FROM dist_outliers('l', 3, 999) ORDER BY id",
				mustQuery(t, db, `SELECT x.id, round(sum(dist_prob_within(x.obj, y.obj, 3)), 6)
					FROM l AS x JOIN l AS y ON x.id <> y.id GROUP BY x.id ORDER BY x.id`))
			expect(t, db, "SELECT count(*), count(DISTINCT cluster), max(mean) < 1000 FROM dist_kmeans('l', 3)",
				"48 | 3 | 1")
			for _, q := range objects[:2] {
				expect(t, db, "SELECT id FROM dist_nearest('l', ?) WHERE prob > 0.5",
					mustQuery(t, db, "SELECT id FROM l WHERE obj = ?", q), q)
			}
		})
	}
}
