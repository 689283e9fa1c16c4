package space

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"
)

// Degree is one in radians.
const Degree = math.Pi / 180

// A spheroid is around the origin, with its poles on the third axis. Its angles are called latitude and
// longitude, whatever users call them.
type spheroid struct {
	equatorial float64 // radius
	flattening float64
	squash     float64 // (polar radius / equatorial radius)²
	radius     float64 // the mean
}

func newSpheroid(equatorial, flattening float64) spheroid {
	return spheroid{equatorial, flattening, (1 - flattening) * (1 - flattening), equatorial * (1 - flattening/3)}
}

// normalLength is the distance along the normal from the surface to the polar axis.
func (s *spheroid) normalLength(sinLat, cosLat float64) float64 {
	return s.equatorial / math.Sqrt(cosLat*cosLat+s.squash*sinLat*sinLat)
}

// curvature returns the radii of curvature toward the east and the north.
func (s *spheroid) curvature(sinLat, cosLat float64) (east, north float64) {
	east = s.normalLength(sinLat, cosLat)
	return east, east * east * east * s.squash / (s.equatorial * s.equatorial)
}

// embed returns the position of two angles in degrees and a height.
func (s *spheroid) embed(lat, lon, height float64) r3.Vec {
	if lon > 180 || lon <= -180 {
		lon -= math.Copysign(360, lon) // so that one meridian has one position
	}
	sinLat, cosLat := math.Sincos(lat * Degree)
	sinLon, cosLon := math.Sincos(lon * Degree)
	normal := s.normalLength(sinLat, cosLat)
	fromAxis := (normal + height) * cosLat
	return r3.Vec{X: fromAxis * cosLon, Y: fromAxis * sinLon, Z: (normal*s.squash + height) * sinLat}
}

// locate is the inverse of embed. The height is 0 unless it is wanted.
// The mean of many places lies below the surface, and gives the place above it.
func (s *spheroid) locate(p r3.Vec, wantHeight bool) (lat, lon, height float64) {
	fromAxis := math.Sqrt(p.X*p.X + p.Y*p.Y)
	rise, run := p.Z, s.squash*fromAxis // the slope of the normal, if p is on the surface
	if wantHeight {
		rise, run, height = s.normalThrough(fromAxis, p.Z)
	}
	return RoundedAngle(math.Atan2(rise, run) / Degree), RoundedAngle(math.Atan2(p.Y, p.X) / Degree), height
}

// RoundedAngle returns the digits that went in, of an angle in degrees. 1e-12° is 0.1 µm on Earth.
func RoundedAngle(degrees float64) float64 { return math.Round(degrees*1e12) / 1e12 }

// normal is the unit normal that passes through any position, and the height along it.
func (s *spheroid) normal(p r3.Vec) (up r3.Vec, height float64) {
	sinLat, cosLat, height := s.normalThrough(math.Sqrt(p.X*p.X+p.Y*p.Y), p.Z)
	up = r3.Scale(cosLat, unit(r3.Vec{X: p.X, Y: p.Y}))
	up.Z = sinLat
	return up, height
}

// normalThrough finds the normal that passes through a point of a meridian's plane.
// That of latitude φ meets the polar axis at −e²N sin φ, so aiming from there at the
// point gives a better φ. Near the surface each step gains more than two digits.
func (s *spheroid) normalThrough(fromAxis, z float64) (sinLat, cosLat, height float64) {
	const mostSteps = 20
	below := z * (1/s.squash - 1) // how far down the axis to aim from
	for range mostSteps {
		length := math.Sqrt(fromAxis*fromAxis + (z+below)*(z+below))
		if length == 0 {
			return 0, 1, -s.equatorial
		}
		sinLat, cosLat = (z+below)/length, fromAxis/length
		normal, before := s.normalLength(sinLat, cosLat), below
		below, height = (1-s.squash)*normal*sinLat, length-normal
		if math.Abs(below-before) < 1e-9 {
			break
		}
	}
	return sinLat, cosLat, math.Round(height*1e6) / 1e6 // which returns the digits that went in
}

// up is the unit normal at or near a position on the surface.
func (s *spheroid) up(p r3.Vec) r3.Vec { return unit(r3.Vec{X: p.X, Y: p.Y, Z: p.Z / s.squash}) }

// onSphere returns the direction of a position once the spheroid is stretched along its axis into a sphere.
func (s *spheroid) onSphere(p r3.Vec) r3.Vec {
	return unit(r3.Vec{X: p.X, Y: p.Y, Z: p.Z / (1 - s.flattening)})
}

// lift returns the position on the surface that has the same direction from the origin, and so the same up.
func (s *spheroid) lift(p r3.Vec) r3.Vec {
	p = r3.Scale(s.equatorial, s.onSphere(p))
	p.Z *= 1 - s.flattening
	return p
}

// geodesic is the length of the shortest way between two positions on the surface. It is Lambert's
// formula, which is of first order in the flattening f. On the sphere the places are unit vectors u and
// v at an angle σ. With m and d the third coordinates of the unit vectors along u + v and u − v,
//
//	length = a (σ − f/2 ((σ − sin σ) m² + (σ + sin σ) d²)).
func (s *spheroid) geodesic(a, b r3.Vec) float64 {
	u, v := s.onSphere(a), s.onSphere(b)
	sigma := angle(u, v)
	sine := math.Sin(sigma)
	m, d := unit(r3.Add(u, v)).Z, unit(r3.Sub(u, v)).Z
	return s.equatorial * (sigma - s.flattening/2*((sigma-sine)*m*m+(sigma+sine)*d*d))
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
