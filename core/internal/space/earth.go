package space

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/spatial/r3"
)

// The greatest height and depth on Earth, in metres. Deeper down, the normals from
// different places cross.
const (
	MaxHeight = 1e9
	MaxDepth  = 6e6
)

// The WGS-84 ellipsoid.
const (
	equatorialRadius = 6378137.0
	flattening       = 1 / 298.257223563
	polarSquash      = (1 - flattening) * (1 - flattening) // (polar radius / equatorial radius)²
)

const degree = math.Pi / 180

// earth has Earth-centred axes in metres, so it has no date line and no poles.
type earth struct{}

func (earth) names() Names { return Names{Adjective: "geographic", Prefix: "geo", Unit: " m"} }

func (earth) radius() float64 { return equatorialRadius * (1 - flattening/3) }

func (earth) check(lat, lon, height float64) error {
	switch {
	case !(math.Abs(lat) <= 90):
		return fmt.Errorf("latitude is %v; want -90 to 90 (latitude comes first: are the two swapped?)", lat)
	case !(math.Abs(lon) <= 360):
		return fmt.Errorf("longitude is %v; want degrees, from -360 to 360", lon)
	case !(-MaxDepth <= height && height <= MaxHeight):
		return fmt.Errorf("height is %v; want metres, from %g to %g", height, -MaxDepth, MaxHeight)
	}
	return nil
}

// normalLength is the distance along the normal from the surface to the polar axis.
func normalLength(sinLat, cosLat float64) float64 {
	return equatorialRadius / math.Sqrt(cosLat*cosLat+polarSquash*sinLat*sinLat)
}

func (earth) embed(lat, lon, height float64) r3.Vec {
	if lon > 180 || lon <= -180 {
		lon -= math.Copysign(360, lon) // so that one meridian has one position
	}
	sinLat, cosLat := math.Sincos(lat * degree)
	sinLon, cosLon := math.Sincos(lon * degree)
	normal := normalLength(sinLat, cosLat)
	fromAxis := (normal + height) * cosLat
	return r3.Vec{X: fromAxis * cosLon, Y: fromAxis * sinLon, Z: (normal*polarSquash + height) * sinLat}
}

// The mean of many places lies below the surface, and gives the place above it.
func (earth) locate(p r3.Vec, wantHeight bool) (lat, lon, height float64) {
	fromAxis := math.Sqrt(p.X*p.X + p.Y*p.Y)
	rise, run := p.Z, polarSquash*fromAxis // the slope of the normal, if p is on the surface
	if wantHeight {
		rise, run, height = normalThrough(fromAxis, p.Z)
	}
	// 1e-12° is 0.1 µm, and rounding to that returns the digits that went in.
	rounded := func(radians float64) float64 { return math.Round(radians/degree*1e12) / 1e12 }
	return rounded(math.Atan2(rise, run)), rounded(math.Atan2(p.Y, p.X)), height
}

func (earth) normal(p r3.Vec) (up r3.Vec, height float64) {
	sinLat, cosLat, height := normalThrough(math.Sqrt(p.X*p.X+p.Y*p.Y), p.Z)
	up = r3.Scale(cosLat, unit(r3.Vec{X: p.X, Y: p.Y}))
	up.Z = sinLat
	return up, height
}

// normalThrough finds the normal that passes through a point of a meridian's plane.
// That of latitude φ meets the polar axis at −e²N sin φ, so aiming from there at the
// point gives a better φ. Near the surface each step gains more than two digits.
func normalThrough(fromAxis, z float64) (sinLat, cosLat, height float64) {
	const mostSteps = 20
	below := z * (1/polarSquash - 1) // how far down the axis to aim from
	for range mostSteps {
		length := math.Sqrt(fromAxis*fromAxis + (z+below)*(z+below))
		if length == 0 {
			return 0, 1, -equatorialRadius
		}
		sinLat, cosLat = (z+below)/length, fromAxis/length
		normal, before := normalLength(sinLat, cosLat), below
		below, height = (1-polarSquash)*normal*sinLat, length-normal
		if math.Abs(below-before) < 1e-9 {
			break
		}
	}
	return sinLat, cosLat, math.Round(height*1e6) / 1e6 // which returns the digits that went in
}

func (earth) up(p r3.Vec) r3.Vec { return unit(r3.Vec{X: p.X, Y: p.Y, Z: p.Z / polarSquash}) }

// geodesic is Lambert's formula, which is of first order in the flattening f. Stretched
// along its axis, the Earth is a sphere on which the places are unit vectors u and v at
// an angle σ. With m and d the third coordinates of the unit vectors along u + v and u − v,
//
//	length = a (σ − f/2 ((σ − sin σ) m² + (σ + sin σ) d²)).
func (earth) geodesic(a, b r3.Vec) float64 {
	stretched := func(p r3.Vec) r3.Vec { return unit(r3.Vec{X: p.X, Y: p.Y, Z: p.Z / (1 - flattening)}) }
	u, v := stretched(a), stretched(b)
	sigma := angle(u, v)
	sine := math.Sin(sigma)
	m, d := unit(r3.Add(u, v)).Z, unit(r3.Sub(u, v)).Z
	return equatorialRadius * (sigma - flattening/2*((sigma-sine)*m*m+(sigma+sine)*d*d))
}

// unit is the unit vector along v, or the first axis if v has no direction.
func unit(v r3.Vec) r3.Vec {
	length := math.Sqrt(r3.Norm2(v))
	if !(length > 0) {
		return r3.Vec{X: 1}
	}
	return r3.Scale(1/length, v)
}

// angle is that between two unit vectors. It keeps its digits near 0 and π.
func angle(u, v r3.Vec) float64 {
	return 2 * math.Atan2(math.Sqrt(r3.Norm2(r3.Sub(u, v))), math.Sqrt(r3.Norm2(r3.Add(u, v))))
}
