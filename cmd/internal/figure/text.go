package figure

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/guptarohit/asciigraph"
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

// Text draws the map in characters: a symbol at each centre, and dots on the ellipses.
func (m *Map) Text() string {
	const height, labelWidth = 22, 11
	xMin, xMax, yMin, yMax := m.DataRange()
	var cells [height][textWidth]string
	put := func(x, y float64, symbol string) {
		column, row := math.Floor((x-xMin)/(xMax-xMin)*textWidth), math.Floor((yMax-y)/(yMax-yMin)*height)
		if 0 <= column && column < textWidth && 0 <= row && row < height {
			cells[int(row)][int(column)] = symbol
		}
	}
	for _, s := range m.spots {
		for x, y := range s.outline {
			put(x, y, "·")
		}
	}
	for _, s := range m.spots {
		put(s.x, s.y, symbols[s.group%len(symbols)])
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s\n%s\n", m.title(), m.YLabel)
	for row := range cells {
		label := ""
		if row%7 == 0 {
			label = fmt.Sprintf("%.7g", yMax-(yMax-yMin)*(float64(row)+0.5)/height)
		}
		line := fmt.Sprintf("%*s ┤", labelWidth, label)
		for _, cell := range cells[row] {
			line += cmp.Or(cell, " ")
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
