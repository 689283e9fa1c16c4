package loader

import (
	"fmt"
	"slices"
	"strconv"

	"example.com/nearish/core/object"
	"example.com/nearish/loader/internal/tabular"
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
	column            string
	missing           Reason
	want              string
	low, high, factor float64
}

func coordinate(column string, factor float64) number {
	return number{column, MissingCoordinate, "a finite number", -object.MaxMagnitude, object.MaxMagnitude, factor}
}

func notNegative(column string, missing Reason) number {
	return number{column, missing, "a finite number that is not negative", 0, object.MaxMagnitude, 1}
}

func (r *recipe) addWeight(column string) {
	if column != "" {
		r.weighted = true
		r.numbers = append(r.numbers, notNegative(column, MissingWeight))
	}
}

func (r *recipe) weight(values []float64) float64 {
	if r.weighted {
		return values[len(values)-1]
	}
	return 1
}

// newRecipe returns the recipe that the options ask for. factors multiply their Coords.
func newRecipe(o *Options, reader *tabular.Reader, factors []float64) (*recipe, error) {
	switch {
	case o.Moments:
		return momentsRecipe(reader)
	case o.Object != "":
		r := new(recipe)
		r.addWeight(o.Weight)
		return r, nil
	}
	return sampleRecipe(o, factors)
}

// geoAxes are the limits of latitude, longitude and height, on either side of 0.
var geoAxes = [...]struct {
	limit float64
	want  string
}{
	{90, "a latitude from -90 to 90 (are latitude and longitude swapped?)"},
	{360, "a longitude in degrees"},
	{object.MaxHeight, "a height in metres"},
}

// sampleRecipe makes a point of each row or, with Options.SD, a Gaussian.
func sampleRecipe(o *Options, factors []float64) (*recipe, error) {
	r := new(recipe)
	axes := len(o.Coords)
	for k, column := range o.Coords {
		n := coordinate(column, factors[k])
		if o.LatLon {
			n.low, n.high = -geoAxes[k].limit, geoAxes[k].limit
			n.want = geoAxes[k].want
		}
		r.numbers = append(r.numbers, n)
	}
	sigmas, err := r.addSigmas(o.SD, factors, o.LatLon)
	if err != nil {
		return nil, err
	}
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
	return r, nil
}

// addSigmas adds the columns among some σ, and returns what gives a row's σ for each axis.
func (r *recipe) addSigmas(given []string, factors []float64, onEarth bool) (func([]float64) []float64, error) {
	constants := make([]float64, len(given))
	positions := make([]int, len(given)) // among the numbers; 0, which is a coordinate's, for a constant
	for i, text := range given {
		constant, err := strconv.ParseFloat(text, 64)
		switch {
		case err != nil:
			positions[i] = len(r.numbers)
			r.numbers = append(r.numbers, notNegative(text, MissingError))
		case 0 <= constant && constant <= object.MaxMagnitude:
			constants[i] = constant
		default:
			return nil, fmt.Errorf("--sd is %s; want a column, or a number that is not negative", text)
		}
	}
	if onEarth && len(given) > 1 { // there may be a σ up without a height
		factors = ones(len(given))
	}
	return func(values []float64) []float64 {
		sigmas := slices.Clone(factors)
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
