package region

import (
	"slices"

	"github.com/peterstace/simplefeatures/geom"
)

// unite returns polygons that cover what these valid ones do, and meet only at points.
func unite(polygons [][][]Point) ([][][]Point, error) {
	if areApart(polygons) {
		return polygons, nil
	}
	// By halves, since the library's union of many at once keeps a hole that another polygon covers.
	first, err := unite(polygons[:len(polygons)/2])
	if err != nil {
		return nil, err
	}
	second, err := unite(polygons[len(polygons)/2:])
	if err != nil {
		return nil, err
	}
	if both := slices.Concat(first, second); areApart(both) {
		return both, nil
	}
	union, err := geom.Union(overlayOperand(first), overlayOperand(second))
	if err != nil {
		return nil, err
	}
	var g Geometry
	err = g.readWKB(union.AsBinary())
	return g.Polygons, err
}

func areApart(polygons [][][]Point) bool {
	if len(polygons) < 2 {
		return true
	}
	found, _ := findFlaw(polygons...)
	return found == noFlaw
}

func overlayOperand(polygons [][][]Point) geom.Geometry {
	members := make([]geom.Polygon, len(polygons))
	for i, polygon := range polygons {
		rings := make([]geom.LineString, len(polygon))
		for j, ring := range polygon {
			numbers := make([]float64, 0, 2*len(ring))
			for _, p := range ring {
				numbers = append(numbers, p[0], p[1])
			}
			rings[j] = geom.NewLineString(geom.NewSequence(numbers, geom.DimXY))
		}
		members[i] = geom.NewPolygon(rings)
	}
	return geom.NewMultiPolygon(members).AsGeometry()
}
