package param

import (
	"errors"

	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/sqlvalue"
)

var (
	errWantSizes  = errors.New("want a number or a JSON array of numbers")
	errWantSpread = errors.New("want a σ, a JSON array of σ, or a JSON covariance matrix")
)

// Sizes is one number, or a JSON array with one for each axis.
var Sizes Type[[]float64] = func(into *Arg[[]float64]) reader {
	return func(v glue.Value) error {
		err := readSizes(v, &into.Value)
		if isMalformed(err) {
			return errWantSizes
		}
		return err
	}
}

// A GaussianSpread is Sigmas, unless it has a Covariance.
type GaussianSpread struct {
	Sigmas     []float64
	Covariance [][]float64
}

// Spread is Sizes, or a JSON matrix.
var Spread Type[GaussianSpread] = func(into *Arg[GaussianSpread]) reader {
	return func(v glue.Value) error {
		spread := &into.Value
		spread.Covariance = nil
		err := readSizes(v, &spread.Sigmas)
		if isMalformed(err) {
			err = sqlvalue.Numbers(v, &spread.Covariance)
		}
		if isMalformed(err) {
			return errWantSpread
		}
		return err
	}
}

func readSizes(v glue.Value, sizes *[]float64) error {
	*sizes = (*sizes)[:0]
	if sqlvalue.IsNumber(v) {
		*sizes = append(*sizes, v.Float())
		return nil
	}
	return sqlvalue.Numbers(v, sizes)
}

func isMalformed(err error) bool { return err != nil && !errors.Is(err, sqlvalue.ErrNullInside) }
