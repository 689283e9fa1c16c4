package figure

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/object"
)

func isScaled(o object.Object) bool {
	factors, _ := o.Space().Scales()
	return factors != nil
}

// summarised is an object as it would be if it did not keep its samples.
func summarised(o object.Object) object.Object {
	var builder object.Builder
	if builder.Pool(o, 1) != nil {
		return o
	}
	return builder.Object()
}

// PairCharts returns the density and the CDF of the distance between two objects,
// with a line for each method. unit is that of the coordinates.
func PairCharts(
	ctx context.Context, a, b object.Object, methods []distance.Method, squared bool, unit string,
) ([]Chart, error) {
	const points = 160
	pairs := make([]distance.Pair, len(methods))
	for i, method := range methods {
		pairs[i].Context = ctx
		x, y := a, b
		if method == distance.Auto && slices.Contains(methods, distance.Exact) {
			x, y = summarised(a), summarised(b) // or the two lines would be one
		}
		if err := pairs[i].Set(x, y, method); err != nil {
			return nil, err
		}
	}
	if on := GlobeOf(a.Space()); on != nil {
		unit = on.unit
	}
	if isScaled(a) || isScaled(b) {
		unit = "scaled units"
	}
	// The first method sets the range: a poor fit may run far beyond the data.
	from, to := pairs[0].Span()
	name, cdfAt := "squared distance", (*distance.Pair).CDF
	if !squared {
		ends := slices.Collect(pairs[0].Curve(from, to, 2))
		from, to = ends[0].R, ends[1].R
		name, cdfAt = "distance", (*distance.Pair).Within
	} else {
		unit += "²"
	}
	margin := cmp.Or(to-from, to, 1) / 10
	from = max(0, from-margin)
	to += margin

	xLabel := fmt.Sprintf("%s (%s)", name, unit)
	pdf := Chart{Title: "Density", XLabel: xLabel, YLabel: fmt.Sprintf("density (1/%s)", unit)}
	cdf := Chart{Title: "Probability of being within", XLabel: xLabel, YLabel: "probability"}
	step := (to - from) / points
	for i := range points + 1 {
		pdf.X = append(pdf.X, from+float64(i)*step)
	}
	cdf.X = pdf.X
	for i, method := range methods {
		density, within := Line{Name: method.String()}, Line{Name: method.String()}
		for _, x := range pdf.X {
			// A window, which shows kept samples as a histogram and treats every method alike.
			low, high := math.Max(0, x-step), x+step
			mass := cdfAt(&pairs[i], high) - cdfAt(&pairs[i], low-math.SmallestNonzeroFloat64)
			density.Y = append(density.Y, mass/(high-low))
			within.Y = append(within.Y, cdfAt(&pairs[i], x))
		}
		pdf.Lines = append(pdf.Lines, density)
		cdf.Lines = append(cdf.Lines, within)
	}
	return []Chart{pdf, cdf}, ctx.Err()
}
