// Package geo puts places on Earth into a flat space of four axes: three for
// the Earth-centred position of the point on the WGS-84 surface below, and one
// for the height. That space has no date line and no poles. A squared distance
// in it is the squared chord plus the squared difference in height.
package geo

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/spatial/r3"
)

const (
	// Axes is the number of axes of the space.
	Axes = 4
	// HeightAxis is the last of them.
	HeightAxis = Axes - 1

	equatorialRadius = 6378137.0
	flattening       = 1 / 298.257223563
	polarSquash      = (1 - flattening) * (1 - flattening) // (polar radius / equatorial radius)²

	// MeanRadius is that of the sphere on which chords become arcs.
	MeanRadius = equatorialRadius * (1 - flattening/3)

	// MaxHeight is the greatest height or depth, in metres.
	MaxHeight = 1e9

	degree = math.Pi / 180
)

// A Point is a position or a direction in the space.
type Point = [Axes]float64

// Place returns the position of a latitude and longitude in degrees and a height in metres.
func Place(lat, lon, height float64) (Point, error) {
	switch {
	case !(math.Abs(lat) <= 90):
		return Point{}, fmt.Errorf("latitude is %v; want -90 to 90 (latitude comes first: are the two swapped?)", lat)
	case !(math.Abs(lon) <= 360):
		return Point{}, fmt.Errorf("longitude is %v; want degrees, from -360 to 360", lon)
	case !(math.Abs(height) <= MaxHeight):
		return Point{}, fmt.Errorf("height is %v; want metres, within ±%g", height, MaxHeight)
	}
	if lon > 180 || lon <= -180 {
		lon -= math.Copysign(360, lon) // so that one meridian has one position
	}
	sinLat, cosLat := math.Sincos(lat * degree)
	sinLon, cosLon := math.Sincos(lon * degree)
	normal := equatorialRadius / math.Sqrt(cosLat*cosLat+polarSquash*sinLat*sinLat)
	return Point{normal * cosLat * cosLon, normal * cosLat * sinLon, normal * polarSquash * sinLat, height}, nil
}

// Locate is the inverse of Place. The mean of many places lies below the
// surface, and gives the place above it.
func Locate(p Point) (lat, lon, height float64) {
	// 1e-12° is 0.1 µm, and rounding to it returns the digits that went in.
	rounded := func(radians float64) float64 { return math.Round(radians/degree*1e12) / 1e12 }
	return rounded(math.Atan2(p[2], polarSquash*math.Hypot(p[0], p[1]))), rounded(math.Atan2(p[1], p[0])), p[HeightAxis]
}

func vector(p Point) r3.Vec { return r3.Vec{X: p[0], Y: p[1], Z: p[2]} }

func flat(v r3.Vec) Point { return Point{v.X, v.Y, v.Z} }

func normalAt(p Point) r3.Vec { return r3.Unit(r3.Vec{X: p[0], Y: p[1], Z: p[2] / polarSquash}) }

// Frame returns unit vectors at a place: east, north, up, and the one direction
// in which nothing on the surface can move.
func Frame(p Point) [Axes]Point {
	sinLon, cosLon := math.Sincos(math.Atan2(p[1], p[0]))
	east, normal := r3.Vec{X: -sinLon, Y: cosLon}, normalAt(p)
	return [Axes]Point{flat(east), flat(r3.Cross(normal, east)), {HeightAxis: 1}, flat(normal)}
}

// Arc is the distance along the surface between places a chord apart.
func Arc(chord float64) float64 { return 2 * MeanRadius * math.Asin(min(chord/(2*MeanRadius), 1)) }

// Chord is the inverse of Arc. It is infinite from half the way round, which
// takes in every place.
func Chord(arc float64) float64 {
	if arc >= math.Pi*MeanRadius {
		return math.Inf(1)
	}
	return 2 * MeanRadius * math.Sin(arc/(2*MeanRadius))
}

// Unroll lays the surface between two places flat. It returns the offset from b
// to a, and at each of them the directions of that offset's three axes: along
// the way, across it, and up.
func Unroll(a, b Point) (offset [3]float64, atA, atB [3]Point) {
	chord, normalA, normalB := r3.Sub(vector(a), vector(b)), normalAt(a), normalAt(b)
	across := r3.Cross(normalA, chord)
	if r3.Norm2(across) <= 1e-20*r3.Norm2(chord) { // the same place or its antipode: any way will do
		across = vector(Frame(a)[0])
	}
	frame := func(normal r3.Vec) [3]Point {
		along := r3.Unit(r3.Cross(across, normal))
		return [3]Point{flat(along), flat(r3.Cross(normal, along)), {HeightAxis: 1}}
	}
	return [3]float64{Arc(r3.Norm(chord)), 0, a[HeightAxis] - b[HeightAxis]}, frame(normalA), frame(normalB)
}
