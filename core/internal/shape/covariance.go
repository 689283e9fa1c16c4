package shape

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/nearish/core/internal/gauss"
	"example.com/nearish/core/internal/moments"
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

// SetCorrelated is SetCovariance for one σ or one for each axis, and the upper triangle of the correlations.
func (s Shape) SetCorrelated(sigmas, correlations []float64) error {
	if want := moments.Triangle(s.Dims - 1); len(correlations) != want {
		return fmt.Errorf("%d correlations; want %d for %d axes", len(correlations), want, s.Dims)
	}
	sigma := func(axis int) float64 { return sigmas[axis%len(sigmas)] }
	triangle, next := make([]float64, moments.Triangle(s.Dims)), 0
	for i := range s.Dims {
		triangle[moments.Triangle(i)+i] = sigma(i) * sigma(i)
		for j := i + 1; j < s.Dims; j++ {
			if !(math.Abs(correlations[next]) <= 1) {
				return fmt.Errorf("correlation %d is %v; want -1 to 1", next+1, correlations[next])
			}
			triangle[moments.Triangle(j)+i] = correlations[next] * sigma(i) * sigma(j)
			next++
		}
	}
	// Catalogues print correlations to three or four decimals.
	const printed = 5e-4
	return s.setCovariance(moments.Symmetric(triangle, s.Dims), printed)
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

// setPrincipalAxes starts from the eigenvectors Q and eigenvalues Λ of the correlations, so that the units of
// the axes do not matter. With D the deviations, Σ is GGᵀ for G = DQ√Λ, whose columns it makes orthogonal.
func (s Shape) setPrincipalAxes(cov *mat.SymDense, rounding float64) error {
	deviations := toCorrelations(cov)
	var eigen mat.EigenSym
	if !eigen.Factorize(cov, true) {
		return errors.New("the covariance has no eigenvalues")
	}
	values, vectors := eigen.RawValues(), eigen.RawQ() // in rising order
	largest := values[s.Dims-1]
	if values[0] < -rounding*largest {
		return fmt.Errorf("%s: its correlations have the eigenvalue %.3g", notPositive, values[0])
	}
	clear(s.Axes())
	rank, noise := 0, float64(s.Dims)*0x1p-50*largest
	for k := s.Dims - 1; k >= 0 && values[k] > noise; k-- {
		column := mat.Col(s.Axis(rank), k, vectors)
		floats.Mul(column, deviations)
		floats.Scale(math.Sqrt(values[k]), column)
		rank++
	}
	s.setFromFactor(rank)
	return nil
}

// toCorrelations divides a covariance by its deviations, and returns those.
func toCorrelations(cov *mat.SymDense) []float64 {
	deviations := make([]float64, cov.SymmetricDim())
	for i := range deviations {
		deviations[i] = math.Sqrt(cov.At(i, i))
		for j := range i + 1 {
			if entry := cov.At(i, j); entry != 0 {
				cov.SetSym(i, j, entry/deviations[i]/deviations[j])
			}
		}
	}
	return deviations
}

// setFromFactor takes the first axes as the columns of a factor of the covariance.
func (s Shape) setFromFactor(columns int) {
	const resolved = 1e-14 // of the longest; a shorter column is not made orthogonal
	factor := s.Axes()[:columns*s.Dims]
	longest := floats.Norm(factor, 2)
	clear(s.Sizes())
	kept := 0
	if columns > 0 {
		floats.Scale(1/longest, factor) // so that its fourth powers are in range
		gauss.Orthogonalize(factor, make([]float64, columns))
	}
	for k := range columns {
		if length := floats.Norm(s.Axis(k), 2); length > resolved {
			floats.ScaleTo(s.Axis(kept), 1/length, s.Axis(k))
			s.Sizes()[kept] = length * longest
			kept++
		}
	}
	clear(s.Axes()[kept*s.Dims:])
	s.completeAxes(kept)
}
