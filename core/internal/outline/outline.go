// Package outline finds about the smallest region that holds some share of an object.
//
// One Gaussian or box has a formula. Anything else is smoothed into a density, whose level set is
// traced on a mesh. The level is set by the object's own weight, not by the smoothed one, so the
// smoothing decides the region's shape but not how much it holds.
package outline

import (
	"cmp"
	"maps"
	"slices"

	"example.com/nearish/core/internal/record"
)

// A Point is x and y in real units, or a longitude and a latitude.
type Point = [2]float64

// A Figure is an outline. Each polygon is its outer ring, anticlockwise, and then its holes.
type Figure struct {
	Points   []Point
	Lines    [][]Point
	Polygons [][][]Point
}

// Of returns the outline that holds p of an object, which has at least two dimensions.
func Of(r record.Record, p float64) (Figure, error) {
	if r.Tag().Heights {
		var err error
		r, err = r.In(r.Tag().Geometry.Space(false))
		if err != nil {
			return Figure{}, err
		}
	}
	pieces := piecesOf(r)
	if len(pieces) == 1 && pieces[0].hasFormula() {
		return pieces[0].outline(r, p), nil
	}
	if places := fewPlaces(r.Space(), pieces); places != nil {
		return heaviest(places, p), nil
	}
	on := sheetFor(r.Space(), pieces)
	kernels, probes := smooth(on, pieces)
	slices.SortFunc(probes, func(a, b probe) int { return cmp.Compare(b.height, a.height) })
	summit := on.point(probes[0].coords, 0)
	rings := trace(on, kernels, probes, levelFor(probes, p))
	if len(rings) == 0 { // the region is too small for its coordinates to tell
		return Figure{Points: []Point{summit}}, nil
	}
	thin(on, rings, probes)
	return Figure{Polygons: nest(rings)}, nil
}

// heaviest returns the fewest places that hold p.
func heaviest(weights map[Point]float64, p float64) Figure {
	places := slices.SortedFunc(maps.Keys(weights), func(a, b Point) int {
		return cmp.Or(cmp.Compare(weights[b], weights[a]), slices.Compare(a[:], b[:]))
	})
	shares := make([]float64, len(places))
	for i, place := range places {
		shares[i] = weights[place]
	}
	return Figure{Points: places[:howMany(shares, p)]}
}

// howMany says how many of the first shares make up p. They come to at least p, unless the last of
// them overshoots by much and the rest are near enough.
func howMany(shares []float64, p float64) int {
	const nearEnough, rounding = 0.03, 1e-12
	sum := 0.0
	for i, share := range shares {
		short, over := p-sum, sum+share-p
		if over < -rounding {
			sum += share
			continue
		}
		if i > 0 && over > nearEnough/2 && short < min(over, nearEnough) {
			return i
		}
		return i + 1
	}
	return len(shares)
}
