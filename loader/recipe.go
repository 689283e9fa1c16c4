package loader

import (
	"fmt"
	"strconv"

	"example.com/nearish/core/object"
	"example.com/nearish/loader/internal/tabular"
)

// A recipe says which numbers a row needs, and how they add to its object.
type recipe struct {
	numbers  []number
	dims     int                                           // 0 if only the rows' objects can tell
	curved   bool                                          // on Earth or on the sky
	center   func(coords []float64) (object.Object, error) // of a sample
	plain    bool                                          // the numbers are coordinates and no more
	weighted bool                                          // the last number is a weight
	// scalesItself says that add gives its builder scaled values, and not real ones.
	scalesItself bool
	// Unless the recipe is plain it has one of these, which are given one value for each number and
	// may overwrite them. A row is then a sample or a cell, or else an object of its own.
	add    func(b *object.Builder, values []float64) error
	object func(values []float64, encoded []byte) (object.Object, error)
	// check, if set, refuses values that are wrong only together.
	check func(values []float64) error
}

// A number is a numeric column, and the range that its values must be in.
type number struct {
	column    string
	missing   Reason
	want      string
	low, high float64
}

// coordinate is a column whose values must stay within the limit once they are multiplied by factor.
func coordinate(column string, factor float64) number {
	limit := object.MaxMagnitude / max(factor, 1)
	return number{column, MissingCoordinate, "a finite number", -limit, limit}
}

func notNegative(column string, missing Reason) number {
	return number{column, missing, "a finite number that is not negative", 0, object.MaxMagnitude}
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

// newRecipe returns the recipe that the options ask for.
func newRecipe(o *Options, reader *tabular.Reader, scales scaling) (*recipe, error) {
	switch {
	case o.Moments:
		return momentsRecipe(reader, o.ID, scales)
	case o.Object != "":
		r := &recipe{object: decode}
		r.addWeight(o.Weight)
		return r, nil
	}
	return sampleRecipe(o, scales)
}

func decode(_ []float64, encoded []byte) (object.Object, error) { return object.Decode(encoded) }

// sampleRecipe makes a point of each row or, with Options.SD, a Gaussian.
func sampleRecipe(o *Options, scales scaling) (*recipe, error) {
	axes := len(o.Coords)
	r := &recipe{dims: axes, center: flatPoint}
	on := o.surface()
	if on != nil {
		r.curved, r.center = true, on.point
	}
	for k, column := range o.Coords {
		n := coordinate(column, scales.factor(k))
		if on != nil {
			n.low, n.high, n.want = on.axes[k].low, on.axes[k].high, on.axes[k].want
		}
		r.numbers = append(r.numbers, n)
	}
	sigmas, err := r.addSigmas(o.SD)
	if err != nil {
		return nil, err
	}
	r.addWeight(o.Weight)
	switch {
	case len(o.SD) > 0:
		r.object = func(values []float64, _ []byte) (object.Object, error) {
			center, err := r.center(values[:axes])
			if err != nil {
				return center, err
			}
			var room [object.MaxDims]float64
			return object.Gaussian(center, sigmas.of(values, room[:0])...)
		}
	case on != nil:
		r.add = func(b *object.Builder, values []float64) error { return on.add(b, r.weight(values), values[:axes]) }
	case !r.weighted:
		r.plain = true
	default:
		r.add = func(b *object.Builder, values []float64) error { return b.Add(r.weight(values), values[:axes]...) }
	}
	return r, nil
}

func flatPoint(coords []float64) (object.Object, error) { return object.Point(coords...) }

// A sigma is one value of --sd.
type sigma struct {
	position int // among the numbers; 0, which is a coordinate's, for a constant
	constant float64
}

type sigmas []sigma

// addSigmas adds the columns among some σ.
func (r *recipe) addSigmas(given []string) (sigmas, error) {
	all := make(sigmas, len(given))
	for i, text := range given {
		constant, err := strconv.ParseFloat(text, 64)
		switch {
		case err != nil:
			all[i].position = len(r.numbers)
			r.numbers = append(r.numbers, notNegative(text, MissingError))
		case 0 <= constant && constant <= object.MaxMagnitude:
			all[i].constant = constant
		default:
			return nil, fmt.Errorf("--sd is %s; want a column, or a number that is not negative", text)
		}
	}
	return all, nil
}

// of appends a row's σ to room.
func (all sigmas) of(values, room []float64) []float64 {
	for _, s := range all {
		if s.position > 0 {
			room = append(room, values[s.position])
		} else {
			room = append(room, s.constant)
		}
	}
	return room
}
