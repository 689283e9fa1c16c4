// Package figure draws charts and maps, as pictures or as text.
package figure

import (
	"bytes"
	"fmt"
	"image/color"
	"math"
	"os"
	"path/filepath"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// A Chart is some lines over one X.
type Chart struct {
	Title, XLabel, YLabel string
	X                     []float64
	Lines                 []Line
	LogY                  bool
}

// A Line has a Y for each X of its chart. Those that are not finite are left out.
type Line struct {
	Name string
	Y    []float64
}

// palette is Okabe and Ito's, which colour-blind readers can tell apart.
var palette = []color.RGBA{
	{0, 114, 178, 255}, {213, 94, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255},
	{230, 159, 0, 255}, {86, 180, 233, 255}, {0, 0, 0, 255}, {153, 153, 153, 255},
}

func newPlot(title, xLabel, yLabel string) *plot.Plot {
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = title, xLabel, yLabel
	p.Title.Padding = 6
	p.X.Tick.Marker = plot.TickerFunc(roundTicks)
	p.Y.Tick.Marker = plot.TickerFunc(roundTicks)
	grid := plotter.NewGrid()
	grid.Horizontal.Color, grid.Vertical.Color = color.Gray{235}, color.Gray{235}
	p.Add(grid)
	return p
}

// roundTicks are the multiples of 1, 2 or 5 times a power of ten.
func roundTicks(low, high float64) (ticks []plot.Tick) {
	const most = 8
	step := math.Pow(10, math.Floor(math.Log10((high-low)/most)))
	for _, factor := range []float64{2, 2.5, 2} {
		if (high-low)/step > most {
			step *= factor
		}
	}
	for i := range most + 1 {
		if x := (math.Ceil(low/step) + float64(i)) * step; x <= high {
			ticks = append(ticks, plot.Tick{Value: x, Label: fmt.Sprintf("%.12g", x+0)})
		}
	}
	return ticks
}

// A panel is a plot and the legend that stands beside it, where it hides no data.
type panel struct {
	plot   *plot.Plot
	legend plot.Legend
	// fit, if set, may adjust the plot to the room that it is given.
	fit func(draw.Canvas)
}

func (c Chart) panel() (panel, error) {
	p, legend := newPlot(c.Title, c.XLabel, c.YLabel), plot.NewLegend()
	if c.LogY {
		p.Y.Scale, p.Y.Tick.Marker = plot.LogScale{}, plot.LogTicks{Prec: -1}
	}
	const markedPoints = 15
	for i, series := range c.Lines {
		var points plotter.XYs
		for j, y := range series.Y {
			if !math.IsNaN(y) && !math.IsInf(y, 0) && (y > 0 || !c.LogY) {
				points = append(points, plotter.XY{X: c.X[j], Y: y})
			}
		}
		line, marks, err := plotter.NewLinePoints(points)
		if err != nil {
			return panel{}, err
		}
		line.Color = palette[i%len(palette)]
		line.Dashes = plotutil.Dashes(i)
		line.Width = 1.5
		marks.Color = line.Color
		marks.Shape = plotutil.Shape(i)
		p.Add(line)
		if len(points) <= markedPoints {
			p.Add(marks)
			legend.Add(series.Name, line, marks)
		} else {
			legend.Add(series.Name, line)
		}
	}
	return panel{plot: p, legend: legend}, nil
}

// SaveCharts draws charts, two to a row, in a PNG or SVG file.
func SaveCharts(path string, charts ...Chart) error {
	panels := make([]panel, len(charts))
	for i, chart := range charts {
		var err error
		panels[i], err = chart.panel()
		if err != nil {
			return err
		}
	}
	return save(path, 15*vg.Centimeter, 9*vg.Centimeter, panels)
}

func save(path string, width, height vg.Length, panels []panel) error {
	tiles := draw.Tiles{Cols: min(len(panels), 2), Rows: (len(panels) + 1) / 2,
		PadX: 14, PadY: 14, PadTop: 8, PadBottom: 8, PadLeft: 8, PadRight: 8}
	width, height = width*vg.Length(tiles.Cols), height*vg.Length(tiles.Rows)
	var canvas vg.CanvasWriterTo
	switch strings.ToLower(filepath.Ext(path)) {
	case ".png":
		canvas = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(110))}
	case ".svg":
		canvas = vgsvg.New(width, height)
	default:
		return fmt.Errorf("%s: want a picture whose name ends in .png or .svg", path)
	}
	whole := draw.New(canvas)
	whole.SetColor(color.White)
	whole.Fill(whole.Path())
	for i, p := range panels {
		tile := tiles.At(whole, i%tiles.Cols, i/tiles.Cols)
		p.legend.Top, p.legend.Left, p.legend.Padding = true, true, 2
		room := p.legend.Rectangle(tile).Size().X
		p.legend.Draw(draw.Crop(tile, tile.Size().X-room, 0, 0, -24))
		tile = draw.Crop(tile, 0, -room-10, 0, 0)
		if p.fit != nil {
			p.fit(tile)
		}
		p.plot.Draw(tile)
	}
	var picture bytes.Buffer
	if _, err := canvas.WriteTo(&picture); err != nil {
		return err
	}
	return os.WriteFile(path, picture.Bytes(), 0o666)
}
