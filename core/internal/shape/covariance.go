package shape

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// rounding is how far, relatively, a covariance may be from symmetric and
// positive semi-definite. It allows for one that was kept in single precision.
const rounding = 1e-6

const notPositive = "the covariance is not positive semi-definite"

// SetCovariance gives a Gaussian the axes and sizes of a covariance matrix, none of whose
// entries may exceed largest.
func (s Shape) SetCovariance(cov [][]float64, largest float64) error {
	if err := checkEntries(cov, largest); err != nil {
		return err
	}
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
	return s.setPrincipalAxes(symmetric)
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

func (s Shape) setPrincipalAxes(cov *mat.SymDense) error {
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
