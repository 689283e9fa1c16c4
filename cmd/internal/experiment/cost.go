package experiment

import (
	"fmt"
	"time"

	"example.com/nearish/cmd/internal/figure"
	"example.com/nearish/core/distance"
)

// microseconds times one call of work, by repeating it for a while.
func microseconds(work func()) float64 {
	const enough = 5 * time.Millisecond
	for calls := 1; ; calls *= 4 {
		start := time.Now()
		for range calls {
			work()
		}
		if elapsed := time.Since(start); elapsed > enough {
			return elapsed.Seconds() * 1e6 / float64(calls)
		}
	}
}

// cost is section IV-A, and the times of section IV-C.
func (l *lab) cost() Section {
	section := Section{Name: "a-cost"}
	counts, dims := []int{100, 200, 250, 300, 400}, []int{2, 3, 4, 5, 6}
	for _, set := range l.dataSets() {
		trials := set.trials()
		l.addCosts(&section, "IV-A. "+set.name, "samples", counts, func(n int) ([]trial, int) { return trials, n })
	}
	inDims := func(n int) ([]trial, int) { return l.sd2(n), 100 }
	l.addCosts(&section, "IV-C. SD2, 100 samples", "dimensions", dims, inDims)
	paper := Table{
		Title:   "IV-A. The paper's times for a pair (µs, in Matlab on a Pentium 4)",
		Columns: []string{"data", "dags and dago"},
	}
	paper.add("RD", "10")
	paper.add("SD1", "7")
	section.Tables = append(section.Tables, paper)
	return section
}

// addCosts adds a table and a chart of the costs as x varies. setUp returns the trials and their samples at one x.
func (l *lab) addCosts(section *Section, title, xLabel string, x []int, setUp func(int) ([]trial, int)) {
	names := methodColumns("summarising")
	table := Table{
		Title:   title + " (µs to summarise an object; µs for a pair's CDF at 51 points)",
		Columns: append([]string{xLabel}, names...),
	}
	chart := figure.Chart{Title: title, XLabel: xLabel, YLabel: "µs", X: toFloats(x), LogY: true}
	for _, name := range names {
		chart.Lines = append(chart.Lines, figure.Line{Name: name})
	}
	for _, value := range x {
		trials, samples := setUp(value)
		l.fail(l.ctx.Err())
		if l.err != nil {
			return
		}
		row := []any{fmt.Sprint(value)}
		for i, cost := range l.costs(trials, samples) {
			chart.Lines[i].Y = append(chart.Lines[i].Y, cost)
			row = append(row, significant(cost))
		}
		table.add(row...)
	}
	section.Tables = append(section.Tables, table)
	section.Charts = append(section.Charts, chart)
}

// costs returns the time to summarise one object, then each method's for one pair.
func (l *lab) costs(trials []trial, samples int) []float64 {
	specimens, grids := make([][2]specimen, len(trials)), make([]Grid, len(trials))
	for i, t := range trials {
		a, b, err := t.specimens(l.rng, samples)
		if err != nil {
			l.fail(err)
			return nil
		}
		mean, variance, _ := distance.MeanVariance(a.kept, b.kept)
		specimens[i] = [2]specimen{a, b}
		grids[i] = NewGrid(mean, variance)
	}
	costs := []float64{microseconds(func() {
		_, err := summarise(specimens[0][0].kept)
		l.fail(err)
	})}
	var pair distance.Pair
	for _, method := range methods {
		costs = append(costs, microseconds(func() {
			for i, s := range specimens {
				l.fail(pair.Set(s[0].objectFor(method), s[1].objectFor(method), method))
				grids[i].CDF(&pair)
			}
		})/float64(len(trials)))
	}
	return costs
}
