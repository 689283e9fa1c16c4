package figure

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/guptarohit/asciigraph"
	"github.com/rivo/uniseg"

	"example.com/nearish/core/region"
)

const textWidth = 64

var (
	textColors = []asciigraph.AnsiColor{
		asciigraph.DodgerBlue, asciigraph.DarkOrange, asciigraph.MediumSeaGreen, asciigraph.Orchid,
	}
	// Symbols tell lines and groups apart where there is no colour.
	symbols = []string{"*", "o", "+", "x", "#", "@", "%", "&", "=", "~"}
)

func short(x float64) string { return fmt.Sprintf("%.4g", x) }

// Text draws a chart in characters.
func (c Chart) Text(colour bool) string {
	const height = 10
	var data [][]float64
	var sets []asciigraph.CharSet
	var colors []asciigraph.AnsiColor
	legend := ""
	// The first line is drawn last, over the others.
	for i, line := range slices.Backward(c.Lines) {
		set, key := asciigraph.CreateCharSet(symbols[i%len(symbols)]), symbols[i%len(symbols)]
		if i == 0 {
			set, key = asciigraph.DefaultCharSet, "─"
		}
		if colour {
			colors = append(colors, textColors[i%len(textColors)])
			key = colors[len(colors)-1].String() + key + asciigraph.Default.String()
		}
		data = append(data, line.Y)
		sets = append(sets, set)
		legend = "   " + key + " " + line.Name + legend
	}
	graph := asciigraph.PlotMany(data, asciigraph.Width(textWidth), asciigraph.Height(height), asciigraph.LowerBound(0),
		asciigraph.SeriesChars(sets...), asciigraph.SeriesColors(colors...),
		asciigraph.YAxisValueFormatter(func(y float64) string { return fmt.Sprintf("%.3g", y) }),
		asciigraph.XAxisRange(c.X[0], c.X[len(c.X)-1]), asciigraph.XAxisValueFormatter(short))
	return fmt.Sprintf("%s\n%s\n%*s%s\n", c.YLabel, graph, textWidth/2+len(c.XLabel)/2, c.XLabel, legend)
}

const textHeight = 22

// A page is the characters of a map.
type page struct {
	cells [textHeight][textWidth]string
	shown box
}

func (p *page) place(at region.Point) (column, row float64) {
	column = (at[0] - p.shown.low[0]) / p.shown.size(0) * textWidth
	row = (p.shown.high[1] - at[1]) / p.shown.size(1) * textHeight
	return column, row
}

func (p *page) put(at region.Point, symbol string) {
	if column, row := p.place(at); 0 <= column && column < textWidth && 0 <= row && row < textHeight {
		p.cells[int(row)][int(column)] = symbol
	}
}

func (p *page) stroke(paths [][]region.Point, symbol string) {
	const mostSteps = 10 * textWidth // for an edge that runs far off the page
	for _, path := range paths {
		for i, to := range path[1:] {
			from := path[i]
			across := max(math.Abs(to[0]-from[0])/p.shown.size(0), math.Abs(to[1]-from[1])/p.shown.size(1))
			steps := min(math.Floor(across*textWidth)+1, mostSteps)
			for step := 0.0; step <= steps; step++ {
				p.put(region.Point{from[0] + (to[0]-from[0])*step/steps, from[1] + (to[1]-from[1])*step/steps}, symbol)
			}
		}
	}
}

// write puts a text to the right of a point, or else to its left, if it hides only outlines there.
func (p *page) write(at region.Point, text string) {
	column, row := p.place(at)
	width, line := uniseg.StringWidth(text), p.cells[min(int(row), textHeight-1)][:]
	isTaken := func(cell string) bool { return cell != "" && cell != outlineSymbol && cell != borderSymbol }
	for _, from := range [...]int{int(column) + 2, int(column) - 1 - width} {
		if width > 0 && from >= 0 && from+width <= textWidth && !slices.ContainsFunc(line[from:from+width], isTaken) {
			copy(line[from:], slices.Repeat([]string{covered}, width))
			line[from] = text
			return
		}
	}
}

// covered is in the cells that a text in an earlier one runs over.
const outlineSymbol, borderSymbol, covered = "·", "░", "\x00"

// Text draws the map in characters: a symbol at each centre, dots on the outlines, and shading on the
// borders of regions.
func (m *Map) Text() string {
	const height, labelWidth = textHeight, 11
	xMin, xMax, yMin, yMax := m.DataRange()
	p := page{shown: box{region.Point{xMin, yMin}, region.Point{xMax, yMax}}}
	for i := range m.spots {
		p.stroke(m.spots[i].shape().strokes(m.Globe), outlineSymbol)
	}
	for _, s := range m.shapes {
		p.stroke(s.strokes(m.Globe), borderSymbol)
	}
	for _, s := range m.shapes {
		for _, at := range append([]region.Point{s.anchor()}, s.points...) {
			p.put(at, symbols[s.Group%len(symbols)])
		}
	}
	for _, s := range m.spots {
		p.put(s.center[0], symbols[s.Group%len(symbols)])
	}
	m.labels(func(at region.Point, mark Mark) { p.write(at, mark.Text) })
	var text strings.Builder
	fmt.Fprintf(&text, "%s\n%s\n", m.title(), m.YLabel)
	for row := range p.cells {
		label := ""
		if row%7 == 0 {
			label = fmt.Sprintf("%.7g", yMax-(yMax-yMin)*(float64(row)+0.5)/height)
		}
		line := fmt.Sprintf("%*s ┤", labelWidth, label)
		for _, cell := range p.cells[row] {
			if cell != covered {
				line += cmp.Or(cell, " ")
			}
		}
		fmt.Fprintln(&text, strings.TrimRight(line, " "))
	}
	fmt.Fprintf(&text, "%*s └%s\n", labelWidth, "", strings.Repeat("─", textWidth))
	fmt.Fprintf(&text, "%*s  %-20.7g%-24s%20.7g\n", labelWidth, "", xMin, m.XLabel, xMax)
	text.WriteString(m.Legend)
	for i, group := range m.Groups {
		fmt.Fprintf(&text, "   %s %s", symbols[i%len(symbols)], group.Name)
	}
	return text.String() + "\n"
}
