package shape

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"
)

const notPositive = "the covariance is not positive semi-definite"

// SetCovariance gives a Gaussian the axes and sizes of a covariance matrix, none of whose
// entries may exceed largest. The matrix must be symmetric and positive semi-definite,
// but for rounding.
func (s Shape) SetCovariance(cov [][]float64, largest float64) error {
	if err := checkEntries(cov, largest); err != nil {
		return err
	}
	const singlePrecision = 1e-6
	err := s.setCovariance(cov, singlePrecision)
	if err != nil {
		if rounding := printedRounding(cov); rounding > singlePrecision {
			return s.setCovariance(cov, rounding)
		}
	}
	return err
}

// printedRounding is how far, relatively, printing may have moved a matrix from being
// positive semi-definite: half a unit in the last place of its longest entry, for each
// entry that adds to an eigenvalue or a correlation. Entries of under four digits look
// typed and not rounded, and get no allowance.
func printedRounding(cov [][]float64) float64 {
	const fewestDigits, most = 4, 0.01
	digits, lastPlace, leastVariance := 0, math.Inf(1), math.Inf(1)
	for i, row := range cov {
		for _, x := range row {
			if x == 0 {
				continue
			}
			mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(math.Abs(x), 'e', -1, 64), "e")
			own := len(strings.Replace(mantissa, ".", "", 1))
			power, _ := strconv.Atoi(exponent)
			digits, lastPlace = max(digits, own), min(lastPlace, math.Pow10(power+1-own))
		}
		if row[i] > 0 {
			leastVariance = min(leastVariance, row[i])
		}
	}
	if digits < fewestDigits {
		return 0
	}
	// It may have been printed to so many decimals, or to so many significant digits.
	ofEach := max(lastPlace/leastVariance, math.Pow10(1-digits)) / 2
	return min(float64(len(cov))*ofEach, most)
}

func (s Shape) setCovariance(cov [][]float64, rounding float64) error {
	symmetric, diagonal := mat.NewSymDense(s.Dims, nil), true
	for i, row := range cov {
		if row[i] < 0 {
			return fmt.Errorf("%s: variance %d is %v", notPositive, i+1, row[i])
		}
		s.Sizes()[i] = math.Sqrt(row[i])
		for j := range i + 1 {
			most := s.Sizes()[i] * s.Sizes()[j]
			if math.Abs(row[j]-cov[j][i]) > rounding*most {
				return fmt.Errorf("the covariance is not symmetric: row %d, column %d is %v and its mirror is %v",
					i+1, j+1, row[j], cov[j][i])
			}
			if math.Abs(row[j]) > (1+rounding)*most {
				return fmt.Errorf("%s: axes %d and %d have a correlation beyond ±1", notPositive, j+1, i+1)
			}
			symmetric.SetSym(i, j, (row[j]+cov[j][i])/2)
			diagonal = diagonal && (i == j || row[j] == 0)
		}
	}
	if diagonal {
		return nil
	}
	return s.setPrincipalAxes(symmetric, rounding)
}

func checkEntries(cov [][]float64, largest float64) error {
	for i, row := range cov {
		if len(row) != len(cov) {
			return fmt.Errorf("the covariance is not square: it has %d rows, and row %d has %d values",
				len(cov), i+1, len(row))
		}
		if slices.ContainsFunc(row, func(x float64) bool { return !(math.Abs(x) <= largest) }) {
			return fmt.Errorf("row %d of the covariance is %v; want finite numbers", i+1, row)
		}
	}
	return nil
}

func (s Shape) setPrincipalAxes(cov *mat.SymDense, rounding float64) error {
	var eigen mat.EigenSym
	if !eigen.Factorize(cov, true) {
		return errors.New("the covariance has no eigenvalues")
	}
	values, vectors := eigen.RawValues(), eigen.RawQ() // in rising order
	largest := values[s.Dims-1]
	if values[0] < -rounding*largest {
		return fmt.Errorf("%s: it has the eigenvalue %.3g", notPositive, values[0])
	}
	noise := float64(s.Dims) * 0x1p-51 * largest
	for k, value := range values {
		s.Sizes()[k] = 0
		if value > noise {
			s.Sizes()[k] = math.Sqrt(value)
		}
		mat.Col(s.Axis(k), k, vectors)
	}
	return nil
}
