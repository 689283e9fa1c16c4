package region

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/twpayne/go-geom"
	"github.com/twpayne/go-geom/encoding/wkt"
)

// typeNames are the types of geometry, by their numbers in WKB (ISO 13249-3).
var typeNames = []string{
	1: "POINT", "LINESTRING", "POLYGON", "MULTIPOINT", "MULTILINESTRING", "MULTIPOLYGON", "GEOMETRYCOLLECTION",
	"CIRCULARSTRING", "COMPOUNDCURVE", "CURVEPOLYGON", "MULTICURVE", "MULTISURFACE", "CURVE", "SURFACE",
	"POLYHEDRALSURFACE", "TIN", "TRIANGLE",
}

func unsupportedType(name string) error {
	return fmt.Errorf("a %s is not supported; convert it to straight lines or polygons", name)
}

const sridPrefix = "SRID="

// withoutPlusSigns blanks a sign that the standard allows and the parser does not.
var withoutPlusSigns = strings.NewReplacer("E+", "E+", "+", " ")

// startsWKT reports whether text starts with SRID=, or with a type and then a bracket or EMPTY.
func startsWKT(text []byte) bool {
	const enough = 64
	head := strings.ToUpper(string(text[:min(len(text), enough)]))
	return strings.HasPrefix(head, sridPrefix) || slices.ContainsFunc(typeNames[1:], func(name string) bool {
		rest, found := strings.CutPrefix(head, name)
		rest = strings.TrimLeft(rest, "ZM \t\r\n")
		return found && (strings.HasPrefix(rest, "(") || strings.HasPrefix(rest, "EMPTY"))
	})
}

func (g *Geometry) readWKT(data []byte) error {
	text := withoutPlusSigns.Replace(string(bytes.ToUpper(bytes.TrimSpace(data))))
	if rest, found := strings.CutPrefix(text, sridPrefix); found {
		code, body, _ := strings.Cut(rest, ";")
		srid, err := strconv.Atoi(strings.TrimSpace(code))
		if err != nil {
			return errors.New("SRID= must be followed by a whole number and a semicolon")
		}
		g.Projection, text = projectionOf(srid), body
	}
	if bracketDepth(text) > maxNesting+3 { // a MULTIPOLYGON has three of its own
		return errNesting
	}
	parsed, err := wkt.Unmarshal(text)
	if err != nil {
		return explainWKT(text, err)
	}
	g.addWKT(parsed)
	return nil
}

func bracketDepth(text string) int {
	depth, deepest := 0, 0
	for i := range len(text) {
		switch text[i] {
		case '(':
			depth++
			deepest = max(deepest, depth)
		case ')':
			depth--
		}
	}
	return deepest
}

// explainWKT names what the parser has no word for, or else puts its error on one line.
func explainWKT(text string, err error) error {
	for _, name := range typeNames[wkbCollection+1:] {
		if at := strings.Index(text, name); at >= 0 && startsWKT([]byte(text[at:])) {
			return unsupportedType(name)
		}
	}
	if strings.Contains(text, "NAN") || strings.Contains(text, "INF") {
		return errors.New("a coordinate is NaN or infinite")
	}
	cause, _, _ := strings.Cut(err.Error(), "\n")
	return errors.New(strings.TrimPrefix(cause, "syntax error: "))
}

func (g *Geometry) addWKT(parsed geom.T) {
	g.Flattened = g.Flattened || parsed.Stride() > len(Point{})
	switch t := parsed.(type) {
	case *geom.Point, *geom.MultiPoint:
		g.Points = append(g.Points, pointsOf(t.FlatCoords(), t.Stride())...)
	case *geom.LineString:
		g.addLine(pointsOf(t.FlatCoords(), t.Stride()))
	case *geom.MultiLineString:
		for i := range t.NumLineStrings() {
			g.addWKT(t.LineString(i))
		}
	case *geom.Polygon:
		rings := make([][]Point, t.NumLinearRings())
		for i := range rings {
			rings[i] = pointsOf(t.LinearRing(i).FlatCoords(), t.Stride())
		}
		g.addPolygon(rings)
	case *geom.MultiPolygon:
		for i := range t.NumPolygons() {
			g.addWKT(t.Polygon(i))
		}
	case *geom.GeometryCollection:
		for _, member := range t.Geoms() {
			g.addWKT(member)
		}
	}
}
