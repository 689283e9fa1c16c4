package loader

import (
	"context"
	"math"

	"example.com/nearish/loader/internal/tabular"
)

// standardFactors reads the files for the factors that give every axis a standard deviation of 1.
func standardFactors(ctx context.Context, p *plan, in *input) ([]float64, error) {
	factors := ones(len(p.Coords))
	r, err := sampleRecipe(&p.Options, factors)
	if err != nil {
		return nil, err
	}
	width := len(r.numbers)
	axes := make([]runningVariance, len(factors))
	quiet := tally{skipBad: p.SkipBad} // the pass that follows reports the skips
	err = in.scan(ctx, r, tabular.Always, func(s *samples) error {
		for row, leftOut := range s.leftOut {
			if leftOut {
				continue
			}
			values := s.values[row*width:][:width]
			for k := range axes {
				axes[k].add(values[k], r.weight(values))
			}
		}
		return quiet.add(s.batch, s.skips)
	})
	if err != nil {
		return nil, err
	}
	for k, axis := range axes {
		if axis.variance > 0 {
			factors[k] = 1 / math.Sqrt(axis.variance)
		}
	}
	return factors, nil
}

// A runningVariance is the weighted mean and population variance of the values added so far.
type runningVariance struct{ weight, mean, variance float64 }

// add pools one value with those before. With shares p and q of the weight, and δ
// between their means, the variance becomes p·variance + p·q·δ².
func (v *runningVariance) add(value, weight float64) {
	if weight == 0 {
		return
	}
	total := v.weight + weight
	before, added := v.weight/total, weight/total
	delta := v.mean - value
	v.variance = before*v.variance + before*added*delta*delta
	// Stepping from the heavier side keeps the digits that matter.
	if before >= added {
		v.mean -= added * delta
	} else {
		v.mean = value + before*delta
	}
	v.weight = total
}
