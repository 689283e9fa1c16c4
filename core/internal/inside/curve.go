package inside

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"example.com/nearish/core/internal/border"
	"example.com/nearish/core/internal/planar"
	"example.com/nearish/core/internal/space"
)

// placeChart makes the scene that of a surface around a patch, and returns its longitude and latitude.
// The two sides of a cut at the date line then fall together and cancel, and a pole's edge is a point.
func (s *scene) placeChart(on space.Tag, p *patch) r2.Vec {
	// Rounding returns the digits that went in, so a centre that was given on an edge is on it.
	center := r2.Vec{X: space.RoundedAngle(p.center.X), Y: space.RoundedAngle(p.center.Y)}
	s.window.Center, s.chart = center, on.Azimuthal(p.up)
	s.scales = r2.Vec{X: on.PerDegree(), Y: on.PerDegree()}
	s.lastOffset, s.lastPlace = r2.Vec{}, r2.Vec{}
	if s.high.X == 180 && s.high.Y >= 2*math.Abs(center.Y) {
		const sliver = 1e-4 // degrees, left out because the antipode has no one place on the chart
		s.low.X, s.high.X = sliver-180, 180-sliver
	}
	return center
}

// across returns half the step in the scene between the offsets on either side of a centre.
func (s *scene) across(center, half r2.Vec) r2.Vec {
	return r2.Scale(0.5, r2.Sub(s.chart.Project(r2.Add(center, half)), s.chart.Project(r2.Sub(center, half))))
}

// addCurve adds an edge that is straight in longitude and latitude.
func (s *scene) addCurve(e planar.Edge) {
	from, to := e.A, e.B
	e.A, e.B = s.lastPlace, s.chart.Project(to)
	if from != s.lastOffset {
		e.A = s.chart.Project(from)
	}
	s.lastOffset, s.lastPlace = to, e.B
	s.follow(from, to, e)
}

// follow halves an edge between two offsets until it is straight enough on the chart, where e is its chord.
func (s *scene) follow(from, to r2.Vec, e planar.Edge) {
	// Up to this many degrees an edge is nearly a parabola, so its middle shows how far it bends.
	const longest, shortest = 5, 1e-9
	span := math.Abs(to.X-from.X) + math.Abs(to.Y-from.Y)
	mostLength := span * s.scales.X
	mostSag := mostLength * span * space.Degree / 4
	// An edge is stretched near the antipode.
	stretched := r2.Norm2(r2.Sub(e.B, e.A)) > 4*mostLength*mostLength
	if mostSag < s.fineness/100 && !stretched || span < shortest || s.covered {
		s.keep(e)
		return
	}
	gap := math.Sqrt(border.SquaredGap(e.A, e.B))
	if !stretched && gap > s.margin+s.core+2*mostSag {
		s.keep(e)
		return
	}
	halfway := r2.Scale(0.5, r2.Add(from, to))
	first, second := e, e
	first.B = s.chart.Project(halfway)
	second.A = first.B
	if span < longest {
		bend := r2.Sub(first.B, r2.Scale(0.5, r2.Add(e.A, e.B)))
		sag := math.Sqrt(r2.Norm2(bend))
		switch {
		case gap > s.margin+s.core+2*sag:
			s.keep(e)
			return
		case sag <= s.fineness*s.leeway(gap-s.margin):
			// A triangle has the area of a parabola if it is a third taller (Archimedes).
			first.B = r2.Add(first.B, r2.Scale(1.0/3, bend))
			second.A = first.B
			s.keep(first)
			s.keep(second)
			return
		case e.Solid && gap+2*sag+s.reach < s.margin:
			s.covered = true
			return
		}
	}
	s.follow(from, halfway, first)
	s.follow(halfway, to, second)
}
