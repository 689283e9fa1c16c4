package region

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

func hasGeoJSONType(data []byte) bool {
	name := strings.ToUpper(gjson.GetBytes(data, "type").Str)
	return name == "FEATURE" || name == "FEATURECOLLECTION" || slices.Contains(typeNames[1:], name)
}

func (g *Geometry) readGeoJSON(data []byte) error {
	if !json.Valid(data) {
		return json.Unmarshal(data, new(json.RawMessage)) // which says why
	}
	return g.addGeoJSON(gjson.ParseBytes(data), 0)
}

func (g *Geometry) addGeoJSON(object gjson.Result, depth int) error {
	if depth > maxNesting {
		return errNesting
	}
	if g.Projection == "" {
		g.Projection = projectionOfCRS(object.Get("crs"))
	}
	addMember := func(member gjson.Result) error { return g.addGeoJSON(member, depth+1) }
	name := object.Get("type").Str
	switch name {
	case "FeatureCollection":
		return eachOf(object.Get("features"), "features", addMember)
	case "GeometryCollection":
		return eachOf(object.Get("geometries"), "geometries", addMember)
	case "Feature":
		if geometry := object.Get("geometry"); geometry.Raw != "null" {
			return addMember(geometry)
		}
		return nil
	case "Point":
		return g.addJSONPoint(object.Get("coordinates"))
	case "LineString":
		return g.addJSONLine(object.Get("coordinates"))
	case "Polygon":
		return g.addJSONPolygon(object.Get("coordinates"))
	case "MultiPoint":
		return eachOf(object.Get("coordinates"), "points", g.addJSONPoint)
	case "MultiLineString":
		return eachOf(object.Get("coordinates"), "lines", g.addJSONLine)
	case "MultiPolygon":
		return eachOf(object.Get("coordinates"), "polygons", g.addJSONPolygon)
	}
	if slices.Contains(typeNames[wkbCollection+1:], strings.ToUpper(name)) {
		return unsupportedType(name)
	}
	return fmt.Errorf(`want an object with a "type" such as "Polygon", not %s`, excerptOf(object))
}

// projectionOfCRS reads the member that GeoJSON had before RFC 7946: a name, a code or a link.
func projectionOfCRS(crs gjson.Result) string {
	if crs.Type == gjson.Null {
		return ""
	}
	if code := crs.Get("properties.code"); code.Exists() {
		return projectionNamed(crs.Get("type").Str + ":" + code.String())
	}
	return projectionNamed(cmp.Or(crs.Get("properties.name").Str, crs.Get("properties.href").Str, crs.String()))
}

func excerptOf(value gjson.Result) string {
	return fmt.Sprintf("%.40s", cmp.Or(strings.Join(strings.Fields(value.Raw), " "), "nothing"))
}

func eachOf(array gjson.Result, items string, visit func(gjson.Result) error) (err error) {
	if !array.IsArray() {
		return fmt.Errorf("want an array of %s, not %s", items, excerptOf(array))
	}
	array.ForEach(func(_, item gjson.Result) bool {
		err = visit(item)
		return err == nil
	})
	return err
}

func (g *Geometry) addJSONPoint(position gjson.Result) error {
	if position.IsArray() && !position.Get("0").Exists() {
		return nil
	}
	p, err := g.jsonPosition(position)
	g.Points = append(g.Points, p)
	return err
}

func (g *Geometry) addJSONLine(positions gjson.Result) error {
	line, err := g.jsonPositions(positions)
	g.addLine(line)
	return err
}

func (g *Geometry) addJSONPolygon(array gjson.Result) error {
	var rings [][]Point
	err := eachOf(array, "rings", func(positions gjson.Result) error {
		ring, err := g.jsonPositions(positions)
		rings = append(rings, ring)
		return err
	})
	g.addPolygon(rings)
	return err
}

func (g *Geometry) jsonPositions(array gjson.Result) ([]Point, error) {
	var points []Point
	err := eachOf(array, "positions", func(position gjson.Result) error {
		p, err := g.jsonPosition(position)
		points = append(points, p)
		return err
	})
	return points, err
}

func (g *Geometry) jsonPosition(position gjson.Result) (p Point, err error) {
	n := 0
	position.ForEach(func(_, number gjson.Result) bool {
		if number.Type != gjson.Number {
			return false
		}
		if n == len(p) {
			g.Flattened = true
			return false
		}
		p[n] = number.Num
		n++
		return true
	})
	if n < len(p) || !position.IsArray() {
		return p, errors.New("want a position such as [x, y], not " + excerptOf(position))
	}
	return p, nil
}
