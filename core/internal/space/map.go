package space

import "gonum.org/v1/gonum/spatial/r3"

// A Map carries things from one space into another.
type Map interface {
	// Position sets to to the image of a position.
	Position(to, from []float64)
	// Vector sets to to the image of a short step from a position.
	Vector(to, from, at []float64)
}

// MapTo returns the map into a space that s has met, or nil if positions stay as they are.
func (s Space) MapTo(other Space) Map {
	switch {
	case s.Heights && !other.Heights:
		return levelling{s.Tag}
	case s.Units == Real && other.Units == Scaled:
		return scaling(other.Scales())
	}
	return nil
}

type scaling []float64

func (m scaling) Position(to, from []float64) {
	for k, scale := range m {
		to[k] = from[k] * scale
	}
}

func (m scaling) Vector(to, from, _ []float64) { m.Position(to, from) }

// levelling drops things straight down, or up, on to the surface.
type levelling struct{ from Tag }

func (m levelling) Position(to, from []float64) {
	store(to, m.from.foot(toVector(from)))
}

func (m levelling) Vector(to, from, at []float64) {
	up, height := m.from.surface().normal(toVector(at))
	step, radius := toVector(from), m.from.surface().radius
	across := r3.Sub(step, r3.Scale(r3.Dot(step, up), up))
	if r3.Norm2(across) < 1e-24*r3.Norm2(step) { // which is rounding: the step was straight up
		across = r3.Vec{}
	}
	store(to, r3.Scale(radius/(radius+height), across))
}

// FromFourAxes is the map from a position on Earth's surface and a height, which is how
// format 1 kept a place.
var FromFourAxes Map = fromFourAxes{}

type fromFourAxes struct{}

func (m fromFourAxes) Position(to, from []float64) { m.Vector(to, from, from) }

func (fromFourAxes) Vector(to, from, at []float64) {
	store(to, r3.Add(toVector(from), r3.Scale(from[3], earth.up(toVector(at)))))
}
