package fit

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/mathext"

	"example.com/nearish/core/internal/gauss"
)

// ScreenShape is the least shape of a gamma for which ScreenQuantiles hold.
const ScreenShape = 2

// ScreenQuantiles returns normal quantiles to either side of p, by more than the error of the Wilson–Hilferty form.
func ScreenQuantiles(p float64) (zLow, zHigh float64) {
	const margin = 0.004
	quantile := func(p float64) float64 { return gauss.Quantile(min(max(p, 0), 1)) }
	return quantile(p - margin), quantile(p + margin)
}

// A QuantileCurve is the quantile of a gamma at some p, over its mean, against root = deviation / 3·mean.
type QuantileCurve struct {
	Coefficients [7]float64 // of a polynomial, the highest power first
	Error        float64    // that it has at most, up to MostRoot
	MostBeyond   float64    // that the quantile is beyond there
}

// MostRoot is that of a gamma whose shape is about 0.17.
const MostRoot = 0.8

// QuantileCurveAt fits by least squares. The curve is smooth, so it strays little more between the points than at them.
func QuantileCurveAt(p float64) (c QuantileCurve) {
	const points = 24
	quantile := func(root float64) float64 {
		shape := 1 / (9 * root * root)
		return mathext.GammaIncRegInv(shape, p) / shape
	}
	powers, values := mat.NewDense(points, len(c.Coefficients), nil), mat.NewVecDense(points, nil)
	for i := range points {
		root := 0.009 + MostRoot*(1-math.Cos(math.Pi*float64(i)/(points-1)))/2
		values.SetVec(i, quantile(root))
		for k := range c.Coefficients {
			powers.Set(i, k, math.Pow(root, float64(len(c.Coefficients)-1-k)))
		}
	}
	var fitted mat.VecDense
	solution := mat.NewVecDense(len(c.Coefficients), c.Coefficients[:])
	_ = solution.SolveVec(powers, values) // a poor fit shows in Error
	fitted.MulVec(powers, solution)
	c.Error = 2*floats.Distance(fitted.RawVector().Data, values.RawVector().Data, math.Inf(1)) + 1e-3*mat.Max(values)

	c.MostBeyond = 1 / (1 - p) // by Markov's inequality
	if p <= 0.7 {              // and then the quantile only falls
		c.MostBeyond = quantile(0.99*MostRoot) + c.Error
	}
	return c
}
