package loader

import (
	"fmt"
	"slices"
	"strconv"

	"example.com/nearish/core/object"
)

// A recipe says which numbers a row needs, and how they add to its object.
type recipe struct {
	numbers  []number
	plain    bool // the numbers are coordinates and no more
	weighted bool // the last number is a weight
	// add is given one value for each number, which it may overwrite.
	add func(b *object.Builder, values []float64) error
	// check, if set, refuses values that are wrong only together.
	check func(values []float64) error
}

// A number is a numeric column, and the range that its values must be in once scaled.
type number struct {
	column          string
	missing         Reason
	want            string
	low, high, unit float64
}

func coordinate(column string, unit float64) number {
	return number{column, MissingCoordinate, "a finite number", -object.MaxMagnitude, object.MaxMagnitude, unit}
}

func notNegative(column string, missing Reason) number {
	return number{column, missing, "a finite number that is not negative", 0, object.MaxMagnitude, 1}
}

func (r *recipe) addWeight(column string) {
	if r.weighted = column != ""; r.weighted {
		r.numbers = append(r.numbers, notNegative(column, MissingWeight))
	}
}

func (r *recipe) weight(values []float64) float64 {
	if r.weighted {
		return values[len(values)-1]
	}
	return 1
}

// sampleRecipe makes a point of each row or, with Options.SD, a Gaussian.
func sampleRecipe(o *Options, scales []float64) (*recipe, error) {
	r, axes := new(recipe), len(o.Coords)
	for k, column := range o.Coords {
		r.numbers = append(r.numbers, coordinate(column, scales[k]))
	}
	if o.LatLon {
		limits := [...]float64{90, 360, object.MaxHeight}
		wants := [...]string{"a latitude from -90 to 90 (are latitude and longitude swapped?)", "a longitude in degrees", "a height in metres"}
		for k := range r.numbers {
			r.numbers[k].low, r.numbers[k].high, r.numbers[k].want = -limits[k], limits[k], wants[k]
		}
	}
	sigmas, err := r.addSigmas(o.SD, scales, o.LatLon)
	r.addWeight(o.Weight)
	switch {
	case len(o.SD) > 0:
		r.add = func(b *object.Builder, values []float64) error {
			center, err := object.Point(values[:axes]...)
			if o.LatLon {
				center, err = object.Geo(values[0], values[1], values[2:axes]...)
			}
			if err != nil {
				return err
			}
			gaussian, err := object.Gaussian(center, sigmas(values)...)
			if err != nil {
				return err
			}
			return b.Pool(gaussian, r.weight(values))
		}
	case o.LatLon:
		r.add = func(b *object.Builder, values []float64) error {
			return b.AddGeo(r.weight(values), values[0], values[1], values[2:axes]...)
		}
	case !r.weighted:
		r.plain = true
	default:
		r.add = func(b *object.Builder, values []float64) error { return b.Add(r.weight(values), values[:axes]...) }
	}
	return r, err
}

// addSigmas adds the columns among some σ, and returns what gives a row's σ for each axis.
func (r *recipe) addSigmas(given []string, scales []float64, onEarth bool) (func(values []float64) []float64, error) {
	constants, positions := make([]float64, len(given)), make([]int, len(given))
	for i, text := range given {
		var err error
		if constants[i], err = strconv.ParseFloat(text, 64); err != nil {
			positions[i], r.numbers = len(r.numbers), append(r.numbers, notNegative(text, MissingError))
		} else if !(0 <= constants[i] && constants[i] <= object.MaxMagnitude) {
			return nil, fmt.Errorf("--sd is %s; want a column, or a number that is not negative", text)
		}
	}
	if onEarth && len(given) > 1 {
		scales = slices.Repeat([]float64{1}, len(given))
	}
	return func(values []float64) []float64 {
		sigmas := slices.Clone(scales)
		for k := range sigmas {
			if i := k % len(given); positions[i] > 0 {
				sigmas[k] *= values[positions[i]]
			} else {
				sigmas[k] *= constants[i]
			}
		}
		return sigmas
	}, nil
}
