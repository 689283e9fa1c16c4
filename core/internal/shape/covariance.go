package shape

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"
)

// rounding is how far, relatively, a covariance may be from symmetric and
// positive semi-definite. It allows for one that was kept in single precision.
const rounding = 1e-6

// SetCovariance gives a Gaussian the axes and sizes of a square covariance matrix.
func (s Shape) SetCovariance(cov [][]float64) error {
	symmetric, diagonal := mat.NewSymDense(s.Dims, nil), true
	for i, row := range cov {
		if row[i] < 0 {
			return fmt.Errorf("the covariance is not positive semi-definite: variance %d is %v", i+1, row[i])
		}
		s.Sizes()[i] = math.Sqrt(row[i])
		for j := range i + 1 {
			most := s.Sizes()[i] * s.Sizes()[j]
			if math.Abs(row[j]-cov[j][i]) > rounding*most {
				return fmt.Errorf("the covariance is not symmetric: row %d, column %d is %v and its mirror is %v", i+1, j+1, row[j], cov[j][i])
			}
			if math.Abs(row[j]) > (1+rounding)*most {
				return fmt.Errorf("the covariance is not positive semi-definite: axes %d and %d have a correlation beyond ±1", j+1, i+1)
			}
			symmetric.SetSym(i, j, (row[j]+cov[j][i])/2)
			diagonal = diagonal && (i == j || row[j] == 0)
		}
	}
	if diagonal {
		return nil
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(symmetric, true) {
		return errors.New("the covariance has no eigenvalues")
	}
	values, vectors := eigen.RawValues(), eigen.RawQ() // in rising order
	largest := values[s.Dims-1]
	if values[0] < -rounding*largest {
		return fmt.Errorf("the covariance is not positive semi-definite: it has the eigenvalue %.3g", values[0])
	}
	for k, value := range values {
		if s.Sizes()[k] = 0; value > float64(s.Dims)*0x1p-51*largest {
			s.Sizes()[k] = math.Sqrt(value)
		}
		mat.Col(s.Axis(k), k, vectors)
	}
	return nil
}
