package loader

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"example.com/nearish/core/object"
	"example.com/nearish/loader/internal/tabular"
)

// momentsRecipe reads rows that each summarise a cell of samples. Their columns are
// n, weight, mean_1…, cov_1_1, cov_2_1, cov_2_2…, skew_1…, kurt, low_1… and high_1….
// None of them may be among ids.
func momentsRecipe(reader *tabular.Reader, ids []string, scales scaling) (*recipe, error) {
	first, err := reader.FirstWithRows()
	if err != nil {
		return nil, err
	}
	prefix := momentsPrefix(first)
	dims := 0
	for first != nil && dims < object.MaxDims && first.Column(fmt.Sprint(prefix, "mean_", dims+1)) != nil {
		dims++
	}
	if dims == 0 {
		return nil, errors.New("--moments wants the rows that the query from nearish warehouse writes, " +
			"and there is no column mean_1")
	}
	// Skew and kurt are sums over the axes, and no one axis can be taken out of them again.
	factor := scales.factor(0)
	if !scales.sameFactors(scaling{factors: []float64{factor}}) {
		return nil, fmt.Errorf("--moments cannot have the scales %v: a cell's skew and kurt mix its axes, "+
			"so only one factor for all is exact; scale the samples in the warehouse instead", scales)
	}
	r := &recipe{dims: dims, scalesItself: true}
	add := func(format string, args ...any) {
		n := coordinate(prefix+fmt.Sprintf(format, args...), 1)
		n.low, n.high = -math.MaxFloat64, math.MaxFloat64 // moments are powers of coordinates
		r.numbers = append(r.numbers, n)
	}
	eachAxis := func(format string) {
		for k := range dims {
			add(format, k+1)
		}
	}
	add("weight")
	eachAxis("mean_%d")
	for i := range dims {
		for j := range i + 1 {
			add("cov_%d_%d", i+1, j+1)
		}
	}
	eachAxis("skew_%d")
	add("kurt")
	eachAxis("low_%d")
	eachAxis("high_%d")
	r.numbers = append(r.numbers, number{prefix + "n", MissingWeight, "a number of samples", 1, 1 << 53})
	for _, id := range ids {
		c := first.Column(id)
		if c != nil && slices.ContainsFunc(r.numbers, func(n number) bool { return first.Column(n.column) == c }) {
			return nil, fmt.Errorf("--id %s is one of the cells' moments; write the cells with the query that "+
				"nearish warehouse prints for that --id, which keeps the two apart", id)
		}
	}

	r.check = func(values []float64) error { return cellOf(values, dims).Check() }
	r.add = func(b *object.Builder, values []float64) error {
		return b.AddCell(scaleCell(cellOf(values, dims), factor))
	}
	return r, nil
}

// momentsPrefix returns what starts the names of a file's moments. The warehouse query
// writes cell_n and so on if an id has one of the usual names. f may be nil.
func momentsPrefix(f *tabular.File) string {
	hasAll := func(prefix string) bool {
		names := strings.Fields("n weight mean_1 cov_1_1 skew_1 kurt low_1 high_1")
		return !slices.ContainsFunc(names, func(name string) bool { return f.Column(prefix+name) == nil })
	}
	if f != nil && hasAll("cell_") && !hasAll("") {
		return "cell_"
	}
	return ""
}

// scaleCell multiplies a cell's samples by a factor, in the cell's own memory.
func scaleCell(c object.Cell, factor float64) object.Cell {
	floats.Scale(factor, c.Mean)
	floats.Scale(factor, c.Low)
	floats.Scale(factor, c.High)
	floats.Scale(factor*factor, c.Cov)
	floats.Scale(factor*factor*factor, c.Skew)
	c.Kurt *= factor * factor * factor * factor
	return c
}

// cellOf reads the values in the order in which momentsRecipe lists their columns.
func cellOf(values []float64, dims int) object.Cell {
	next := func(n int) []float64 {
		taken := values[:n]
		values = values[n:]
		return taken
	}
	return object.Cell{
		Weight: next(1)[0],
		Mean:   next(dims),
		Cov:    next(dims * (dims + 1) / 2),
		Skew:   next(dims),
		Kurt:   next(1)[0],
		Low:    next(dims),
		High:   next(dims),
		Count:  int64(next(1)[0]),
	}
}
