package tabular

import (
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/nearish/loader/internal/value"
)

const geometryColumn = "geometry"

// pointAxes are the columns that hold a point's coordinates, if the reader's caller asks for them.
var pointAxes = map[string]int{"geometry.lon": 0, "geometry.lat": 1, "geometry.x": 0, "geometry.y": 1, "geometry.z": 2}

// A feature is the members of a GeoJSON object.
type feature struct {
	id, properties, geometry gjson.Result
	crs                      string
	foreign                  [][2]gjson.Result // the names and values that the standard does not define
}

// addRecord adds a row for each feature of a record.
func (g *geoJSONFile) addRecord(flat *flattener, record gjson.Result) error {
	if record.Get("type").Str != "FeatureCollection" {
		return g.addFeature(flat, record, g.crs)
	}
	var err error
	crs := projectedCRS(record.Get("crs"), g.crs)
	record.Get("features").ForEach(func(_, member gjson.Result) bool {
		if problem := g.addFeature(flat, member, crs); problem != nil {
			err = problem
		}
		return len(flat.keys) <= MaxColumns
	})
	return err
}

func featureOf(record gjson.Result, crs string) (feature, error) {
	f := feature{crs: crs}
	isFeature := false
	record.ForEach(func(name, member gjson.Result) bool {
		switch name.Str {
		case "type":
			isFeature = member.Str == "Feature"
		case "id":
			f.id = member
		case "properties":
			f.properties = member
		case "geometry":
			f.geometry = member
		case "crs":
			f.crs = projectedCRS(member, crs)
		case "bbox", "coordinates", "geometries":
		default:
			f.foreign = append(f.foreign, [2]gjson.Result{name, member})
		}
		return true
	})
	switch {
	case !isFeature && isGeometry(record):
		f.geometry = record
	case !isFeature && !f.geometry.Exists():
		return f, errors.New("it is neither a feature nor a geometry; --format json reads any record")
	case !f.geometry.IsObject() && f.geometry.Type != gjson.Null:
		return f, errors.New("its geometry is neither an object nor null; --format json reads any record")
	}
	return f, nil
}

func (g *geoJSONFile) addFeature(flat *flattener, record gjson.Result, crs string) error {
	f, err := featureOf(record, crs)
	if err != nil {
		return err
	}
	position, err := f.pointColumns(g.file.reader.expect)
	if err != nil {
		return err
	}
	flat.startRow()
	if f.id.Type != gjson.Null {
		flat.addMember("id", f.id)
	}
	f.addProperties(flat)
	for _, member := range slices.Concat(f.foreign, position) {
		name := member[0].Str
		if f.properties.Get(gjson.Escape(name)).Exists() {
			name = "feature." + name
		}
		flat.addMember(name, member[1])
	}
	flat.set([]byte(geometryColumn), flat.addText(f.geometryText(), value.String))
	return nil
}

func (f *feature) addProperties(flat *flattener) {
	if !f.properties.IsObject() {
		if len(f.properties.Array()) > 0 { // some writers put [] for no properties
			flat.addMember("properties", f.properties)
		}
		return
	}
	f.properties.ForEach(func(key, property gjson.Result) bool {
		name := key.Str
		if strings.EqualFold(name, geometryColumn) || strings.EqualFold(name, "id") && f.id.Type != gjson.Null {
			name = "properties." + name
		}
		flat.addMember(name, property)
		return len(flat.keys) <= MaxColumns
	})
}

// pointColumns returns those of pointAxes that are wanted. They are null unless the geometry is a point.
func (f *feature) pointColumns(wanted []string) (columns [][2]gjson.Result, err error) {
	for _, name := range wanted {
		axis, isAxis := pointAxes[name]
		if !isAxis {
			continue
		}
		inDegrees := name == "geometry.lon" || name == "geometry.lat"
		if inDegrees && projectedCRS(f.geometry.Get("crs"), f.crs) != "" {
			return nil, errors.New("its crs is not longitude and latitude; reproject it, or use geometry.x and .y")
		}
		var coordinate gjson.Result
		if position := f.position(); axis < len(position) {
			coordinate = position[axis]
		}
		columns = append(columns, [2]gjson.Result{{Str: name}, coordinate})
	}
	return columns, nil
}

// position is that of a Point, or of a MultiPoint with only one.
func (f *feature) position() []gjson.Result {
	switch kind := f.geometry.Get("type").Str; {
	case kind == "Point":
		return f.geometry.Get("coordinates").Array()
	case kind == "MultiPoint" && f.geometry.Get("coordinates.#").Int() == 1:
		return f.geometry.Get("coordinates.0").Array()
	}
	return nil
}

// geometryText keeps every digit of the geometry, and gives it the projection that was said of its file.
func (f *feature) geometryText() string {
	if !f.geometry.IsObject() {
		return ""
	}
	text := compactJSON(f.geometry)
	if f.crs == "" || text == "{}" || f.geometry.Get("crs").Type != gjson.Null {
		return text
	}
	text = strings.NewReplacer(`"crs":null,`, "", `,"crs":null`, "").Replace(text)
	return strings.TrimSuffix(text, "}") + `,"crs":` + f.crs + "}"
}
