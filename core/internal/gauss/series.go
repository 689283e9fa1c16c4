package gauss

import "math"

// The series needs about x + 7√x terms, and its unscaled sums reach e^(x + Σδ²/2σ²).
const (
	longestSeries = 400
	mostExponent  = 650
	mostTerms     = 1024
)

// halves[n] is 1/(n/2).
var halves = func() (table [2*mostTerms + 128]float64) {
	for n := range table {
		table[n] = 2 / float64(n)
	}
	return table
}()

// A recurrence is one axis's share of the weights. With A(z) their generating
// function, u and v are the latest coefficients of A/(1 − γz) and A/(1 − γz)².
type recurrence struct{ gamma, ofU, ofV, u, v float64 }

// series is Ruben's: the form is a mixture of χ² variables with d, d + 2, … degrees
// of freedom, scaled by the least variance β. With x = s/2β and aₖ the mixture's
// weights,
//
//	P = Σⱼ (a₀ + … + aⱼ) e⁻ˣ x^(d/2 + j) / Γ(d/2 + j + 1).
//
// To see it, write the Laplace transform Π wᵢ^(−½) exp(−δᵢ²t/wᵢ), wᵢ = 1 + 2σᵢ²t, in terms of
// z = 1/(1 + 2βt), which is that of two degrees of freedom. It becomes z^(d/2) A(z), where
//
//	A(z) = Σ aₖzᵏ = Π √ρᵢ (1 − γᵢz)^(−½) exp(−hᵢ(1 − z)/(1 − γᵢz)),
//
// with ρᵢ = β/σᵢ², γᵢ = 1 − ρᵢ and hᵢ = δᵢ²/2σᵢ². Its derivative gives the recurrence below:
//
//	A′ = A Σ γᵢ/2(1 − γᵢz) + hᵢρᵢ/(1 − γᵢz)².
//
// Every term is positive. ok is false where the series is too long.
func (f *Form) series(s float64) (below float64, ok bool) {
	x := s / (2 * f.least)
	if !(x < longestSeries) {
		return 0, false
	}
	// (k + 1)aₖ₊₁ = growth·aₖ + Σ ofU·u + ofV·v, with u and v as they were before aₖ.
	exponent, growth, shrink := x, 0.0, 1.0
	wider := f.recurrences[:0]
	for _, axis := range f.axes {
		inverse := 1 / axis.Variance
		ratio, half := f.least*inverse, axis.Offset*inverse/2
		exponent += half
		if axis.Variance == f.least {
			growth += half
			continue
		}
		gamma := 1 - ratio
		growth, shrink = growth+gamma/2+half*ratio, shrink*ratio
		wider = append(wider, recurrence{gamma: gamma, ofU: gamma * (gamma/2 + half*ratio), ofV: gamma * half * ratio})
	}
	f.recurrences = wider
	if !(exponent < mostExponent) {
		return 0, false
	}

	dims := len(f.axes)
	weight, weights, poisson, sum := 1.0, 1.0, 1.0, 1.0
	for k := 1; poisson*weights > 1e-13*sum; k++ {
		if k == mostTerms {
			return 0, false
		}
		carried := 0.0
		for i := range wider {
			r := &wider[i]
			carried += r.ofU*r.u + r.ofV*r.v
			r.u = weight + r.gamma*r.u
			r.v = r.u + r.gamma*r.v
		}
		weight = weight*(growth*halves[2*k]) + carried*halves[2*k]
		weights += weight
		poisson *= x * halves[dims+2*k]
		sum += poisson * weights
	}

	first := math.Sqrt(shrink) // and then x^(d/2)/Γ(d/2 + 1)
	if dims%2 == 1 {
		first *= math.Sqrt(x) * (2 / math.SqrtPi)
	}
	for n := dims; n > 1; n -= 2 {
		first *= x * halves[n]
	}
	below = sum * math.Exp(-exponent) * first
	return min(below, 1), below <= 2 // and so not after an overflow
}
