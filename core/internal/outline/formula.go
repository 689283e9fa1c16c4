package outline

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/nearish/core/internal/inside"
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/internal/space"
)

// hasFormula reports whether the piece is a Gaussian, or a box that is seen as a parallelogram or a line.
func (one *piece) hasFormula() bool {
	if one.uniform && len(one.axes) == 2 {
		return r3.Cross(one.axes[0], one.axes[1]) != r3.Vec{}
	}
	return len(one.axes) == 1 || len(one.axes) > 1 && !one.uniform
}

// outline returns that of an object whose only piece has a formula.
func (one *piece) outline(r record.Record, p float64) Figure {
	in := r.Space()
	local := frameAt(in, one.center)
	major, _, cos, sin := one.scatter(local).principal()
	along, across, minor := local.vector(cos, sin), local.vector(-sin, cos), one.span()/major
	// A box has p within p of its half-width on a line, and within √p in a plane.
	onLine, inPlane := p, math.Sqrt(p)
	if !one.uniform {
		// A Gaussian has erf(r/√2) within r of its σ on a line, and 1 − exp(−r²/2) in a plane.
		p = min(p, 1-1e-9)
		onLine, inPlane = math.Sqrt2*math.Erfinv(p), math.Sqrt(-2*math.Log1p(-p))
	}
	// finest is the least width in a direction that the coordinates can tell, and edges on a surface can follow.
	finest := func(direction r3.Vec) float64 {
		if in.Curved() {
			return max(finestOn(in), 1e-4*major)
		}
		return 1e-13 * ((math.Abs(one.center.X)+major*math.Abs(cos))*math.Abs(direction.X) +
			(math.Abs(one.center.Y)+major*math.Abs(sin))*math.Abs(direction.Y))
	}
	if minor <= 1e-15*major*math.Abs(sin*cos) {
		half := r3.Scale(onLine*major, along)
		if len(one.axes) == 1 {
			half = r3.Scale(onLine, one.axes[0])
		}
		line := []Point{pointOf(in, r3.Sub(one.center, half)), pointOf(in, r3.Add(one.center, half))}
		if holds(line, r, p) {
			return Figure{Lines: [][]Point{line}}
		}
	}
	// Rounded coordinates seldom lie on a slanting line, so that takes a strip too.
	if minor < finest(across) {
		length := max(onLine*major, finest(along))
		return polygon(in, one.center, r3.Scale(length, along), r3.Scale(4*finest(across), across), unitSquare)
	}
	inPlane = max(inPlane, finest(across)/minor/5, finest(along)/major/5)
	if one.uniform {
		return polygon(in, one.center, r3.Scale(inPlane, one.axes[0]), r3.Scale(inPlane, one.axes[1]), unitSquare)
	}
	return polygon(in, one.center, r3.Scale(inPlane*major, along), r3.Scale(inPlane*minor, across), unitCircle)
}

// holds reports whether a line is measured to hold about p of an object.
func holds(line []Point, r record.Record, p float64) bool {
	var meter inside.Meter
	_, ok, err := meter.Test(inside.New(nil, [][]Point{line}, nil, ""), r, 0, 0.99*p, false)
	return ok && err == nil && line[0] != line[1]
}

// span is the root of the determinant of the piece's scatter. The Cauchy–Binet formula keeps its
// digits however thin the piece is.
func (one *piece) span() float64 {
	sum := 0.0
	for i, a := range one.axes {
		for _, b := range one.axes[:i] {
			sum += r3.Norm2(r3.Cross(a, b))
		}
	}
	return math.Sqrt(sum)
}

// polygon returns a convex ring whose corners are given in steps of u and v from a centre.
func polygon(in space.Space, center, u, v r3.Vec, corners []Point) Figure {
	const precision = 1e-3 // of its width
	local := frameAt(in, center)
	span := r3.Dot(r3.Cross(u, v), r3.Cross(local.x, local.y))
	if span < 0 {
		u, v, span = v, u, -span
	}
	path := make([]r3.Vec, len(corners))
	for i, c := range corners {
		path[i] = r3.Add(center, r3.Add(r3.Scale(c[0], u), r3.Scale(c[1], v)))
	}
	if in.Curved() {
		step := precision * min(r3.Norm(u), r3.Norm(v))
		return Figure{Polygons: cutRing(drape(in, path, 5*step), in.Middle(), step/in.PerDegree())}
	}
	ring := make([]Point, len(path))
	stepX, stepY := precision*span/math.Hypot(u.Y, v.Y), precision*span/math.Hypot(u.X, v.X)
	for i, at := range path {
		ring[i] = Point{rounded(at.X, stepX), rounded(at.Y, stepY)}
	}
	return Figure{Polygons: [][][]Point{{ring}}}
}

var unitSquare = []Point{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}, {-1, -1}}

// unitCircle is a closed regular polygon with the area of that circle. It has a side across each
// axis, so that a thin ellipse has blunt ends, which rounding cannot twist.
var unitCircle = func() []Point {
	const sides = 48
	const angle = 2 * math.Pi / sides
	radius := math.Sqrt(angle / math.Sin(angle))
	ring := make([]Point, sides+1)
	for i := range ring {
		sin, cos := math.Sincos(angle * (float64(i%sides) + 0.5))
		ring[i] = Point{radius * cos, radius * sin}
	}
	return ring
}()
