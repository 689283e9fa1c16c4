package main

import (
	"strings"
	"testing"
)

const (
	pointWKB = "0101000000000000000000f03f0000000000000040"
	inUTM    = `"crs":{"type":"name","properties":{"name":"EPSG:32633"}}`
)

func TestGeoJSONOutput(t *testing.T) {
	const point, none = `{"type":"Point","coordinates":[1,2]},"properties":`, `null,"properties":`
	for sql, want := range map[string][]string{
		`SELECT 'Point (Lobos)' AS name, 'POINT(1 2)'`:       {point + `{"name":"Point (Lobos)"}`},
		`SELECT dist_geo(52, 5) AS obj, x'` + pointWKB + `'`: {point + `{"obj":{`},
		`SELECT 'Point (Lobos)' AS name, dist_geo(2, 1)`:     {point + `{"name":"Point (Lobos)","spread_m":0.0}`},
		`SELECT 'POLYGON((0 0,2 2,2 0,0 2,0 0))'`:            {`{"type":"Polygon"`},
		`SELECT x'47500001797f0000` + pointWKB + `'`:         {`{"type":"Point"`, "\n]," + inUTM},
		`VALUES (NULL), ('POINT(1 2)'), ('unknown'), (NULL)`: {
			none + "{}", point + "{}", `{"column1":"unknown"}`, none + "{}",
		},
		`VALUES (dist_geo(9, 9), NULL), (NULL, 'POINT(1 2)')`: {none + `{"column1":{`, point + `{"column1":null}`},
		`VALUES (NULL, 'POINT(9 9)'), ('POINT(1 2)', NULL)`:   {none + `{"column2":"POINT(9 9)"}`, point},
		`VALUES (NULL), (dist_geo(2, 1))`:                     {none + `{"column1":null,"spread_m":null}`, point},

		`VALUES ('POINT Z (1 2 7)'), ('POINT(1 2)')`:                 {point + `{"column1":"POINT Z`, point + "{}"},
		`VALUES ('{"type":"Point","coordinates":[1,2,7]}')`:          {point + `{"column1":`, "[1,2,7]"},
		`VALUES ('01d1070000` + pointWKB[10:] + `0000000000001c40')`: {point + `{"column1":"01d107`},
	} {
		text := nearish(t, ":memory:", "--geojson", sql)
		rest := text
		for _, piece := range want {
			_, after, found := strings.Cut(rest, piece)
			if !found {
				t.Errorf("%s gives %s, without %s in its turn", sql, text, piece)
			}
			rest = after
		}
	}
	for sql, want := range map[string]string{
		"SELECT 'Point Reyes'":               "needs a column of geometries",
		"SELECT x'010a00000000000000', NULL": "CURVEPOLYGON",
	} {
		if _, stderr, status := try("", ":memory:", "--geojson", sql); status != 1 || !strings.Contains(stderr, want) {
			t.Errorf("%s: got %q; want %q", sql, stderr, want)
		}
	}
}

func TestAGeometryBLOBIsDescribed(t *testing.T) {
	got := nearish(t, ":memory:", "SELECT x'47500001797f0000"+pointWKB+"'")
	if !strings.Contains(got, "point (1 2) in EPSG:32633") {
		t.Error(got)
	}
}

func TestFeaturesAreImportedAndLoaded(t *testing.T) {
	t.Chdir(t.TempDir())
	const features = `"type":"FeatureCollection","features":[
		{"type":"Feature","id":"a","properties":{"sd":3},"geometry":{"type":"Point","coordinates":[5,52,10]}},
		{"type":"Feature","id":"b","properties":{"sd":4},"geometry":null}]`
	write(t, "in.geojson", "{"+features+"}")
	write(t, "utm.geojson", "{"+features+","+inUTM+"}")

	nearish(t, "import", "db", "utm.geojson", "--table", "t")
	expect(t, "db", "SELECT id, sd, typeof(geometry), geometry ->> '$.crs.properties.name' FROM t",
		"a,3,text,EPSG:32633\nb,4,null,")

	places := []string{"--id", "id", "--coords", "geometry.lat,geometry.lon", "--latlon", "--sd", "sd"}
	nearish(t, append([]string{"load", "db", "in.geojson", "--table", "places"}, places...)...)
	expect(t, "db", "SELECT id, round(dist_center(obj) ->> 0), round(dist_center(obj) ->> 1) FROM places", "a,52.0,5.0")

	_, stderr, status := try("", append([]string{"load", "db", "utm.geojson", "--table", "wrong"}, places...)...)
	if status != 1 || !strings.Contains(stderr, "not longitude and latitude") {
		t.Errorf("metres were loaded as degrees: %s", stderr)
	}
	nearish(t, "load", "db", "utm.geojson", "--table", "plane", "--coords", "geometry.x,geometry.y,geometry.z")
	expect(t, "db", "SELECT round(dist_center(obj) ->> 0), round(dist_center(obj) ->> 2) FROM plane", "5.0,10.0")
}
