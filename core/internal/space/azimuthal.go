package space

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"
)

// LeastCurvature is a surface's least radius of curvature, so a way of length d turns the normal by at most d over it.
func (t Tag) LeastCurvature() float64 { return t.surface().equatorial * t.surface().squash }

// Normal returns the unit normal under a position.
func (t Tag) Normal(position r3.Vec) r3.Vec {
	if t.Heights {
		up, _ := t.surface().normal(position)
		return up
	}
	return t.surface().up(position)
}

// Turning is at least the angle between the normals under a position and under any within some distance.
func (t Tag) Turning(position r3.Vec, distance float64) float64 {
	// The normals cross no farther than this from the origin.
	crossing := t.surface().equatorial - t.LeastCurvature()
	spare := math.Sqrt(r3.Norm2(position)) - crossing - distance
	if !(spare > 0) {
		return math.Pi
	}
	return distance / spare
}

// LonLat returns the longitude and the latitude of a normal.
func LonLat(up r3.Vec) r2.Vec {
	return r2.Vec{X: math.Atan2(up.Y, up.X) / Degree, Y: math.Atan2(up.Z, math.Sqrt(up.X*up.X+up.Y*up.Y)) / Degree}
}

// NormalAt is the inverse of LonLat.
func NormalAt(place r2.Vec) r3.Vec {
	sinLon, cosLon := math.Sincos(place.X * Degree)
	sinLat, cosLat := math.Sincos(place.Y * Degree)
	return r3.Vec{X: cosLat * cosLon, Y: cosLat * sinLon, Z: sinLat}
}

// Azimuthal is the map of a surface, in lengths east and north, that keeps distances and directions from one place.
type Azimuthal struct {
	sinLat, cosLat float64
	radii          r2.Vec // of curvature, east and north
	squash         float64
}

// Azimuthal returns the map around the place with some normal.
func (t Tag) Azimuthal(up r3.Vec) Azimuthal {
	a := Azimuthal{sinLat: up.Z, cosLat: math.Sqrt(up.X*up.X + up.Y*up.Y), squash: t.surface().squash}
	a.radii.X, a.radii.Y = t.surface().curvature(a.sinLat, a.cosLat)
	return a
}

// Project returns where a place is on the map, given its longitude and latitude less those of the centre.
//
// On the sphere of normals, the way there has an angle θ and starts with the third coordinate z rising
// at the rate v. Its length is θ times its mean radius of curvature, which to first order in e² is that
// at the start times 1 + 3e²/2 (mean z² − z²). This is Andoyer's approximation.
func (a *Azimuthal) Project(offset r2.Vec) r2.Vec {
	sinLon, versLon := sinVersine(offset.X * Degree)
	sinRise, versRise := sinVersine(offset.Y * Degree)
	cosLat := a.cosLat*(1-versRise) - a.sinLat*sinRise
	east, north := cosLat*sinLon, sinRise+a.sinLat*cosLat*versLon
	squaredSine, cos := east*east+north*north, 1-versRise-a.cosLat*cosLat*versLon
	rise := a.cosLat * north // v sin θ
	var scale, gain float64  // θ/sin θ, and mean z² − z²
	if squaredSine < 1e-4 && cos > 0 {
		scale = 1 + squaredSine*(1.0/6+squaredSine*3/40)
		gain = a.sinLat*rise + (rise*rise-a.sinLat*a.sinLat*squaredSine)/3
	} else {
		squaredSine = max(squaredSine, 1e-300)
		sine := math.Sqrt(squaredSine)
		scale = math.Atan2(sine, cos) / sine
		gain = a.sinLat*rise/scale + (rise*rise/squaredSine-a.sinLat*a.sinLat)*(1-cos/scale)/2
	}
	scale *= 1 + 1.5*(1-a.squash)*gain
	return r2.Vec{X: scale * a.radii.X * east, Y: scale * a.radii.Y * north}
}

// sinVersine returns sin x and 1 − cos x, soon and with all their digits if x is small.
func sinVersine(x float64) (sin, versine float64) {
	if xx := x * x; xx < 1e-3 {
		return x * (1 - xx*(1.0/6-xx*(1.0/120-xx*(1.0/5040)))), xx * (0.5 - xx*(1.0/24-xx*(1.0/720)))
	}
	sin, cos := math.Sincos(x)
	return sin, 1 - cos
}

// Level returns the steps on the surface, east and north, that go with a step along each axis from a position.
func (f *Frame) Level() (east, north [3]float64) {
	shrink := f.radius / (f.radius + f.Height)
	return toArray(r3.Scale(shrink, f.east)), toArray(r3.Scale(shrink, f.north))
}
