package figure

import (
	"context"
	"math"

	"example.com/nearish/core/object"
	"example.com/nearish/core/parallel"
	"example.com/nearish/core/region"
)

// A spot is an object on a map.
type spot struct {
	Mark
	center [1]region.Point // as a path of one point
	// It has an outline if it is traced, and otherwise the ellipse of this matrix.
	traced     bool
	outline    shape
	xx, xy, yy float64
}

// mostTraced is how many objects get their outlines. On a fuller map nobody could tell them from ellipses.
const mostTraced = 2000

func (m *Map) placeObjects(ctx context.Context, objects []Object) error {
	if len(objects) == 0 {
		return nil
	}
	space := objects[0].Space()
	for i, o := range objects {
		if err := space.Check(o.Space()); err != nil {
			return err
		}
		// Real units meet any scales, so it is the scaled objects that must agree.
		if factors, known := o.Space().Scales(); factors != nil || !known {
			space = o.Space()
		}
		s := spotOf(o, m.Share)
		if o.Dims() == 1 {
			s.center[0][1] = float64(i + 1)
			m.YLabel, m.aspect = "row", 0
		}
		m.spots = append(m.spots, s)
	}
	if factors, _ := space.Scales(); len(factors) > 1 {
		m.aspect = factors[1] / factors[0]
	}
	m.Globe = GlobeOf(space)
	if len(objects) > mostTraced || objects[0].Dims() == 1 {
		return nil
	}
	return parallel.Each(ctx, len(objects), 16, func() func(int) error {
		return func(i int) error { return m.spots[i].trace(objects[i].Object, m.Share) }
	})
}

// stretchAt is how many degrees of longitude are as long as one of latitude.
func stretchAt(latitude float64) float64 { return 1 / max(math.Cos(latitude*math.Pi/180), 0.01) }

// spotOf returns an object with the ellipse that would hold a share of it if it were a Gaussian.
func spotOf(o Object, share float64) spot {
	center, cov := o.Center(), o.Covariance()
	x := math.Sqrt(-2 * math.Log1p(-min(share, 1-1e-9))) // the radius in σ
	if len(center) == 1 {
		if share != OneSigma {
			x = math.Sqrt2 * math.Erfinv(min(share, 1-1e-9))
		}
		return spot{Mark: o.Mark, center: [1]region.Point{{center[0], 0}}, xx: cov[0][0] * x * x}
	}
	y, at := x, region.Point(center)
	if on := GlobeOf(o.Space()); on != nil {
		at = region.Point{center[on.xAxis], center[1-on.xAxis]}
		y /= on.perDegree
		x = y * stretchAt(at[1])
	}
	return spot{
		Mark: o.Mark, center: [1]region.Point{at},
		xx: cov[0][0] * x * x, xy: cov[0][1] * x * y, yy: cov[1][1] * y * y,
	}
}

// trace gives the spot its outline. An object at too few places to have a polygon keeps its ellipse.
func (s *spot) trace(o object.Object, share float64) error {
	g, err := region.Outline(o, share)
	s.outline = shapeOf(region.Geometry{Lines: g.Lines, Polygons: g.Polygons}, s.Mark)
	s.traced = len(g.Lines)+len(g.Polygons) > 0
	return err
}

// shape is the spot's outline or ellipse.
func (s *spot) shape() shape {
	const corners = 48
	if s.traced || s.xx <= 0 && s.yy <= 0 {
		return s.outline
	}
	// The Cholesky factor L = [a 0; b d], for which L·Lᵀ is the matrix, takes the unit circle to the ellipse.
	a, b := math.Sqrt(max(s.xx, 0)), 0.0
	if a > 0 {
		b = s.xy / a
	}
	d := math.Sqrt(max(0, s.yy-b*b))
	ring := make([]region.Point, corners+1)
	for i := range ring {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / corners)
		ring[i] = region.Point{s.center[0][0] + a*cos, s.center[0][1] + b*cos + d*sin}
	}
	return shape{Mark: s.Mark, lines: [][]region.Point{ring}}
}

func (s *spot) box() box {
	at := s.center[0]
	if s.traced {
		return s.outline.box().with(at)
	}
	width, height := math.Sqrt(max(s.xx, 0)), math.Sqrt(max(s.yy, 0))
	return box{region.Point{at[0] - width, at[1] - height}, region.Point{at[0] + width, at[1] + height}}
}
