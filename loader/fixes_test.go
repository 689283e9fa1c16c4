package loader_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/nearish/loader"
)

func fixes() loader.Options {
	return loader.Options{ID: columns("tag"), Time: "at", Coords: columns("x,y")}
}

func TestEachFixIsARow(t *testing.T) {
	const text = "tag,at,x,y,id,time\na/b,5,1,2,p,q\nc,5,3,4,r,s\na/b,6,5,6,t,u\na/b,6,7,8,v,w\nc,,0,0,y,z\n"
	for want, change := range map[string]func(*loader.Options){
		"dist_point(x, y)":                   func(*loader.Options) {},
		"dist_geo(x, y)":                     func(o *loader.Options) { o.LatLon = true },
		"dist_gaussian(dist_point(x, y), y)": func(o *loader.Options) { o.SD = columns("y") },
		"dist_gaussian(dist_geo(x, y), 9)":   func(o *loader.Options) { o.LatLon, o.SD = true, columns("9") },
		"dist_box(dist_point(x, y), 2)": func(o *loader.Options) {
			o.Coords, o.Object = nil, "dist_box(dist_point(x, y), 2)"
		},
	} {
		d, options := newDatabase(t), fixes()
		change(&options)
		if report := d.mustLoad(text, options); report.Skipped[loader.MissingTime] != 1 {
			t.Errorf("%s: %s", want, report.Summary())
		}
		d.expect("id || '@' || quote(time) || id_2 || time_2", "a/b@5pq c@5rs a/b@6tu a/b@6vw")
		d.expect("abs(dist_mean(obj, "+want+") - dist_mean("+want+", "+want+")) < 1e-6", "1 1 1 1")
	}
}

func TestManyFixesKeepTheirOwnObjects(t *testing.T) {
	var text strings.Builder
	text.WriteString("tag,at,x,y\n")
	for i := range 100 {
		fmt.Fprintf(&text, "%d,%d,%[2]d,0\n", i%3, i)
	}
	for _, options := range []loader.Options{fixes(), {ID: columns("tag"), Time: "at", Object: "dist_point(x, y)"}} {
		d := newDatabase(t)
		d.mustLoad(text.String(), options)
		d.expect("sum(id = time % 3 AND dist_mean(obj, dist_point(time, 0)) = 0)", "100")
	}
}

func TestTracksOfSeveralColumns(t *testing.T) {
	d, options := newDatabase(t), fixes()
	options.ID = columns("site,tag")
	d.mustLoad("site,tag,at,x,y\nn/e,1,5,0,0\nn/e,1,6,0,0\n", options)
	d.expect("concat_ws(',', id, site, quote(tag), time)", `n\/e/1,n/e,1,5 n\/e/1,n/e,1,6`)
}

func TestTimesOfFixesLoseNothing(t *testing.T) {
	for written, want := range map[string]string{
		"1700000000123456789":                 "1700000000123456789",
		"20200304":                            "20200304",
		"-0.125":                              "-0.125",
		"1700000000.000001":                   "1700000000.000001",
		"2024-05-01":                          "'2024-05-01'",
		"31/12/2024 18:00":                    "'2024-12-31 18:00:00'",
		"2024-05-01 00:30:00.123456789 +0200": "'2024-04-30 22:30:00.123456789'",
		"2024-05-01T12:00:00-15:00":           "'2024-05-02 03:00:00'",
		"2016-12-31T23:59:60.5Z":              "'2017-01-01 00:00:00.500'",
	} {
		d := newDatabase(t)
		d.mustLoad("tag,at,x,y\n1,"+written+",0,0\n", fixes())
		if strings.HasPrefix(want, "'") {
			d.expect("julianday(time) IS NOT NULL", "1")
		}
		d.expect("iif(time = "+want+" AND typeof(time) = typeof("+want+"), 'same', quote(time))", "same")
	}
}

func TestAppendedFixesAreNotPooled(t *testing.T) {
	const header = "tag,at,x,y\n"
	d, options := newDatabase(t), fixes()
	options.Append = true
	d.mustLoad(header+"1,2024-05-01,0,0\n", options)
	d.mustLoad(header+"1,2024-05-02,0,0\n", options)
	for want, c := range map[string]struct {
		rows   string
		change func(*loader.Options)
	}{
		"new ones are numbers":    {"1,5,0,0\n", func(*loader.Options) {}},
		"mixes numbers and dates": {"1,5,0,0\n1,6,0,0\n1,7,0,0\n1,2024-05-03,0,0\n", func(*loader.Options) {}},
		"is not a time":           {"1,soon,0,0\n", func(*loader.Options) {}},
		"the table's objects are": {"1,2024-05-03,0,0\n", func(o *loader.Options) { o.LatLon = true }},
		"loaded with --time at":   {"1,2024-05-03,0,0\n", func(o *loader.Options) { o.Time = "" }},
		"--time needs --id":       {"1,2024-05-03,0,0\n", func(o *loader.Options) { o.ID = nil }},
		"not go with --bucket":    {"1,2024-05-03,0,0\n", func(o *loader.Options) { o.Bucket = "at=1d" }},
	} {
		changed := options
		c.change(&changed)
		if _, err := d.load(header+c.rows, changed); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	d.expect("id || '@' || time", "1@2024-05-01 1@2024-05-02")
}
