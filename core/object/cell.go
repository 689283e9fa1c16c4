package object

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/internal/space"
)

// A Cell is some samples of which only a box and the moments are known, as when another
// engine has summarised them. U below is a sample less the mean.
type Cell struct {
	Count     int64
	Weight    float64
	Mean      []float64
	Cov       []float64 // the lower triangle of E[UUᵀ], row by row
	Skew      []float64 // E[U|U|²]
	Kurt      float64   // Var|U|²
	Low, High []float64
}

// Check returns an error unless some samples could have these moments and this box.
func (c Cell) Check() error {
	if err := cmp.Or(space.CheckCoords(c.Mean), space.CheckCoords(c.Low), space.CheckCoords(c.High)); err != nil {
		return err
	}
	dims := len(c.Mean)
	if len(c.Cov) != moments.Triangle(dims) || len(c.Skew) != dims || len(c.Low) != dims || len(c.High) != dims {
		return fmt.Errorf("a cell with %d means needs as many skews, lows and highs, and %d covariances",
			dims, moments.Triangle(dims))
	}
	finite := allFinite(c.Weight, c.Kurt) && allFinite(c.Cov...) && allFinite(c.Skew...)
	if c.Count < 1 || c.Weight <= 0 || c.Kurt < 0 || !finite {
		return errors.New("the count and the weight must be positive, kurt not negative, and every moment finite")
	}
	for k, mean := range c.Mean {
		variance := c.Cov[moments.Triangle(k)+k]
		if err := record.CheckAxis(k, mean, variance, c.Low[k], c.High[k], 0); err != nil {
			return err
		}
	}
	return nil
}

func allFinite(values ...float64) bool {
	return !slices.ContainsFunc(values, func(x float64) bool { return !(math.Abs(x) <= record.MostMoment) })
}

// AddCell adds the samples of a cell.
func (b *Builder) AddCell(c Cell) error {
	if err := c.Check(); err != nil {
		return err
	}
	values := slices.Concat([]float64{c.Weight}, c.Mean, c.Cov, c.Skew, []float64{c.Kurt})
	return b.pool().AddCell(c.Count, moments.Moments{Dims: len(c.Mean), Values: values}, c.Low, c.High)
}
