package region

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
)

// maxNesting is the most collections that may lie one inside another. Real data has two or three.
const maxNesting = 32

var errNesting = fmt.Errorf("collections are nested more than %d deep", maxNesting)

// Parse reads a geometry as Decode does, and validates it. Polygons that overlap or share an edge
// are replaced by their union.
func Parse(data []byte) (Geometry, error) {
	g, err := Decode(data)
	if err != nil {
		return Geometry{}, err
	}
	return g.sound()
}

// Decode reads WKT, EWKT, GeoJSON, a GeoPackage BLOB, or WKB or EWKB as bytes or in hexadecimal, and
// does not validate it. It drops Z and M, and any part that is empty. It does not keep data.
func Decode(data []byte) (Geometry, error) {
	name, read := formatOf(data)
	if read == nil {
		return Geometry{}, errors.New("a geometry must be WKT or GeoJSON text, or a WKB or GeoPackage BLOB")
	}
	var g Geometry
	if err := read(&g, data); err != nil {
		return Geometry{}, fmt.Errorf("cannot read the geometry as %s: %w", name, err)
	}
	return g, nil
}

// Detect reports whether data looks like a geometry. It is cheap, and Decode may yet refuse the data.
func Detect(data []byte) bool {
	name, read := formatOf(data)
	if name == "GeoJSON" {
		return hasGeoJSONType(data)
	}
	return read != nil
}

// formatOf tells a format by its first bytes. The reader is nil if there is none.
func formatOf(data []byte) (name string, read func(*Geometry, []byte) error) {
	text := bytes.TrimSpace(data)
	switch {
	case startsWKB(data):
		return "WKB", (*Geometry).readWKB
	case bytes.HasPrefix(data, geoPackageMagic):
		return "a GeoPackage BLOB", (*Geometry).readGeoPackage
	case bytes.HasPrefix(text, []byte("{")):
		return "GeoJSON", (*Geometry).readGeoJSON
	case startsHexWKB(text):
		return "hexadecimal WKB", (*Geometry).readHexWKB
	case startsWKT(text):
		return "WKT", (*Geometry).readWKT
	}
	return "", nil
}

func startsHexWKB(text []byte) bool {
	var head [shortestWKB]byte
	n, _ := hex.Decode(head[:], text[:min(len(text), 2*len(head))]) // n stops at what is not a digit
	return startsWKB(head[:n])
}

// readHexWKB reads what PostGIS prints for a geometry, and so what its CSV files hold.
func (g *Geometry) readHexWKB(text []byte) error {
	data, err := hex.AppendDecode(nil, bytes.TrimSpace(text))
	if err != nil {
		return err
	}
	return g.readWKB(data)
}

func (g *Geometry) addLine(line []Point) {
	if len(line) > 0 {
		g.Lines = append(g.Lines, line)
	}
}

func (g *Geometry) addPolygon(rings [][]Point) {
	if slices.ContainsFunc(rings, func(ring []Point) bool { return len(ring) > 0 }) {
		g.Polygons = append(g.Polygons, rings)
	}
}

// pointsOf takes x and y from each run of stride numbers.
func pointsOf(numbers []float64, stride int) []Point {
	points := make([]Point, 0, len(numbers)/stride)
	for position := range slices.Chunk(numbers, stride) {
		points = append(points, Point(position))
	}
	return points
}
