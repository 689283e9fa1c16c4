package tabular

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/nearish/core/region"
)

// A geoJSONFile is JSON whose records are features, bare geometries or whole collections of features.
type geoJSONFile struct {
	*jsonFile
	crs      string // of the collection whose features are the records; see projectedCRS
	crsKnown bool
}

// jsonSpace includes the separator that starts each text of a sequence (RFC 7464 and 8142).
const jsonSpace = " \t\r\n\x1e"

// firstObject is the first document, or the first item of an array. It may be cut short.
func firstObject(sample []byte) gjson.Result {
	start := bytes.TrimLeft(sample, jsonSpace+"[")
	if !bytes.HasPrefix(start, []byte("{")) {
		return gjson.Result{}
	}
	return gjson.ParseBytes(start)
}

func looksLikeGeoJSON(sample []byte) bool {
	first := firstObject(sample)
	if first.Get("type").Str == "FeatureCollection" {
		return true
	}
	if features := first.Get("features"); features.IsArray() { // the type may be beyond the sample
		first = features.Get("0")
	}
	return first.Get("type").Str == "Feature" && first.Get("geometry").Exists() || isGeometry(first)
}

func isGeometry(v gjson.Result) bool {
	switch v.Get("type").Str {
	case "Point", "MultiPoint", "LineString", "MultiLineString", "Polygon", "MultiPolygon":
		return v.Get("coordinates").IsArray()
	case "GeometryCollection":
		return v.Get("geometries").IsArray()
	}
	return false
}

func sniffGeoJSON(f *File, sample []byte, whole bool) (source, error) {
	j, alone, err := sniffJSONLayout(f, sample, whole)
	if err != nil {
		return nil, err
	}
	first := firstObject(sample)
	if alone && (first.Get("type").Str == "FeatureCollection" || first.Get("features").IsArray()) {
		j.member = "features"
	}
	if f.options.Format == "" {
		f.guess("it is GeoJSON, with a row for each feature", "--format")
	}
	g := &geoJSONFile{jsonFile: j, crsKnown: j.member == ""}
	j.addRecord = g.addRecord
	return g, nil
}

func (g *geoJSONFile) chunks(p *pass, yield func(chunk) bool) error {
	if !g.crsKnown {
		if err := g.findCRS(); err != nil {
			return err
		}
	}
	return g.jsonFile.chunks(p, yield)
}

var errSeveralSystems = errors.New("its collections differ in their crs; put each in a file of its own")

// findCRS reads the whole file, because the crs may follow the features.
func (g *geoJSONFile) findCRS() error {
	o, err := g.file.open(peek())
	if err != nil {
		return err
	}
	defer o.Close()
	s := newJSONScanner(g.file.text(o))
	path := strings.Split(g.member, ".")
	path[len(path)-1] = "crs"
	var systems []string
	err = s.documents(func() error {
		crs, err := s.find(path)
		systems = slices.Compact(append(systems, projectedCRS(gjson.ParseBytes(crs), "")))
		return err
	})
	if len(systems) > 1 && err == nil { // a fault is met again, with its place, when the features are read
		return errSeveralSystems
	}
	if len(systems) > 0 {
		g.crs = systems[0]
	}
	g.crsKnown = true
	return nil
}

// projectedCRS returns the text of a "crs" member if it is a projection, and "" if it is in degrees.
// Without such a member it returns that of the object around.
func projectedCRS(crs gjson.Result, around string) string {
	if crs.Type == gjson.Null {
		return around
	}
	empty, err := region.Decode(fmt.Appendf(nil, `{"type":"Point","coordinates":[],"crs":%s}`, crs.Raw))
	if err == nil && empty.Projection == "" {
		return ""
	}
	return compactJSON(crs)
}

func compactJSON(v gjson.Result) string { return v.Get("@ugly").Raw }
