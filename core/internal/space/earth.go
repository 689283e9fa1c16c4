package space

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/nearish/core/internal/moments"
)

// MaxHeight is the greatest height or depth on Earth, in metres.
const MaxHeight = 1e9

// The WGS-84 ellipsoid.
const (
	equatorialRadius = 6378137.0
	flattening       = 1 / 298.257223563
	polarSquash      = (1 - flattening) * (1 - flattening) // (polar radius / equatorial radius)²
	meanRadius       = equatorialRadius * (1 - flattening/3)
)

const (
	heightAxis = 3
	degree     = math.Pi / 180
)

// earth has four axes: three for the Earth-centred position of the point on the
// surface below, and one for the height. So it has no date line and no poles.
type earth struct{}

func (earth) names() Names { return Names{Adjective: "geographic", Prefix: "geo", Unit: " m"} }

func (earth) space(heights bool) Space { return Space{Earth, heightAxis + 1, heights} }

func (earth) embed(lat, lon, height float64) (Vector, error) {
	switch {
	case !(math.Abs(lat) <= 90):
		return Vector{}, fmt.Errorf("latitude is %v; want -90 to 90 (latitude comes first: are the two swapped?)", lat)
	case !(math.Abs(lon) <= 360):
		return Vector{}, fmt.Errorf("longitude is %v; want degrees, from -360 to 360", lon)
	case !(math.Abs(height) <= MaxHeight):
		return Vector{}, fmt.Errorf("height is %v; want metres, within ±%g", height, MaxHeight)
	}
	if lon > 180 || lon <= -180 {
		lon -= math.Copysign(360, lon) // so that one meridian has one position
	}
	sinLat, cosLat := math.Sincos(lat * degree)
	sinLon, cosLon := math.Sincos(lon * degree)
	// The length of the normal from the surface to the polar axis.
	normal := equatorialRadius / math.Sqrt(cosLat*cosLat+polarSquash*sinLat*sinLat)
	return Vector{normal * cosLat * cosLon, normal * cosLat * sinLon, normal * polarSquash * sinLat, height}, nil
}

// The mean of many places lies below the surface, and gives the place above it.
func (earth) locate(p Vector) (lat, lon, height float64) {
	// 1e-12° is 0.1 µm, and rounding to it returns the digits that went in.
	rounded := func(radians float64) float64 { return math.Round(radians/degree*1e12) / 1e12 }
	lat = math.Atan2(p[2], polarSquash*math.Hypot(p[0], p[1]))
	lon = math.Atan2(p[1], p[0])
	return rounded(lat), rounded(lon), p[heightAxis]
}

func toR3(p Vector) r3.Vec { return r3.Vec{X: p[0], Y: p[1], Z: p[2]} }

func fromR3(v r3.Vec) Vector { return Vector{v.X, v.Y, v.Z} }

func normalAt(p Vector) r3.Vec { return r3.Unit(r3.Vec{X: p[0], Y: p[1], Z: p[2] / polarSquash}) }

// The last direction is the one in which nothing on the surface can move.
func (earth) frame(p Vector) [4]Vector {
	sinLon, cosLon := math.Sincos(math.Atan2(p[1], p[0]))
	east, normal := r3.Vec{X: -sinLon, Y: cosLon}, normalAt(p)
	return [4]Vector{fromR3(east), fromR3(r3.Cross(normal, east)), {heightAxis: 1}, fromR3(normal)}
}

func (earth) ruler(a, b moments.Moments) Ruler {
	rise := a.Mean()[heightAxis] - b.Mean()[heightAxis]
	return Ruler{meanRadius, rise*rise + (a.AxisVariance(heightAxis) + b.AxisVariance(heightAxis))}
}

func (e earth) unroll(a, b Vector) Unrolled {
	chord, normalA, normalB := r3.Sub(toR3(a), toR3(b)), normalAt(a), normalAt(b)
	across := r3.Cross(normalA, chord)
	if r3.Norm2(across) <= 1e-20*r3.Norm2(chord) { // the same place or its antipode: any way will do
		across = toR3(e.frame(a)[0])
	}
	directions := func(normal r3.Vec) [3]Vector {
		along := r3.Unit(r3.Cross(across, normal))
		return [3]Vector{fromR3(along), fromR3(r3.Cross(normal, along)), {heightAxis: 1}}
	}
	arc := Ruler{radius: meanRadius}.arc(r3.Norm(chord))
	return Unrolled{[3]float64{arc, 0, a[heightAxis] - b[heightAxis]}, directions(normalA), directions(normalB)}
}
