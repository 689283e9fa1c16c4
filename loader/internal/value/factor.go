package value

import (
	"math"
	"math/big"
	"strconv"
)

// A Factor multiplies numbers as the decimals that they are written as, and rounds once.
// So 282 × 0.1 is 28.2, where float64s give 28.200000000000003.
type Factor struct {
	exact                  *big.Rat
	numerator, denominator float64
}

// ParseFactor reads a finite number other than 0.
func ParseFactor(text string) (f *Factor, ok bool) {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || x == 0 || math.IsInf(x, 0) || math.IsNaN(x) {
		return nil, false
	}
	f = &Factor{exact: decimalOf(x)}
	f.numerator, _ = f.exact.Num().Float64()
	f.denominator, _ = f.exact.Denom().Float64()
	return f, true
}

// decimalOf is the shortest decimal that reads as x, which is finite.
func decimalOf(x float64) *big.Rat {
	decimal, _ := new(big.Rat).SetString(strconv.FormatFloat(x, 'e', -1, 64))
	return decimal
}

// Times returns the product. A nil factor is 1.
func (f *Factor) Times(x float64) float64 {
	if f == nil {
		return x
	}
	// Integers of up to 15 digits are exact, so that only their quotient is rounded.
	const most = 1e15
	for _, power := range powers {
		digits := math.Round(x * power)
		above, below := digits*f.numerator, power*f.denominator
		if digits/power == x && math.Abs(above) < most && below < most {
			return above / below
		}
	}
	if math.IsInf(x, 0) || math.IsNaN(x) {
		return x * f.numerator
	}
	product, _ := new(big.Rat).Mul(decimalOf(x), f.exact).Float64()
	return product
}
