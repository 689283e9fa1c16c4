package space

import "math"

// A Ruler converts between the squared and the plain distance of one pair of objects.
// On a sphere of radius R the first is of the chord c and the second runs along the
// arc 2R·asin(c/2R). Each is combined with the difference in height as the two sides
// of a right angle. The zero Ruler is that of a flat space, and simply squares.
//
// A plain distance is never less than the root of its squared one. Searches rely on it.
type Ruler struct {
	radius      float64
	squaredRise float64 // the mean squared difference in height
}

// Straight reports whether the ruler simply squares.
func (u Ruler) Straight() bool { return u.radius == 0 }

// Squared is the squared distance that goes with a plain one. It is infinite from half
// the way round, which takes in every place.
func (u Ruler) Squared(r float64) float64 {
	s := float64(r * r)
	if u.Straight() || !(s > u.squaredRise) {
		return s
	}
	return u.squaredChord(s)
}

func (u Ruler) squaredChord(s float64) float64 {
	arc := math.Sqrt(s - u.squaredRise)
	if arc >= math.Pi*u.radius {
		return math.Inf(1)
	}
	chord := 2 * u.radius * math.Sin(arc/(2*u.radius))
	return chord*chord + u.squaredRise
}

// Plain is the inverse of Squared.
func (u Ruler) Plain(s float64) float64 {
	if u.Straight() || !(s > u.squaredRise) || math.IsInf(s, 0) {
		return math.Sqrt(s)
	}
	arc := u.arc(math.Sqrt(s - u.squaredRise))
	return math.Sqrt(arc*arc + u.squaredRise)
}

func (u Ruler) arc(chord float64) float64 {
	return 2 * u.radius * math.Asin(min(chord/(2*u.radius), 1))
}

// Stretch is the derivative of Plain(s)²: θ/(sin θ cos θ), where sin θ = c/2R.
func (u Ruler) Stretch(s float64) float64 {
	sine := math.Sqrt(max(0, s-u.squaredRise)) / (2 * u.radius)
	if u.Straight() || sine == 0 || sine >= 1 {
		return 1
	}
	return math.Asin(sine) / (sine * math.Sqrt(1-sine*sine))
}
