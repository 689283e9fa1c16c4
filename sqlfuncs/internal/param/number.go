package param

import (
	"errors"
	"fmt"
	"math"

	"example.com/nearish/core/object"
	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/sqlvalue"
)

// The types of number. Each says what it takes in the words of its error.
var (
	Coordinate = number(fmt.Sprintf("a coordinate: a finite number within ±%g", object.MaxMagnitude),
		func(x float64) bool { return math.Abs(x) <= object.MaxMagnitude })
	Length = number("a length: a finite number that is not negative", isSize)
	Weight = number("a weight: a finite number that is not negative", isSize)
	Radius = number("a radius: a number that is not negative", func(r float64) bool { return r >= 0 })
	Sigmas = number("a number of σ that is not negative", func(n float64) bool { return n >= 0 })
	Angle  = number("an angle in degrees", func(a float64) bool { return !math.IsInf(a, 0) })

	SquaredDistance = number("a squared distance: a number", func(float64) bool { return true })

	Probability = number("a probability with 0 ≤ p ≤ 1", func(p float64) bool { return 0 <= p && p <= 1 })
	Threshold   = number("a probability with 0 < p ≤ 1", func(p float64) bool { return 0 < p && p <= 1 })
	Confidence  = number("a share with 0 < confidence < 1, such as 0.68",
		func(p float64) bool { return 0 < p && p < 1 })

	Finite     = number("a finite number", func(x float64) bool { return !math.IsInf(x, 0) })
	Percentage = number("a percentage from 0 to 100", func(p float64) bool { return 0 <= p && p <= 100 })

	Whole   = number("a whole number", isWhole)
	Natural = number("a whole number of 1 or more", func(n float64) bool { return n >= 1 && isWhole(n) })
)

func isSize(x float64) bool { return 0 <= x && x <= object.MaxMagnitude }

func isWhole(x float64) bool { return x == math.Trunc(x) }

func number(want string, valid func(float64) bool) Type[float64] {
	problem := errors.New("want " + want)
	return func(into *Arg[float64]) reader {
		return func(v glue.Value) error {
			if !sqlvalue.IsNumber(v) {
				return problem
			}
			into.Value = v.Float()
			if !valid(into.Value) {
				return problem
			}
			return nil
		}
	}
}

// Count is a Natural as an int. One that would overflow is as good as the largest.
var Count Type[int] = func(into *Arg[int]) reader {
	var natural Arg[float64]
	read := Natural(&natural)
	return func(v glue.Value) error {
		err := read(v)
		into.Value = int(min(natural.Value, math.MaxInt32))
		return err
	}
}

var errWantInteger = errors.New("want a whole number")

// Integer is a whole number of 64 bits. It may be spelt as text, as strftime gives it.
var Integer Type[int64] = func(into *Arg[int64]) reader {
	return func(v glue.Value) error {
		v = v.Numeric()
		if v.Type() != glue.Integer && (v.Type() != glue.Real || float64(v.Int()) != v.Float()) {
			return errWantInteger
		}
		into.Value = v.Int()
		return nil
	}
}

// Rowid is any integer.
var Rowid Type[int64] = func(into *Arg[int64]) reader {
	return func(v glue.Value) error {
		into.Value = v.Int()
		return nil
	}
}
