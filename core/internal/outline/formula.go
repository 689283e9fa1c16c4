package outline

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/nearish/core/internal/space"
)

// hasFormula reports whether the piece is a Gaussian, or a box that is seen as a parallelogram or a line.
func (one *piece) hasFormula() bool {
	if one.uniform && len(one.axes) == 2 {
		return r3.Cross(one.axes[0], one.axes[1]) != r3.Vec{}
	}
	return len(one.axes) == 1 || len(one.axes) > 1 && !one.uniform
}

// outline returns that of a piece that has a formula.
func (one *piece) outline(in space.Space, p float64) Figure {
	const singular, mostOfAGaussian, precision = 1e-7, 1 - 1e-9, 1e-3
	local := frameAt(in, one.center)
	spread := one.scatter(local)
	major, minor, cos, sin := spread.principal()
	a, b, d := spread.cholesky()
	if !one.uniform {
		p = min(p, mostOfAGaussian)
	}
	// In a plane the axes may have different units, so only their correlation tells of a line.
	if a == 0 || d <= singular*math.Sqrt(spread.yy) || in.Curved() && minor <= singular*major {
		reach := math.Sqrt2 * math.Erfinv(p)
		if one.uniform {
			reach = p
		}
		half := local.vector(major*cos, major*sin)
		if len(one.axes) == 1 {
			half = one.axes[0]
		}
		return segment(in, one.center, r3.Scale(reach, half))
	}

	// A Gaussian has 1 − exp(−r²/2) within r of its σ. No shape is narrower than its coordinates can tell.
	u, v, reach, corners := local.vector(a, b), local.vector(0, d), math.Sqrt(-2*math.Log1p(-p)), unitCircle
	if one.uniform {
		u, v, reach, corners = one.axes[0], one.axes[1], math.Sqrt(p), unitSquare
	}
	width := Point{a * d / math.Sqrt(spread.yy), d} // through the centre, along each axis
	least := Point{1e-13 * math.Abs(one.center.X), 1e-13 * math.Abs(one.center.Y)}
	if in.Curved() {
		width, least = Point{minor, minor}, Point{finestOnEarth, finestOnEarth}
	}
	reach = max(reach, least[0]/width[0], least[1]/width[1])
	if r3.Dot(r3.Cross(u, v), r3.Cross(local.x, local.y)) < 0 {
		u, v = v, u
	}
	path := make([]r3.Vec, len(corners))
	for i, c := range corners {
		path[i] = r3.Add(one.center, r3.Add(r3.Scale(reach*c[0], u), r3.Scale(reach*c[1], v)))
	}
	step := Point{precision * reach * width[0], precision * reach * width[1]}
	if in.Curved() {
		return Figure{Polygons: cutRing(drape(in, path, 5*step[0]), step[0]/metresPerDegree)}
	}
	ring := make([]Point, len(path))
	for i, at := range path {
		ring[i] = Point{rounded(at.X, step[0]), rounded(at.Y, step[1])}
	}
	return Figure{Polygons: [][][]Point{{ring}}}
}

// segment returns the line that reaches equally far to either side of a centre. It keeps every
// digit, since a line that is moved at all holds nothing.
func segment(in space.Space, center, half r3.Vec) Figure {
	from, to := r3.Sub(center, half), r3.Add(center, half)
	if pointOf(in, from) == pointOf(in, to) {
		return Figure{Points: []Point{pointOf(in, center)}}
	}
	if in.Curved() {
		return Figure{Lines: cutLine(drape(in, []r3.Vec{from, to}, max(1e-4*r3.Norm(half), finestOnEarth)))}
	}
	return Figure{Lines: [][]Point{{pointOf(in, from), pointOf(in, to)}}}
}

var unitSquare = []Point{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}, {-1, -1}}

// unitCircle is a closed regular polygon with the area of that circle.
var unitCircle = func() []Point {
	const sides = 48
	const angle = 2 * math.Pi / sides
	radius := math.Sqrt(angle / math.Sin(angle))
	ring := make([]Point, sides+1)
	for i := range ring {
		sin, cos := math.Sincos(angle * float64(i%sides))
		ring[i] = Point{radius * cos, radius * sin}
	}
	return ring
}()
