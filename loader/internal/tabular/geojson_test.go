package tabular

import (
	"fmt"
	"strings"
	"testing"
)

const (
	spot       = `{"type":"Point","coordinates":[1.50,2,3]}`
	utm        = `"crs":{"type":"name","properties":{"name":"EPSG:32633"}}`
	spotInUTM  = `geometry='{"type":"Point","coordinates":[1.50,2,3],` + utm + `}'`
	well       = `{"type":"Feature","id":7,"properties":{"name":"well","a":{"b":1}},"geometry":` + spot + `}`
	wellRow    = `id=7 name='well' a.b=1 geometry='` + spot + `'`
	unnamed    = `{"geometry":` + spot + `,"properties":null,"type":"Feature"}`
	unnamedRow = `geometry='` + spot + `'`
)

func collectionOf(features, members string) string {
	return `{"features":[` + features + `],` + members + `"type":"FeatureCollection"}`
}

func TestGeoJSON(t *testing.T) {
	spread := strings.NewReplacer(",", " ,\n\t", "{", "{\r\n").Replace
	for _, c := range []struct{ text, want string }{
		{well, wellRow},
		{spread(spot), unnamedRow},
		{spread(collectionOf(well+","+unnamed, `"links":[{"x":1}],`)), wellRow + " | " + unnamedRow},
		{collectionOf("", ""), ""},
		{"[" + well + "," + spot + "]", wellRow + " | " + unnamedRow},
		{well + "\n" + unnamed + "\n", wellRow + " | " + unnamedRow},
		{"\x1e" + well + "\n\x1e" + unnamed + "\n", wellRow + " | " + unnamedRow},
		{"\x1e" + spread(well) + "\n\x1e" + spot + "\n", wellRow + " | " + unnamedRow},
		{collectionOf(unnamed, utm+",") + "\n" + collectionOf(unnamed, ""), spotInUTM + " | " + unnamedRow},
		{spread(collectionOf(unnamed, utm+",")), spotInUTM},
		{collectionOf(`{"type":"Feature","geometry":{"crs":null,`+spot[1:]+`}`, utm+","), spotInUTM},
		{collectionOf(unnamed, `"crs":{"properties":{"name":"urn:ogc:def:crs:OGC:1.3:CRS84"}},`), unnamedRow},
		{`{"type":"Feature","geometry":null,"properties":{"id":1,"Geometry":2,"l":[{"x":1}]}}`,
			`id=1 properties.Geometry=2 l='[{"x":1}]'`},
		{`{"type":"Feature","id":1,"geometry":null,"bbox":[],"a":3,"b":4,"properties":{"id":2,"a":5}}`,
			"id=1 properties.id=2 a=5 feature.a=3 b=4"},
		{`{"type":"Feature","title":"a film"}`, "type='Feature' title='a film'"},
		{`{"type":"Point","x":1}`, "type='Point' x=1"},
		{`{"type":"FeatureCollection","features":[` + well, "error: not closed"},
	} {
		checkCells(t, Options{}, c.text, c.want)
	}
	checkCells(t, Options{Format: "json"}, unnamed,
		"geometry.type='Point' geometry.coordinates='[1.50,2,3]' type='Feature'")
	checkCells(t, Options{Format: "geojson", Records: "r.features"},
		`{"r":`+collectionOf(unnamed, utm+",")+"}", spotInUTM)
}

func TestGeoJSONLongerThanTheSample(t *testing.T) {
	coast := `{"type":"Feature","geometry":{"type":"LineString","coordinates":[[0,0],%s[1,1]]}}`
	coast = fmt.Sprintf(coast, strings.Repeat(" ", MaxLineBytes+1))
	const coastRow = `geometry='{"type":"LineString","coordinates":[[0,0],[1,1]]`
	checkCells(t, Options{}, collectionOf(coast, utm+","), coastRow+","+utm+"}'")
	checkCells(t, Options{}, unnamed+"\n"+coast+"\n", unnamedRow+" | "+coastRow+"}'")
	checkCells(t, Options{}, collectionOf(coast, "")+collectionOf(unnamed, utm+","), "error: differ in their crs")
}
