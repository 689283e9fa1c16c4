package inside

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"example.com/nearish/core/internal/planar"
)

const (
	thinnest = 1e-14  // the ratio of a spread's sizes below which the lesser is only rounding
	smallest = 1e-130 // the size below which a spread is a point, as its area could underflow
)

// point is 1 if a position is in the region or its margin, or within some slack of them, and otherwise 0.
func (m *Meter) point(position []float64, slack float64) float64 {
	var p patch
	m.cover(&p, position, position, 0)
	switch found := m.side(&p, m.margin+slack); {
	case found == outside:
		return 0
	case found == within || m.margin == 0 || m.side(&p, 0) != outside:
		return 1
	}
	look := outlook{margin: m.margin + slack}
	if m.tag.Curved() {
		look.fineness = 1e-8 * m.margin
	}
	m.scene.gather(&m.question, position, look)
	if m.scene.covered {
		return 1
	}
	return 0
}

// fineness is how closely edges must be followed for a spread of some sizes.
func fineness(major, minor float64) float64 { return 2e-3 * max(minor, 1e-3*major) }

func (m *Meter) gaussian(center []float64, b *planar.Basis, comb func() planar.Comb) float64 {
	const mostOfIt = 4.5 // deviations, which hold all but 4e-5
	major, minor := b.Sizes()
	if major < smallest {
		return m.point(center, 0)
	}
	look := outlook{margin: m.margin, reach: planar.Horizon * major, core: mostOfIt * major}
	look.fineness, look.deviation = fineness(major, minor), major
	thin := minor < thinnest*major
	switch {
	case thin:
	case m.margin == 0:
		look.runs, look.toZ = ofGaussian, b.Inverse()
	default:
		look.reach = look.core
	}
	s := &m.scene
	s.gather(&m.question, center, look)
	switch {
	case s.covered:
		return 1
	case thin:
		longer := b.U
		if r2.Norm2(b.V) > r2.Norm2(b.U) {
			longer = b.V
		}
		return m.sweep.Line(s.edges, m.margin, r2.Scale(major, r2.Unit(longer)), false)
	case m.margin == 0:
		return planar.Gaussian(s.edges, b) + s.skipped
	}
	return m.sweep.Gaussian(s.edges, m.margin, b, comb())
}

// box is the share of a sum of steps, each of which is taken from -1 to 1 times. It reorders them.
func (m *Meter) box(center []float64, steps []r2.Vec) float64 {
	steps = slices.DeleteFunc(steps, func(step r2.Vec) bool { return r2.Norm2(step) < smallest*smallest })
	if len(steps) == 0 {
		return m.point(center, 0)
	}
	slices.SortFunc(steps, func(a, b r2.Vec) int { return cmp.Compare(r2.Norm2(b), r2.Norm2(a)) })
	look := outlook{margin: m.margin}
	var spread planar.Basis
	for _, step := range steps {
		look.core += math.Sqrt(r2.Norm2(step))
		spread.Widen(step)
	}
	major, minor := spread.Sizes()
	look.reach, look.fineness = 1.1*look.core, fineness(major, minor)
	var b planar.Basis
	plain := len(steps) == 2 && minor >= thinnest*major
	if plain {
		b = planar.Basis{U: steps[0], V: r2.Scale(math.Copysign(1, r2.Cross(steps[0], steps[1])), steps[1])}
	}
	if plain && m.margin == 0 {
		look.runs, look.toZ = ofBox, b.Inverse()
	}
	s := &m.scene
	s.gather(&m.question, center, look)
	switch {
	case s.covered:
		return 1
	case len(steps) == 1:
		return m.sweep.Line(s.edges, m.margin, steps[0], true)
	case !plain:
		return m.sweep.Shadow(s.edges, m.margin, steps, m.stopped)
	case m.margin == 0:
		return planar.Box(s.edges, &b) + s.skipped
	}
	return m.sweep.Box(s.edges, m.margin, &b)
}
