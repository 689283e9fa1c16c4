package gauss

import "math"

// CDF is that of the standard normal distribution.
func CDF(z float64) float64 { return math.Erfc(-z/math.Sqrt2) / 2 }

// Density is that of the standard normal distribution.
func Density(z float64) float64 { return math.Exp(-z*z/2) / (math.Sqrt2 * math.SqrtPi) }

// Quantile is the inverse of CDF.
func Quantile(p float64) float64 { return math.Sqrt2 * math.Erfinv(2*p-1) }
