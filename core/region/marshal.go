package region

import (
	"encoding/json"
	"slices"

	"example.com/nearish/core/internal/outline"
)

type jsonGeometry struct {
	Type        string `json:"type"`
	Coordinates any    `json:"coordinates,omitempty"`
	Geometries  any    `json:"geometries,omitempty"`
	CRS         any    `json:"crs,omitempty"`
}

// MarshalJSON writes GeoJSON of the simplest type that holds g. Outer rings run anticlockwise and holes
// clockwise, as RFC 7946 asks. A Projection is written as the "crs" of older GeoJSON.
func (g Geometry) MarshalJSON() ([]byte, error) {
	polygons := make([][][]Point, len(g.Polygons))
	for i, rings := range g.Polygons {
		polygons[i] = woundLeft(rings)
	}
	parts := appendPart([]jsonGeometry{}, "Point", g.Points)
	parts = appendPart(parts, "LineString", g.Lines)
	parts = appendPart(parts, "Polygon", polygons)
	whole := jsonGeometry{Type: "GeometryCollection", Geometries: parts}
	if len(parts) == 1 {
		whole = parts[0]
	}
	if g.Projection != "" {
		whole.CRS = map[string]any{"type": "name", "properties": map[string]string{"name": g.Projection}}
	}
	return json.Marshal(whole)
}

// UnmarshalJSON reads GeoJSON as Parse does.
func (g *Geometry) UnmarshalJSON(data []byte) (err error) {
	if string(data) != "null" {
		*g, err = Parse(data)
	}
	return err
}

func appendPart[T any](parts []jsonGeometry, name string, members []T) []jsonGeometry {
	switch len(members) {
	case 0:
		return parts
	case 1:
		return append(parts, jsonGeometry{Type: name, Coordinates: members[0]})
	}
	return append(parts, jsonGeometry{Type: "Multi" + name, Coordinates: members})
}

// woundLeft returns a polygon's rings, each with the inside on its left. It changes none of them.
func woundLeft(rings [][]Point) [][]Point {
	wound := slices.Clone(rings)
	for i, ring := range rings {
		if (outline.Area(ring) < 0) == (i == 0) {
			wound[i] = slices.Clone(ring)
			slices.Reverse(wound[i])
		}
	}
	return wound
}
