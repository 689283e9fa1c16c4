package space

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"
)

// A Site is what a Ruler needs to know of an object.
type Site struct {
	Center                 []float64
	Height, HeightVariance float64
}

// A Ruler converts between the squared and the plain distance of one pair of objects.
// The zero Ruler is that of a flat space, and simply squares.
//
// Above a sphere of radius R, the straight line between two positions at heights a and b
// and an angle θ apart has the square (a − b)² + (2ρ sin θ/2)², where ρ² = (R + a)(R + b).
// The plain distance has the arc ρθ in place of that chord.
//
// The surface is not quite a sphere. That tells only beyond a knee, from where the
// ruler follows another circle, chosen so that the arc between the objects' centres is
// their geodesic.
//
// A plain distance is never less than the root of its squared one. Searches rely on it.
type Ruler struct {
	radius      float64 // ρ
	squaredRise float64 // the mean squared difference in height

	tag     Tag
	a, b    Site
	far     circle // once fitted
	farBase float64
}

// knee is a chord, in radii. Up to it, any sphere that fits the Earth is right to 3e-6.
const knee = 0.08

var kneeArc = circle{1, 1}.arc(knee)

// A circle turns chords into arcs, each times a stretch.
type circle struct{ radius, stretch float64 }

func (c circle) arc(chord float64) float64 {
	return c.stretch * 2 * c.radius * math.Asin(min(chord/(2*c.radius), 1))
}

// chord is infinite from half the way round, which takes in every place.
func (c circle) chord(arc float64) float64 {
	half := arc / c.stretch / (2 * c.radius)
	if half >= math.Pi/2 {
		return math.Inf(1)
	}
	return 2 * c.radius * math.Sin(half)
}

// Set makes u the ruler for two objects. It shares the memory of their centres.
func (u *Ruler) Set(in Tag, a, b Site) {
	sphere, rise := in.surface().radius, a.Height-b.Height
	u.tag, u.a, u.b, u.far = in, a, b, circle{}
	u.radius = math.Sqrt(max(sphere+a.Height, 1) * max(sphere+b.Height, 1))
	u.squaredRise = rise*rise + (a.HeightVariance + b.HeightVariance)
}

// Straighten makes u the ruler of a flat space.
func (u *Ruler) Straighten() { u.radius = 0 }

// Share works out now what the ruler otherwise would when first asked, so that several cores may use it.
func (u *Ruler) Share() { u.fitted() }

// Straight reports whether the ruler simply squares.
func (u *Ruler) Straight() bool { return u.radius == 0 }

// Bends reports whether a spread of some variance is more than a share of the radius of a surface.
func (u *Ruler) Bends(variance, share float64) bool {
	return !u.Straight() && variance > share*share*u.radius*u.radius
}

// Squared is the squared distance that goes with a plain one.
func (u *Ruler) Squared(r float64) float64 {
	s := float64(r * r)
	if u.Straight() || !(s > u.squaredRise) {
		return s
	}
	chord := u.chord(math.Sqrt(s - u.squaredRise))
	return chord*chord + u.squaredRise
}

// Plain is the inverse of Squared.
func (u *Ruler) Plain(s float64) float64 {
	if u.Straight() || !(s > u.squaredRise) || math.IsInf(s, 0) {
		return math.Sqrt(s)
	}
	arc := u.arc(math.Sqrt(s - u.squaredRise))
	return math.Sqrt(arc*arc + u.squaredRise)
}

// Stretch is the derivative of Plain(s)², which is that of the arc's square by the chord's.
func (u *Ruler) Stretch(s float64) float64 {
	if u.Straight() || !(s > u.squaredRise) {
		return 1
	}
	chord, along := math.Sqrt(s-u.squaredRise), u.near()
	if chord > knee*u.radius {
		along = u.fitted()
	}
	sine := chord / (2 * along.radius)
	if sine >= 1 {
		return 1
	}
	return u.arc(chord) / chord * along.stretch / math.Sqrt(1-sine*sine)
}

func (u *Ruler) near() circle { return circle{u.radius, 1} }

func (u *Ruler) arc(chord float64) float64 {
	if chord <= knee*u.radius {
		return u.near().arc(chord)
	}
	far := u.fitted()
	return max(u.farBase+far.arc(chord), min(chord, 2*far.radius))
}

func (u *Ruler) chord(arc float64) float64 {
	if arc <= kneeArc*u.radius {
		return u.near().chord(arc)
	}
	far := u.fitted()
	chord := far.chord(arc - u.farBase)
	if math.IsInf(chord, 0) {
		return chord
	}
	return min(chord, arc)
}

// fitted returns the circle beyond the knee, whose arcs start at farBase. Its radius
// gives the centres' chord the angle between their normals, so that both peak together at
// the antipode.
func (u *Ruler) fitted() circle {
	if u.far.radius > 0 {
		return u.far
	}
	shape, bend := u.tag.surface(), knee*u.radius
	footA, footB := u.tag.foot(toVector(u.a.Center)), u.tag.foot(toVector(u.b.Center))
	upA, upB := shape.up(footA), shape.up(footB)
	apart := r3.Sub(r3.Add(footA, r3.Scale(u.a.Height, upA)), r3.Add(footB, r3.Scale(u.b.Height, upB)))
	rise := u.a.Height - u.b.Height
	chord := math.Sqrt(r3.Norm2(apart) - rise*rise)

	u.far = u.near()
	atKnee := kneeArc * u.radius
	if chord > 2*bend {
		arc := shape.geodesic(footA, footB) * u.radius / shape.radius
		u.far.radius = chord / math.Sqrt(r3.Norm2(r3.Sub(upA, upB)))
		u.far.stretch = (arc - atKnee) / (u.far.arc(chord) - u.far.arc(bend))
	}
	u.farBase = atKnee - u.far.arc(bend)
	return u.far
}

// ChordIsArc reports whether, up to some length, a straight line is within 10⁻⁵ of the plain distance.
func (t Tag) ChordIsArc(length float64) bool {
	const mostDegrees = 0.5
	return !t.Curved() || !t.Heights && length <= mostDegrees*t.PerDegree()
}
