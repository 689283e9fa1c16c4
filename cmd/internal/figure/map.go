package figure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"

	"example.com/nearish/core/object"
	"example.com/nearish/core/region"
)

// A Map shows objects, as their centres and outlines on their first two axes, and regions.
type Map struct {
	XLabel, YLabel string
	// Legend names what the groups are.
	Legend string
	Groups []Group
	// Share is how much of an object its outline holds.
	Share float64
	// Globe, if set, is what x and y are angles on, if there is no object to tell.
	Globe *Globe

	spots  []spot
	shapes []shape
	aspect float64 // how much longer a unit of y is than one of x
}

// OneSigma is the share of a Gaussian that is in its 1σ ellipse.
var OneSigma = -math.Expm1(-0.5)

// A Group is the things of one colour.
type Group struct {
	Name  string
	Color color.RGBA
}

// A Mark says how something is shown.
type Mark struct {
	Group int
	Text  string // to write beside it
}

// An Object is one to draw.
type Object struct {
	object.Object
	Mark
}

// A Region is a geometry to draw.
type Region struct {
	region.Geometry
	Mark
}

// Place puts objects and regions on the map.
func (m *Map) Place(ctx context.Context, objects []Object, regions []Region) error {
	if len(objects) == 0 && len(regions) == 0 {
		return errors.New("there are no objects or geometries to draw")
	}
	m.aspect = 1
	if err := m.placeObjects(ctx, objects); err != nil {
		return err
	}
	for _, r := range regions {
		if m.Globe != nil && r.Projection != "" {
			return fmt.Errorf("a geometry is in %q, and the map is in longitude and latitude", r.Projection)
		}
		m.shapes = append(m.shapes, shapeOf(r.Geometry, r.Mark))
	}
	if m.Globe != nil {
		m.XLabel, m.YLabel = m.Globe.xLabel, m.Globe.yLabel
		m.unwrap()
	}
	return nil
}

// unwrap lets longitude run past the seam if that keeps things closer together.
func (m *Map) unwrap() {
	paths := func(visit func([]region.Point)) {
		for i := range m.spots {
			visit(m.spots[i].center[:])
			m.spots[i].outline.each(visit)
		}
		for _, s := range m.shapes {
			s.each(visit)
		}
	}
	shiftOf := func(b box) float64 {
		if b.middle()[0] < m.Globe.middle {
			return 360
		}
		return 0
	}
	usual, shifted := noBox, noBox
	paths(func(path []region.Point) {
		b := boxOf(path)
		usual = usual.with(b.low, b.high)
		shift := shiftOf(b)
		shifted = shifted.with(region.Point{b.low[0] + shift, 0}, region.Point{b.high[0] + shift, 0})
	})
	if shifted.size(0) < 0.6*usual.size(0) {
		paths(func(path []region.Point) {
			shift := shiftOf(boxOf(path))
			for i := range path {
				path[i][0] += shift
			}
		})
	}
	m.aspect = stretchAt(usual.middle()[1])
}

// DataRange holds the regions and the centres, and the outlines but for any that dwarf the rest.
func (m *Map) DataRange() (xMin, xMax, yMin, yMax float64) {
	all := noBox
	for _, s := range m.shapes {
		b := s.box()
		all = all.with(b.low, b.high)
	}
	boxes := make([]box, len(m.spots))
	for i := range m.spots {
		boxes[i] = m.spots[i].box()
	}
	for axis := range 2 {
		var sizes []float64
		for _, b := range boxes {
			sizes = append(sizes, b.size(axis))
		}
		slices.Sort(sizes)
		for i, b := range boxes {
			center, most := m.spots[i].center[0][axis], 2*sizes[len(sizes)*3/4]
			all.low[axis] = min(all.low[axis], max(b.low[axis], center-most))
			all.high[axis] = max(all.high[axis], min(b.high[axis], center+most))
		}
		margin := cmp.Or(0.04*all.size(axis), math.Abs(all.low[axis])*1e-6, 1)
		all.low[axis] -= margin
		all.high[axis] += margin
	}
	return all.low[0], all.high[0], all.low[1], all.high[1]
}

// labels calls visit with each text, and the point beside which it belongs.
func (m *Map) labels(visit func(at region.Point, mark Mark)) {
	for _, s := range m.spots {
		if s.Text != "" {
			visit(s.center[0], s.Mark)
		}
	}
	for _, s := range m.shapes {
		if s.Text != "" {
			visit(s.anchor(), s.Mark)
		}
	}
}

func (m *Map) title() string {
	counted := func(n int, noun string) string {
		if n != 1 {
			noun += "s"
		}
		return fmt.Sprint(n, " ", noun)
	}
	var parts []string
	if len(m.spots) > 0 {
		size, noun := fmt.Sprintf("%.4g%%", 100*m.Share), "ellipses"
		if m.Share == OneSigma {
			size = "1σ"
		}
		if slices.ContainsFunc(m.spots, func(s spot) bool { return s.traced }) {
			size, noun = fmt.Sprintf("%.3g%%", 100*m.Share), "outlines"
		}
		parts = append(parts, fmt.Sprintf("Centres and %s %s of %s", size, noun, counted(len(m.spots), "object")))
	}
	if len(m.shapes) > 0 {
		parts = append(parts, counted(len(m.shapes), "region"))
	}
	return strings.Join(parts, ", and ")
}
