package fit

import "math"

const temmeTerms = 24

// temmeSeries holds the Taylor coefficients in η of η/u, where η²/2 = u − log(1 + u).
var temmeSeries = func() (series [temmeTerms + 2]float64) {
	// u(η) solves u·u′ = η(1 + u); u[n] is its coefficient of ηⁿ.
	u := [temmeTerms + 3]float64{1: 1}
	for n := 2; n < len(u); n++ {
		sum := u[n-1]
		for i := 2; i < n; i++ {
			sum -= float64(i) * u[i] * u[n+1-i]
		}
		u[n] = sum / float64(n+1)
	}
	series[0] = 1
	for n := 1; n < len(series); n++ {
		for i := 1; i <= n; i++ {
			series[n] -= u[i+1] * series[n-i]
		}
	}
	return series
}()

// temme returns the tails of a gamma of shape k at (1 + u) times its mean, from
// Temme's uniform expansion:
//
//	P(X > x) = ½ erfc(η√(k/2)) + e^(−kη²/2) S(η) / √(2πk)
//
// Putting x = k(1 + u) and η²/2 = u − log(1 + u) in the gamma's integral turns it into that
// of e^(−kη²/2) f(η), with f = η/u = Σ fₙηⁿ. Differentiating both sides then gives
// S = Σ bₙηⁿ/(1 + b₁/k), where bₙ = fₙ₊₁ + (n + 2)bₙ₊₂/k, which is stable downwards.
func temme(k, u float64) (below, above float64) {
	deficit := logDeficit(u)
	eta, inverse := math.Copysign(math.Sqrt(2*deficit), u), 1/k
	var even, odd, sumEven, sumOdd float64
	for n := temmeTerms - 2; n >= 0; n -= 2 {
		even = float64(n+2)*inverse*even + temmeSeries[n+1]
		odd = float64(n+3)*inverse*odd + temmeSeries[n+2]
		sumEven = sumEven*(2*deficit) + even
		sumOdd = sumOdd*(2*deficit) + odd
	}
	correction := math.Exp(-k*deficit) * (sumEven + eta*sumOdd) / ((1 + odd*inverse) * math.Sqrt(2*math.Pi*k))
	tail := math.Erfc(math.Sqrt(k*deficit)) / 2
	if u < 0 {
		below = max(0, tail-correction)
		return below, 1 - below
	}
	above = max(0, tail+correction)
	return 1 - above, above
}
