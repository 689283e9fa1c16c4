package outline

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/nearish/core/internal/space"
)

// A sheet is what a mesh is drawn on. It has coordinates, in which the edges of an outline are
// straight, and positions, between which lengths are measured.
type sheet interface {
	// adopt turns a piece's vectors into the sheet's own.
	adopt(one piece) piece
	position(coords Point) r3.Vec
	coords(position r3.Vec) Point
	frame(position r3.Vec) frame
	// bounds returns a rectangle that holds all the kernels.
	bounds(kernels []kernel) (low, high Point)
	// lengths is the most that a unit of each coordinate measures, between two values of the second.
	lengths(from, to float64) Point
	// finest is the least length that can be written down, near a position.
	finest(position r3.Vec) float64
	// point returns coordinates as they are written, which may move them by a length.
	point(coords Point, slack float64) Point
}

func sheetFor(in space.Space, pieces []piece) sheet {
	if in.Curved() {
		return globe{in}
	}
	return planeFor(pieces)
}

// finestOn is the least length on a surface that an outline tells apart: 10 µm on Earth.
func finestOn(in space.Space) float64 { return 9e-11 * in.PerDegree() }

// A globe has longitude and latitude as its coordinates. An outline that is traced on it therefore
// comes out cut at the seam, such as the date line, and closed over a pole.
type globe struct{ in space.Space }

func (globe) adopt(one piece) piece { return one }

func (g globe) position(coords Point) r3.Vec { return g.in.AtMapPoint(coords) }

func (g globe) coords(position r3.Vec) Point { return pointOf(g.in, position) }

func (g globe) frame(position r3.Vec) frame { return frameAt(g.in, position) }

func (g globe) bounds([]kernel) (low, high Point) {
	return Point{g.in.Middle() - 180, -90}, Point{g.in.Middle() + 180, 90}
}

func (g globe) lengths(from, to float64) Point {
	nearestToEquator := max(from, -to, 0)
	return Point{g.in.PerDegree() * math.Cos(nearestToEquator*space.Degree), g.in.PerDegree()}
}

func (g globe) finest(r3.Vec) float64 { return finestOn(g.in) }

func (g globe) point(coords Point, slack float64) Point {
	step := min(slack/g.in.PerDegree(), 0.01)
	return Point{rounded(coords[0], step), rounded(coords[1], step)}
}

// A plane is turned and stretched so that the bulk of the object is not thin, whatever the units of its axes.
type plane struct {
	origin       r3.Vec
	axes         frame
	major, minor float64 // what a unit of each coordinate measures
	steps        Point   // the length of a unit of x, and of y
}

func planeFor(pieces []piece) *plane {
	// Kernels follow this much elongation by themselves, and a nest beside a track stays rounder for it.
	const usualElongation, mostElongation = 3, 1e4
	const bulk, rounds, mostLookedAt = 0.9, 3, 100
	var some []*piece
	for i := 0; i < len(pieces); i += 1 + len(pieces)/mostLookedAt {
		some = append(some, &pieces[i])
	}
	values := make([]float64, len(some))
	quantile := func(share float64, of func(r3.Vec) float64) float64 {
		for i, one := range some {
			values[i] = of(one.center)
		}
		slices.Sort(values)
		return values[int(share*float64(len(values)))]
	}
	s := &plane{axes: flatFrame, major: 1, minor: 1}
	s.origin.X = quantile(0.5, func(v r3.Vec) float64 { return v.X })
	s.origin.Y = quantile(0.5, func(v r3.Vec) float64 { return v.Y })
	for range rounds {
		far := func(v r3.Vec) float64 { return r3.Norm2(s.own(r3.Sub(v, s.origin))) }
		limit := quantile(bulk, far)
		var spread scatter
		for _, one := range some {
			if far(one.center) <= limit {
				spread.add(one.weight, one.center.X-s.origin.X, one.center.Y-s.origin.Y)
				spread.addScatter(one.weight, one.breadth())
			}
		}
		major, minor, cos, sin := spread.principal()
		if major == 0 {
			break
		}
		minor = cmp.Or(max(minor, math.Sqrt(min(spread.xx, spread.yy))/mostElongation), major/100)
		s.axes = frame{r3.Vec{X: cos, Y: sin}, r3.Vec{X: -sin, Y: cos}}
		s.major, s.minor = major, min(major, usualElongation*minor)
	}
	s.steps = Point{r3.Norm(s.own(flatFrame.x)), r3.Norm(s.own(flatFrame.y))}
	return s
}

// breadth is what a piece adds to the scatter that a plane is stretched by. A grain is round and
// rounded whatever its samples were, so it must stay small beside the plane's shorter unit.
func (one *piece) breadth() scatter {
	const grainsInAUnit = 100
	own := one.scatter(flatFrame)
	if !one.grain {
		return own
	}
	own.add(1, one.doubt[0], 0)
	own.add(1, 0, one.doubt[1])
	var enlarged scatter
	enlarged.addScatter(grainsInAUnit*grainsInAUnit, own)
	return enlarged
}

// own returns a vector in the plane's own axes.
func (s *plane) own(v r3.Vec) r3.Vec {
	along, across := s.axes.components(v)
	return r3.Vec{X: along / s.major, Y: across / s.minor}
}

func (s *plane) adopt(one piece) piece {
	one.center = s.own(r3.Sub(one.center, s.origin))
	one.doubt = Point{
		math.Hypot(one.doubt[0]*s.axes.x.X, one.doubt[1]*s.axes.x.Y) / s.major,
		math.Hypot(one.doubt[0]*s.axes.y.X, one.doubt[1]*s.axes.y.Y) / s.minor,
	}
	for k, axis := range one.axes {
		one.axes[k] = s.own(axis)
	}
	return one
}

func (*plane) position(coords Point) r3.Vec { return r3.Vec{X: coords[0], Y: coords[1]} }

func (*plane) coords(position r3.Vec) Point { return Point{position.X, position.Y} }

func (*plane) frame(r3.Vec) frame { return flatFrame }

func (*plane) bounds(kernels []kernel) (low, high Point) {
	reach := 0.0
	for _, k := range kernels {
		reach = max(reach, r3.Norm(k.center)+k.major)
	}
	reach = math.Exp2(math.Ceil(math.Log2(reach))) // so that halving is exact
	return Point{-reach, -reach}, Point{reach, reach}
}

func (*plane) lengths(_, _ float64) Point { return Point{1, 1} }

func (s *plane) finest(position r3.Vec) float64 {
	at := s.inRealUnits(s.coords(position))
	own := math.Abs(position.X) + math.Abs(position.Y) + 1e-9
	return 1e-14 * (s.steps[0]*math.Abs(at.X) + s.steps[1]*math.Abs(at.Y) + own)
}

func (s *plane) inRealUnits(coords Point) r3.Vec {
	return r3.Add(s.origin, s.axes.vector(coords[0]*s.major, coords[1]*s.minor))
}

func (s *plane) point(coords Point, slack float64) Point {
	at := s.inRealUnits(coords)
	return Point{rounded(at.X, slack/s.steps[0]), rounded(at.Y, slack/s.steps[1])}
}
