package experiment

import (
	"fmt"
	"math"
	"strconv"

	"example.com/nearish/cmd/internal/figure"
	"example.com/nearish/core/distance"
)

// A Section is the result of one experiment.
type Section struct {
	Name   string // for a file
	Tables []Table
	Charts []figure.Chart
}

// A Table has a title, and rows of strings and numbers.
type Table struct {
	Title   string
	Columns []string
	Rows    [][]any
}

func (t *Table) add(row ...any) { t.Rows = append(t.Rows, row) }

func methodColumns(first ...string) []string {
	for _, method := range methods {
		first = append(first, method.String())
	}
	return first
}

func (a Accuracy) String() string {
	if math.IsNaN(a.PDF) {
		return ""
	}
	return fmt.Sprintf("%.3f/%.3f", a.PDF, a.CDF)
}

// significant rounds to three digits.
func significant(x float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 3, 64), 64)
	return rounded
}

// addSweep adds a table and two charts of every method's accuracy as x varies.
func (s *Section) addSweep(title, xLabel string, x []float64, outcomes [][]outcome) {
	table := Table{Title: title + " (pdf/cdf accuracy)", Columns: methodColumns(xLabel)}
	pdf := figure.Chart{Title: title, XLabel: xLabel, YLabel: "pdf accuracy", X: x}
	cdf := figure.Chart{Title: title, XLabel: xLabel, YLabel: "cdf accuracy", X: x}
	for _, value := range x {
		table.add(fmt.Sprint(significant(value)))
	}
	for _, method := range methods {
		pdfLine, cdfLine := figure.Line{Name: method.String()}, figure.Line{Name: method.String()}
		for i := range x {
			accuracy := meanAccuracy(outcomes[i], method)
			table.Rows[i] = append(table.Rows[i], accuracy.String())
			pdfLine.Y = append(pdfLine.Y, accuracy.PDF)
			cdfLine.Y = append(cdfLine.Y, accuracy.CDF)
		}
		pdf.Lines = append(pdf.Lines, pdfLine)
		cdf.Lines = append(cdf.Lines, cdfLine)
	}
	s.Tables = append(s.Tables, table)
	s.Charts = append(s.Charts, pdf, cdf)
}

// addCurves adds a chart of the densities in the first outcome.
func (s *Section) addCurves(title string, outcomes []outcome) {
	if len(outcomes) == 0 {
		return
	}
	o := &outcomes[0]
	chart := figure.Chart{Title: title, XLabel: "squared distance", YLabel: "density"}
	density := func(name string, cdf *CDF) {
		line := figure.Line{Name: name}
		for i := 1; i < len(cdf); i++ {
			line.Y = append(line.Y, (cdf[i]-cdf[i-1])/(o.grid[i]-o.grid[i-1]))
		}
		chart.Lines = append(chart.Lines, line)
	}
	for i := 1; i < len(o.grid); i++ {
		chart.X = append(chart.X, (o.grid[i-1]+o.grid[i])/2)
	}
	density("actual", &o.actual)
	for _, method := range []distance.Method{distance.DAGS, distance.DAGmS, distance.Auto} {
		density(method.String(), o.estimate[method])
	}
	s.Charts = append(s.Charts, chart)
}

// published is what the paper reports, by method, as pdf/cdf accuracy.
type published map[distance.Method]string

func comparisonTable(title string) *Table {
	return &Table{Title: title + " (pdf/cdf accuracy)", Columns: methodColumns("case", "from")}
}

// compare adds our accuracies, and the paper's beneath them.
func (t *Table) compare(name string, outcomes []outcome, paper published) {
	ours, theirs := []any{name, "ours"}, []any{"", "paper"}
	for _, method := range methods {
		ours = append(ours, meanAccuracy(outcomes, method).String())
		theirs = append(theirs, paper[method])
	}
	t.add(ours...)
	if paper != nil {
		t.add(theirs...)
	}
}
