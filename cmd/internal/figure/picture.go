package figure

import (
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"example.com/nearish/core/region"
)

// A pen draws a map's coordinates on a canvas.
type pen struct {
	draw.Canvas
	toX, toY func(float64) vg.Length
}

func (p pen) point(at region.Point) vg.Point { return vg.Point{X: p.toX(at[0]), Y: p.toY(at[1])} }

// points leaves out those that are too near the one before to be seen.
func (p pen) points(path []region.Point) (points []vg.Point) {
	const unseen = 0.3 // in printer's points
	for i, at := range path {
		next := p.point(at)
		if i > 0 && i < len(path)-1 {
			step := next.Sub(points[len(points)-1])
			if math.Abs(float64(step.X))+math.Abs(float64(step.Y)) < unseen {
				continue
			}
		}
		points = append(points, next)
	}
	return points
}

func (p pen) stroke(paths [][]region.Point, shade color.Color, width vg.Length) {
	for _, path := range paths {
		p.StrokeLines(draw.LineStyle{Color: shade, Width: width}, p.ClipLinesXY(p.points(path))...)
	}
}

func (p pen) fill(rings [][]region.Point, shade color.Color) {
	var path vg.Path
	for _, ring := range rings {
		if points := p.ClipPolygonXY(p.points(ring)); len(points) > 2 {
			path.Move(points[0])
			for _, at := range points[1:] {
				path.Line(at)
			}
			path.Close()
		}
	}
	if len(path) > 0 {
		p.SetColor(shade)
		p.Fill(path)
	}
}

func (m *Map) shade(mark Mark, opacity uint8) color.Color {
	c := m.Groups[mark.Group].Color
	return color.NRGBA{c.R, c.G, c.B, opacity}
}

// Plot implements plot.Plotter.
func (m *Map) Plot(c draw.Canvas, p *plot.Plot) {
	const few = 30 // more would hide each other if they were filled, or large
	on := pen{Canvas: c}
	on.toX, on.toY = p.Transforms(&c)
	for _, s := range m.shapes {
		on.fill(s.rings, m.shade(s.Mark, 40))
		on.stroke(s.strokes(m.Globe), m.shade(s.Mark, 255), 1)
		glyph := draw.GlyphStyle{Color: m.shade(s.Mark, 255), Radius: 3, Shape: draw.PyramidGlyph{}}
		if len(s.points) > few || len(m.shapes) > few*few {
			glyph.Radius = 1
		}
		for _, at := range s.points {
			c.DrawGlyph(glyph, on.point(at))
		}
	}
	for i := range m.spots {
		s, opacity := m.spots[i].shape(), uint8(110)
		if len(m.spots) <= few {
			on.fill(s.rings, m.shade(s.Mark, 30))
			opacity = 220
		}
		on.stroke(s.strokes(m.Globe), m.shade(s.Mark, opacity), 0.6)
	}
	for _, s := range m.spots {
		c.DrawGlyph(dot(m.shade(s.Mark, 255), 1.5), on.point(s.center[0]))
	}
	m.writeLabels(on, p.X.Tick.Label)
}

// writeLabels puts each at the first corner of its point where it hides no other, or leaves it out.
func (m *Map) writeLabels(on pen, style draw.TextStyle) {
	const gap = 2
	style.XAlign, style.YAlign = draw.XLeft, draw.YBottom
	var taken []vg.Rectangle
	m.labels(func(at region.Point, mark Mark) {
		size := vg.Point{X: style.Width(mark.Text), Y: style.Height(mark.Text)}
		left, below := -gap-size.X, -gap-size.Y
		corners := [...]vg.Point{{X: gap, Y: gap}, {X: left, Y: gap}, {X: gap, Y: below}, {X: left, Y: below}}
		for _, offset := range corners {
			room := vg.Rectangle{Max: size}.Add(on.point(at).Add(offset))
			hides := func(r vg.Rectangle) bool {
				return r.Min.X < room.Max.X && room.Min.X < r.Max.X && r.Min.Y < room.Max.Y && room.Min.Y < r.Max.Y
			}
			if on.Contains(room.Min) && on.Contains(room.Max) && !slices.ContainsFunc(taken, hides) {
				on.FillText(style, room.Min, mark.Text)
				taken = append(taken, room)
				return
			}
		}
	})
}

func dot(shade color.Color, radius vg.Length) draw.GlyphStyle {
	return draw.GlyphStyle{Color: shade, Radius: radius, Shape: draw.CircleGlyph{}}
}

// ticks start again beyond the seam.
func (g *Globe) ticks(low, high float64) []plot.Tick {
	ticks := roundTicks(low, high)
	for i, tick := range ticks {
		x := math.Remainder(tick.Value, 360) + 0
		if x < g.middle-180 {
			x += 360
		}
		ticks[i].Label = fmt.Sprintf("%.12g", math.Round(x*1e10)/1e10) // what is left of 360 has lost its last digits
	}
	return ticks
}

// Save draws the map in a PNG or SVG file.
func (m *Map) Save(path string) error {
	p, legend := newPlot(m.title(), m.XLabel, m.YLabel), plot.NewLegend()
	p.Add(m)
	if m.Globe != nil {
		p.X.Tick.Marker = plot.TickerFunc(m.Globe.ticks)
	}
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
