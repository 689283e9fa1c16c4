package region

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math"
	"strings"
	"testing"
)

// packed lays out bytes, uint32s (given as ints) and float64s.
func packed(order binary.AppendByteOrder, values ...any) string {
	var data []byte
	for _, value := range values {
		switch value := value.(type) {
		case string:
			data = append(data, value...)
		case int:
			data = order.AppendUint32(data, uint32(value))
		case float64:
			data = order.AppendUint64(data, math.Float64bits(value))
		}
	}
	return string(data)
}

func littleWKB(values ...any) string { return "\x01" + packed(binary.LittleEndian, values...) }
func bigWKB(values ...any) string    { return "\x00" + packed(binary.BigEndian, values...) }

func withCRS(name string) string {
	return `{"type":"Point","coordinates":[1,2],"crs":{"properties":{"name":"` + name + `"},"type":"name"}}`
}

const (
	pointJSON    = `{"type":"Point","coordinates":[1,2]}`
	triangleJSON = `{"type":"Polygon","coordinates":[[[0,0],[4,0],[0,3],[0,0]]]}`
	emptyJSON    = `{"type":"GeometryCollection","geometries":[]}`
)

// spellings maps GeoJSON as it is written to other ways of saying the same.
var spellings = map[string][]string{
	pointJSON: {
		"POINT(1 2)", " point z (1 2 3)\n", "POINT(1 2 3)", "POINTM(1 2 3)", "POINT ZM (1 2 3 4)", "POINT(1e0 .2E+1)",
		"POINT(+1 02)", "SRID=4326;POINT(1 2)", "srid=0; MULTIPOINT(1 2)", "MULTIPOINT(EMPTY, (1 2))",
		"GEOMETRYCOLLECTION(POLYGON EMPTY, GEOMETRYCOLLECTION(POINT(1 2)))",
		littleWKB(1, 1., 2.), bigWKB(1, 1., 2.), bigWKB(3001, 1., 2., 3., 4.), littleWKB(2001, 1., 2., math.NaN()),
		littleWKB(1|ewkbZ|ewkbSRID, 4979, 1., 2., 3.), littleWKB(4, 1, bigWKB(1, 1., 2.)),
		hex.EncodeToString([]byte(littleWKB(1|ewkbSRID, 4269, 1., 2.))),
		packed(binary.BigEndian, "GP\x00\x00", -1, littleWKB(1, 1., 2.)),
		packed(binary.LittleEndian, "GP\x00\x03", 4258, 1., 1., 2., 2., bigWKB(1, 1., 2.)),
		`{"coordinates":[1,2,null],"type":"Point","crs":null}`, withCRS("urn:ogc:def:crs:OGC:1.3:CRS84"),
		withCRS("urn:ogc:def:crs:EPSG::4283"),
		`{"type":"FeatureCollection","features":[{"type":"Feature","geometry":null},
			{"properties":{"type":"x"},"type":"Feature","geometry":` + pointJSON + `}]}`,
	},
	withCRS("EPSG:32633"): {
		"SRID=32633;POINT(1 2)", bigWKB(1|ewkbSRID, 32633, 1., 2.), withCRS("urn:ogc:def:crs:EPSG::32633"),
		packed(binary.LittleEndian, "GP\x00\x01", 32633, littleWKB(1, 1., 2.)),
		`{"type":"Feature","geometry":` + pointJSON + `,"crs":{"type":"EPSG","properties":{"code":32633}}}`,
	},
	withCRS("EPSG:4087"):   {"SRID=4087;POINT(1 2)"},
	withCRS("SRID 100000"): {"SRID=100000;POINT(1 2)"},
	triangleJSON: {
		"POLYGON((0 0,4 0,0 3,0 0))", "MULTIPOLYGON(((0 0,0 3,4 0,0 0)),EMPTY)",
		bigWKB(3, 1, 4, 0., 0., 4., 0., 0., 3., 0., 0.),
	},
	`{"type":"Polygon","coordinates":[[[0,0],[9,0],[0,9],[0,0]],[[1,1],[1,2],[2,1],[1,1]]]}`: {
		"POLYGON((0 0,0 9,9 0,0 0),(1 1,2 1,1 2,1 1))",
	},
	`{"type":"GeometryCollection","geometries":[{"type":"MultiPoint","coordinates":[[0.1,1e-7],[1,2]]},` +
		`{"type":"LineString","coordinates":[[0,0],[1,1]]}]}`: {
		"GEOMETRYCOLLECTION(MULTILINESTRING((0 0,1 1)),POINT(0.1 0.0000001),POINT(1 2))",
	},
	emptyJSON: {
		"POINT EMPTY", "GEOMETRYCOLLECTION EMPTY", "MULTIPOLYGON Z EMPTY", littleWKB(1, math.NaN(), math.NaN()),
		littleWKB(3, 0), `{"type":"Point","coordinates":[]}`, `{"type":"Polygon","coordinates":[[]]}`,
	},
}

func TestParseReadsEverySpelling(t *testing.T) {
	for want, sources := range spellings {
		for _, source := range append(sources, want) {
			data := []byte(source)
			g, err := Parse(data)
			clear(data)
			got, _ := g.MarshalJSON()
			if err != nil || string(got) != want || !Detect([]byte(source)) {
				t.Errorf("%q: got %s, %v; want %s, and that it is detected", source, got, err, want)
			}
		}
	}
}

var refusals = map[string]string{
	"":                                  "must be WKT or GeoJSON",
	"POINT(1 2) x":                      "as WKT",
	"SRID=x;POINT(1 2)":                 "whole number",
	"POINT(NaN 2)":                      "NaN",
	"POINT(1e61 2)":                     "past ±1e+60",
	"LINESTRING(1 2)":                   "one point",
	"POLYGON((0 0,4 0,4 4,0 4))":        "not closed",
	"POLYGON((0 0,1 1,1 1,0 0))":        "too few points",
	"POLYGON((0 0,4 4,4 0,0 4,0 0))":    "outer ring crosses itself at (2 2)",
	"POLYGON((0 0,6 6,6 0,0 3,0 0))":    "crosses itself at (2 2)",
	"POLYGON((0 0,1 1,2 2,0 0))":        "back along itself",
	"CIRCULARSTRING(0 0,1 1,2 0)":       "a CIRCULARSTRING is not",
	"MULTISURFACE(((0 0,1 0,0 1,0 0)))": "a MULTISURFACE is not",

	"POLYGON((0 0,2 2,5 5,5 0,2 2,0 4,0 0))":                    "crosses itself at (2 2)",
	"POLYGON((0 0,4 0,0 4,0 0),(5 5,6 5,5 6,5 5))":              "hole is outside the outer ring",
	"POLYGON((0 0,4 0,0 4,0 0),(1 1,6 1,1 2,1 1))":              "crosses another ring at",
	"MULTIPOLYGON(((0 0,1 0,0 1,0 0)),((5 5,7 7,7 5,5 7,5 5)))": "in polygon 2",

	strings.Repeat("GEOMETRYCOLLECTION(", 99):                                                 "nested",
	strings.Repeat(littleWKB(7, 1), 99) + littleWKB(7, 0):                                     "nested",
	strings.Repeat(`{"type":"Feature","geometry":`, 99) + pointJSON + strings.Repeat("}", 99): "nested",

	littleWKB(2, -1, 1., 2.):      "cut short",
	littleWKB(3, -1):              "cut short",
	littleWKB(7, -1):              "cut short",
	littleWKB(1, 1., 2., 3.):      "8 bytes follow",
	littleWKB(1, 1., math.NaN()):  "not a number",
	littleWKB(2, 1, 1., 2.):       "too few points",
	littleWKB(1010, 0):            "a CURVEPOLYGON is not",
	"GP\x00\x03\x00\x00\x00\x00x": "cut short",

	`{"type":"Point"`:                         "unexpected end",
	`{"type":"Point"}`:                        "not nothing",
	`{"type":"Circle"}`:                       `not {"type":"Circle"}`,
	`{"type":"Point","coordinates":[null,2]}`: "not [null,2]",

	`{"type":"Polygon","coordinates":[[0,0],[1,0],[0,1],[0,0]]}`:   "want a position",
	`{"type":"Polygon","coordinates":[[[0,0],[1,0],[1,1],[0,1]]]}`: "not closed: it starts at (0 0) and ends at (0 1)",
}

func TestParseNamesTheCause(t *testing.T) {
	for source, want := range refusals {
		if _, err := Parse([]byte(source)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%.80q: got %v; want %q", source, err, want)
		}
	}
}

func TestDetectLeavesOrdinaryValues(t *testing.T) {
	for _, value := range []string{"", "Point Reyes", "point", "GPS", "0101", `{"type":"cat"}`, "\x01\x02\x03"} {
		if Detect([]byte(value)) {
			t.Errorf("%q is taken for a geometry", value)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, sources := range spellings {
		for _, source := range sources {
			f.Add([]byte(source))
		}
	}
	for source := range refusals {
		f.Add([]byte(source))
	}
	f.Add([]byte("MULTIPOLYGON(((0 0,7 1,1 9,0 0),(1 1,2 1,1 2,1 1)),((1 0,8 3,2 5,1 0)))"))
	f.Fuzz(func(t *testing.T, data []byte) {
		g, err := Parse(data)
		if err != nil {
			return
		}
		text, err := g.MarshalJSON()
		if err == nil {
			_, err = Parse(text)
		}
		if err != nil || !Detect(data) || !areApart(g.Polygons) {
			t.Errorf("%q became %s: %v", data, text, err)
		}
	})
}
