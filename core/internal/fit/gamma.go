// Package fit holds the distributions that are fitted to the mean and the
// variance of a squared distance. Both must be positive.
package fit

import "math"

// Gamma is the gamma distribution with shape k = mean²/variance and scale
// θ = variance/mean. It is accurate in both tails for any k.
//
// It does not call gonum's mathext.GammaIncReg, which gives one tail a call and takes
// several times as long (see BenchmarkGamma). A join by a fit spends its time here.
type Gamma struct{ Mean, Variance float64 }

// Shape is k.
func (g Gamma) Shape() float64 { return g.Mean / g.Variance * g.Mean }

// Where Temme's expansion takes over from the series and the continued
// fraction, which need about √k terms near the mean.
const (
	largeShape               = 12
	leastRatio, largestRatio = 0.31, 2.35 // of s to the mean: |η| ≤ 1
)

const tolerance = 0x1p-50

// Tails returns P(X ≤ s) and P(X > s).
func (g Gamma) Tails(s float64) (below, above float64) {
	rate := g.Mean / g.Variance
	k, x := g.Mean*rate, s*rate
	switch {
	case !(x > 0):
		return 0, 1
	case k >= largeShape && leastRatio*g.Mean < s && s < largestRatio*g.Mean:
		return temme(k, (s-g.Mean)/g.Mean)
	case x > 1e3+10*k:
		return 1, 0
	case x < k+4:
		below = min(1, g.poisson(k, x, s)*lowerSeries(k, x))
		return below, 1 - below
	}
	above = g.poisson(k, x, s) * k * upperFraction(k, x)
	return 1 - above, above
}

// PDF is the density at s. At 0 it is infinite when k < 1.
func (g Gamma) PDF(s float64) float64 {
	k, rate := g.Shape(), g.Mean/g.Variance
	switch {
	case s > 0 && s*rate <= math.MaxFloat64:
		return g.poisson(k, s*rate, s) * k / s
	case s == 0 && k < 1:
		return math.Inf(1)
	case s == 0 && k == 1:
		return rate
	}
	return 0
}

// poisson is xᵏe⁻ˣ/Γ(k+1).
func (g Gamma) poisson(k, x, s float64) float64 {
	if k < largeShape {
		return math.Exp(k*math.Log(x)-x) / math.Gamma(k+1)
	}
	// Stirling's series, with its large terms cancelled by hand.
	inverse := 1 / k
	square := inverse * inverse
	stirling := inverse * (1.0/12 - square*(1.0/360-square*(1.0/1260-square*(1.0/1680-square/1188))))
	ratio := s / g.Mean
	exponent := ratio - 1 - math.Log(ratio)
	if ratio > leastRatio {
		exponent = logDeficit((s - g.Mean) / g.Mean)
	}
	return math.Exp(-k*exponent-stirling) / math.Sqrt(2*math.Pi*k)
}

// logDeficit is u − log(1 + u), without cancellation near 0.
func logDeficit(u float64) float64 {
	if math.Abs(u) > 0.1 {
		return u - math.Log(1+u)
	}
	t := u / (2 + u)
	q := t * t
	return u*t - 2*t*q*(1.0/3+q*(1.0/5+q*(1.0/7+q*(1.0/9+q*(1.0/11+q*(1.0/13))))))
}

// lowerSeries is Σ xⁿ/((k+1)…(k+n)), kept as one fraction to save the divisions.
func lowerSeries(k, x float64) float64 {
	if k > 1e3 {
		// Far below the mean, where few terms count and the fraction could overflow.
		sum, term := 1.0, 1.0
		for n := k + 1; term > tolerance; n++ {
			term *= x / n
			sum += term
		}
		return sum
	}
	sum, power, product, square := 1.0, 1.0, 1.0, x*x
	for n := k + 1; power > tolerance*sum; n += 2 {
		factor := n * (n + 1)
		sum = sum*factor + power*(x*(n+1)+square)
		power *= square
		product *= factor
	}
	return sum / product
}

// upperFraction is Legendre's continued fraction for Γ(k, x)·eˣ/xᵏ, scaled by
// x so that its convergents stay in range.
func upperFraction(k, x float64) float64 {
	inverse := 1 / x
	b := (x + 1 - k) * inverse
	top, topBefore, bottom, bottomBefore := 1.0, 0.0, b, 1.0
	change := 1.0 // the determinant of the last two convergents
	for n := 1.0; math.Abs(change) > tolerance*math.Abs(top*bottomBefore); n++ {
		a := n * inverse * (k - n) * inverse
		b += 2 * inverse
		top, topBefore = b*top+a*topBefore, top
		bottom, bottomBefore = b*bottom+a*bottomBefore, bottom
		change *= a
	}
	return top / bottom * inverse
}

// MeanRoot is the mean of √X, which is √θ Γ(k + ½)/Γ(k).
func (g Gamma) MeanRoot() float64 {
	k := g.Shape()
	if k < 150 {
		return math.Sqrt(g.Mean*k) * (math.Gamma(k+0.5) / math.Gamma(k+1))
	}
	return math.Sqrt(g.Mean) * math.Exp((-1.0/8+(1.0/192-1/(640*k*k))/(k*k))/k)
}
