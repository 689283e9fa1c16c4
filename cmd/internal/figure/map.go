package figure

import (
	"cmp"
	"errors"
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"example.com/nearish/core/object"
)

// A Map shows objects as their centres and their 1σ ellipses, on their first two axes.
type Map struct {
	XLabel, YLabel string
	// Legend names what the groups are.
	Legend string
	Groups []Group

	spots  []spot
	aspect float64 // how much longer a unit of y is than one of x
}

// A Group is the objects of one colour.
type Group struct {
	Name  string
	Color color.RGBA
}

type spot struct {
	x, y, xx, xy, yy float64
	group            int
}

// metresPerDegree is that of latitude, on a sphere of the Earth's mean radius.
const metresPerDegree = 111_195.08

// NewMap places objects, each in the group that groupOf says. label names an axis.
func NewMap(objects []object.Object, groups []Group, groupOf []int, label func(axis int) string) (*Map, error) {
	if len(objects) == 0 {
		return nil, errors.New("there are no objects to draw")
	}
	m := &Map{XLabel: label(0), YLabel: label(1), Groups: groups, aspect: 1}
	space := objects[0].Space()
	for i, o := range objects {
		if err := space.Check(o.Space()); err != nil {
			return nil, err
		}
		// Real units meet any scales, so it is the scaled objects that must agree.
		if factors, known := o.Space().Scales(); factors != nil || !known {
			space = o.Space()
		}
		s := flatSpot(o)
		if space.OnEarth() {
			s = earthSpot(o)
		} else if o.Dims() == 1 {
			s.y = float64(i + 1)
			m.YLabel, m.aspect = "row", 0
		}
		s.group = groupOf[i]
		m.spots = append(m.spots, s)
	}
	if factors, _ := space.Scales(); len(factors) > 1 {
		m.aspect = factors[1] / factors[0]
	}
	if space.OnEarth() {
		m.XLabel, m.YLabel = "longitude (°)", "latitude (°)"
		m.unwrap()
	}
	return m, nil
}

func flatSpot(o object.Object) spot {
	center, cov := o.Center(), o.Covariance()
	if len(center) == 1 {
		return spot{x: center[0], xx: cov[0][0]}
	}
	return spot{x: center[0], y: center[1], xx: cov[0][0], xy: cov[0][1], yy: cov[1][1]}
}

func earthSpot(o object.Object) spot {
	center, cov := o.Center(), o.Covariance()
	north := 1 / metresPerDegree
	east := north * stretchAt(center[0])
	return spot{
		x: center[1], y: center[0],
		xx: cov[0][0] * east * east, xy: cov[0][1] * east * north, yy: cov[1][1] * north * north,
	}
}

// stretchAt is how many degrees of longitude are as long as one of latitude.
func stretchAt(latitude float64) float64 { return 1 / max(math.Cos(latitude*math.Pi/180), 0.01) }

// unwrap lets longitude run past 180 if that keeps the objects closer together.
func (m *Map) unwrap() {
	var usual, shifted, latitudes []float64
	for _, s := range m.spots {
		usual = append(usual, s.x)
		shifted = append(shifted, math.Mod(s.x+360, 360))
		latitudes = append(latitudes, s.y)
	}
	if floats.Max(shifted)-floats.Min(shifted) < 0.6*(floats.Max(usual)-floats.Min(usual)) {
		for i := range m.spots {
			m.spots[i].x = shifted[i]
		}
	}
	m.aspect = stretchAt((floats.Min(latitudes) + floats.Max(latitudes)) / 2)
}

// DataRange holds the centres, with room for a usual ellipse around them.
func (m *Map) DataRange() (xMin, xMax, yMin, yMax float64) {
	var xs, ys, widths, heights []float64
	for _, s := range m.spots {
		xs = append(xs, s.x)
		ys = append(ys, s.y)
		widths = append(widths, math.Sqrt(max(s.xx, 0)))
		heights = append(heights, math.Sqrt(max(s.yy, 0)))
	}
	span := func(centers, sizes []float64) (low, high float64) {
		slices.Sort(sizes)
		low, high = floats.Min(centers), floats.Max(centers)
		margin := cmp.Or(1.1*sizes[len(sizes)*3/4]+0.03*(high-low), math.Abs(low)*1e-6, 1)
		return low - margin, high + margin
	}
	xMin, xMax = span(xs, widths)
	yMin, yMax = span(ys, heights)
	return xMin, xMax, yMin, yMax
}

// outline yields points around the spot's ellipse, and ends where it began.
func (s spot) outline(yield func(x, y float64) bool) {
	const corners = 48
	// The Cholesky factor L = [a 0; b d], for which L·Lᵀ is the covariance, takes the unit circle to the ellipse.
	a, b := math.Sqrt(max(s.xx, 0)), 0.0
	if a > 0 {
		b = s.xy / a
	}
	d := math.Sqrt(max(0, s.yy-b*b))
	for i := range corners + 1 {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / corners)
		if !yield(s.x+a*cos, s.y+b*cos+d*sin) {
			return
		}
	}
}

// Plot implements plot.Plotter.
func (m *Map) Plot(c draw.Canvas, p *plot.Plot) {
	toX, toY := p.Transforms(&c)
	for _, s := range m.spots {
		var outline []vg.Point
		for x, y := range s.outline {
			outline = append(outline, vg.Point{X: toX(x), Y: toY(y)})
		}
		shade := m.Groups[s.group].Color
		style := draw.LineStyle{Color: color.NRGBA{shade.R, shade.G, shade.B, 110}, Width: 0.6}
		c.StrokeLines(style, c.ClipLinesXY(outline)...)
	}
	for _, s := range m.spots {
		c.DrawGlyph(dot(m.Groups[s.group].Color, 1.5), vg.Point{X: toX(s.x), Y: toY(s.y)})
	}
}

func dot(shade color.Color, radius vg.Length) draw.GlyphStyle {
	return draw.GlyphStyle{Color: shade, Radius: radius, Shape: draw.CircleGlyph{}}
}

func (m *Map) title() string {
	return fmt.Sprintf("Centres and 1σ ellipses of %d objects", len(m.spots))
}

// Save draws the map in a PNG or SVG file.
func (m *Map) Save(path string) error {
	p, legend := newPlot(m.title(), m.XLabel, m.YLabel), plot.NewLegend()
	p.Add(m)
	if m.Legend != "" {
		legend.Add(m.Legend)
	}
	for _, group := range m.Groups {
		legend.Add(group.Name, &plotter.Scatter{GlyphStyle: dot(group.Color, 3)})
	}
	// A metre is as long on one axis as on the other.
	fit := func(room draw.Canvas) {
		size := p.DataCanvas(room).Size()
		ratio := (p.Y.Max - p.Y.Min) * m.aspect / float64(size.Y) / ((p.X.Max - p.X.Min) / float64(size.X))
		if axis := &p.X; ratio > 0 {
			if ratio < 1 {
				axis, ratio = &p.Y, 1/ratio
			}
			extra := (axis.Max - axis.Min) * (ratio - 1) / 2
			axis.Min, axis.Max = axis.Min-extra, axis.Max+extra
		}
	}
	return save(path, 22*vg.Centimeter, 14*vg.Centimeter, []panel{{p, legend, fit}})
}
