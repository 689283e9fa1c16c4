package loader

import (
	"cmp"
	"context"
	"math"

	"example.com/nearish/core/object"
	"example.com/nearish/loader/internal/tabular"
)

// standardScaling reads the files for the factors that give every axis a standard deviation
// of 1. That is of the rows' centres: their own errors do not count.
func standardScaling(ctx context.Context, p *plan, in *input) (scaling, error) {
	r, err := newRecipe(&p.Options, in.reader, scaling{})
	if err != nil {
		return scaling{}, err
	}
	var axes []runningVariance
	quiet := tally{skipBad: p.SkipBad} // the pass that follows reports the skips
	err = in.scan(ctx, r, tabular.Always, func(s *samples) error {
		for row := range s.used {
			if axes == nil {
				dims, curved, err := s.axes(r)
				if err != nil {
					return err
				}
				if curved {
					return errScaledPlaces
				}
				axes = make([]runningVariance, dims)
			}
			values := s.values[row*len(r.numbers):][:len(r.numbers)]
			switch {
			case p.Moments:
				addCell(axes, cellOf(values, r.dims))
			case p.Object != "":
				o, err := object.Decode(s.objects[row])
				if err != nil {
					return err
				}
				addCenter(axes, o.Center(), r.weight(values))
			default:
				addCenter(axes, values[:r.dims], r.weight(values))
			}
		}
		return quiet.add(s.batch, s.skips)
	})
	factors := make([]float64, len(axes))
	for k, axis := range axes {
		factors[k] = 1 / math.Sqrt(cmp.Or(axis.variance, 1))
	}
	return scaling{factors: factors}, err
}

// addCenter allows a centre of other dimensions, which the pass that follows reports with its row.
func addCenter(axes []runningVariance, center []float64, weight float64) {
	for k := range min(len(axes), len(center)) {
		axes[k].add(center[k], 0, weight)
	}
}

func addCell(axes []runningVariance, c object.Cell) {
	for k := range axes {
		axes[k].add(c.Mean[k], c.Cov[k*(k+3)/2], c.Weight)
	}
}

// A runningVariance is the weighted mean and population variance of the values added so far.
type runningVariance struct{ weight, mean, variance float64 }

// add pools values of some mean and variance with those before. With shares p and q of the
// weight, and δ between their means, the variance becomes p·v₁ + q·v₂ + p·q·δ².
func (v *runningVariance) add(value, variance, weight float64) {
	if weight == 0 {
		return
	}
	total := v.weight + weight
	before, added := v.weight/total, weight/total
	delta := v.mean - value
	v.variance = before*v.variance + added*variance + before*added*delta*delta
	// Stepping from the heavier side keeps the digits that matter.
	if before >= added {
		v.mean -= added * delta
	} else {
		v.mean = value + before*delta
	}
	v.weight = total
}
