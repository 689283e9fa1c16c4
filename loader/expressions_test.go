package loader_test

import (
	"database/sql/driver"
	"testing"

	"modernc.org/sqlite"

	"example.com/nearish/loader"
	"example.com/nearish/sqlfuncs"
)

func where(condition string) loader.Options {
	return loader.Options{Common: loader.Common{Replace: true}, Coords: columns("x"), Where: condition}
}

func TestWhereComparesTimesAsTimes(t *testing.T) {
	d := newDatabase(t)
	for _, text := range []string{
		"t,x\n2021-03-14 08:00:00,1\n2021-03-14 12:00:00,2\n2021-03-14 12:00:00.5,3\n2021-03-15 00:00:00,4\n",
		"t,x\n2021-03-14T10:00+02:00,1\n2021-03-14T07:00-05:00,2\n2021-03-14T12:00:00.500Z,3\n2021-03-15T00:00Z,4\n",
		"t,x\n14/03/2021 08:00,1\n14/03/2021 12:00,2\n14/03/2021 12:00:00.5,3\n15/03/2021 00:00,4\n",
	} {
		for condition, want := range map[string]string{
			"t >= '2021-03-14 12:00:00'":                          "2 3 4",
			"t > '2021-03-14T12:00'":                              "3 4",
			"'2021-03-14T12:00:00.000Z' = t":                      "2",
			"t <= '2021-03-14T13:00:00+01:00'":                    "1 2",
			"t < '14/03/2021 12:00'":                              "1",
			"t = '2021/03/15'":                                    "4",
			"t >= 20210315":                                       "4",
			"t >= '2021-03' AND t < datetime('2021-03-14 09:00')": "1",
			"t BETWEEN '2021-03-14T12:00Z' AND '2021-03-15'":      "2 3 4",
			"t IN ('2021-03-14T08:00', '2021-03-15', '2020-01-01', '2021-03-14T14:00+02:00')": "1 2 4",
			"time(t) = '08:00:00' OR t LIKE '2021-03-15 %'":                                   "1 4",
		} {
			t.Run(condition, func(t *testing.T) {
				d := database{t, d.Conn, d.path}
				d.mustLoad(text, where(condition))
				d.expect("x", want)
			})
		}
	}
}

func TestWhereRefusesATimeThatItCannotPlace(t *testing.T) {
	const text = "t,x\n2021-03-01 08:00:00,1\n"
	d := newDatabase(t)
	d.expectRefusal(text, where("t > '02/03/2021'"), "--date-order")
	d.expectRefusal(text, where("t > '07:00'"), "only one has a date")
	d.expectRefusal(text, where("t > 1700000000"), "unixepoch")
	options := where("t > '02/03/2021'")
	options.Reading.DateOrder = "mdy"
	d.mustLoad(text, options)
	d.expect("x", "1")
}

func TestExpressionsSeeTheDatabasesTables(t *testing.T) {
	const text = "t,x\n2021-03-01 08:00:00,1\n2021-03-01 13:00:00,2\n2021-03-02 09:00:00,3\n"
	d := newDatabase(t)
	d.run(`CREATE TABLE wanted AS SELECT 3 AS n; CREATE TABLE noon AS SELECT '2021-03-01T12:00' AS at`)
	for condition, want := range map[string]string{
		"x IN wanted":                  "3",
		"x < (SELECT n FROM wanted)":   "1 2",
		"t > (SELECT at FROM noon)":    "2 3",
		"x NOT IN/**/wanted AND x > 1": "2",
	} {
		d.mustLoad(text, where(condition))
		d.expect("x", want)
	}
}

// A program's own function takes the place of a general one of nearish's.
func init() {
	double := func(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
		return 2 * args[0].(int64), nil
	}
	if err := sqlfuncs.RegisterFunction("stddev", &sqlite.FunctionImpl{NArgs: 1, Scalar: double}); err != nil {
		panic(err)
	}
}

func TestExpressionsSeeTheProgramsFunctions(t *testing.T) {
	d := newDatabase(t)
	d.mustLoad("x\n1\n2\n3\n", loader.Options{Object: "dist_point(stddev(x))", Where: "stddev(x) > 2"})
	d.expect("dist_center(obj)", "[4] [6]")
}

func TestWhereSeesClassesAndTruthValues(t *testing.T) {
	const text = "class,visible,x\n3,true,1\n2,false,2\n1,true,3\n0,true,4\nA,TRUE,5\nB,false,6\n"
	d := newDatabase(t)
	d.mustLoad(text, where("class IN ('3', '2', 1, 'A')"))
	d.expect("x", "1 2 3 5")
	d.mustLoad(text, where("visible"))
	d.expect("x", "1 3 4 5")
}
