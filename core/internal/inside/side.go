package inside

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"example.com/nearish/core/internal/border"
	"example.com/nearish/core/internal/space"
)

// A side is where some positions surely are.
type side uint8

const (
	outside side = iota
	astride      // or too near an edge to tell
	within
)

// A patch is a set of positions, in the coordinates of the geometry.
type patch struct {
	center, half r2.Vec
	// On a surface it is all the normals within an angle of one, and has no centre until that is needed.
	up      r3.Vec
	angle   float64
	located bool
}

// roundTrip is more than the angle by which a place moves on its way to three axes and back.
const roundTrip = 2e-12 * space.Degree

// cover makes p hold all that is within some distance of a box in the statistics' axes. In a plane
// that distance is left to the caller, and returned.
func (q *question) cover(p *patch, low, high []float64, distance float64) (left float64) {
	if q.tag.Curved() {
		from, to := r3.Vec{X: low[0], Y: low[1], Z: low[2]}, r3.Vec{X: high[0], Y: high[1], Z: high[2]}
		middle := r3.Scale(0.5, r3.Add(from, to))
		p.up, p.angle, p.located = q.tag.Normal(middle), roundTrip, false
		distance += math.Sqrt(r3.Norm2(r3.Sub(to, middle)))
		if distance > 0 {
			const offLevel = 1.01 // the middle may lie off the surface, where a level normal is a little wrong
			p.angle += offLevel * q.tag.Turning(middle, distance)
		}
		return 0
	}
	p.center = r2.Vec{X: (low[0] + high[0]) / 2, Y: (low[1] + high[1]) / 2}
	p.half = r2.Vec{X: high[0] - low[0], Y: high[1] - low[1]}
	if p.half != (r2.Vec{}) || q.tag.Units == space.Scaled {
		const rounding = 0x1p-51
		p.half.X = (p.half.X*(0.5+rounding) + rounding*math.Abs(p.center.X)) / q.scales.X
		p.half.Y = (p.half.Y*(0.5+rounding) + rounding*math.Abs(p.center.Y)) / q.scales.Y
		p.center = r2.Vec{X: p.center.X / q.scales.X, Y: p.center.Y / q.scales.Y}
	}
	return distance
}

// window returns one that holds all within some distance of a patch.
func (q *question) window(p *patch, distance float64) border.Window {
	if !q.tag.Curved() {
		radii := r2.Vec{X: distance / q.scales.X, Y: distance / q.scales.Y}
		return border.Window{Center: p.center, Half: p.half, Radii: radii}
	}
	if !p.located {
		p.center, p.located = space.LonLat(p.up), true
	}
	// No parallel within that angle is shorter than this share of the equator.
	angle := p.angle + distance/q.tag.LeastCurvature()
	shortest := math.Sqrt(p.up.X*p.up.X+p.up.Y*p.up.Y) - angle
	if angle >= math.Pi*shortest {
		return border.Window{Center: p.center, Half: r2.Vec{X: 180, Y: min(angle/space.Degree, 180)}}
	}
	return border.Window{Center: p.center, Radii: r2.Vec{X: angle / shortest / space.Degree, Y: angle / space.Degree}}
}

// turns returns the least and the most by which a window must be moved along x to meet each copy of the
// region. They are whole turns of a surface, or else 0.
func (q *question) turns(w *border.Window) (first, last float64) {
	if !q.tag.Curved() {
		return 0, 0
	}
	reach := w.Reach().X + 1e-9
	return 360 * math.Ceil((q.root.Low.X-reach-w.Center.X)/360), q.root.High.X + reach - w.Center.X
}

// side says where all within some distance of a patch is. It knows nothing of the margin.
func (q *question) side(p *patch, distance float64) side {
	if q.root == nil {
		return outside
	}
	if q.tag.Curved() {
		apart := q.angle + p.angle + distance/q.tag.LeastCurvature()
		if r3.Norm2(r3.Sub(p.up, q.axis)) > apart*apart { // an arc is longer than its chord
			return outside
		}
	}
	w, found := q.window(p, distance), outside
	for turn, last := q.turns(&w); turn <= last; turn += 360 {
		w.Center.X = p.center.X + turn
		winding, touched := q.root.Winding(&w)
		if touched {
			found = astride
		} else if winding > 0 {
			return within
		}
	}
	return found
}

// sideOfBox says where all within some distance of a box is, given the margin.
func (q *question) sideOfBox(p *patch, low, high []float64, distance float64) side {
	distance = q.cover(p, low, high, distance)
	found := q.side(p, distance+q.margin)
	if found == astride && q.margin > 0 && q.side(p, distance) == within {
		return within
	}
	return found
}
