package fit

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/distuv"
)

func check(t *testing.T, what string, k, s, got, want, relative float64) {
	t.Helper()
	if !(math.Abs(got-want) <= relative*want+1e-300) {
		t.Errorf("%s at k = %v, s = %v: got %v, want %v", what, k, s, got, want)
	}
}

func TestGammaAgreesWithGonum(t *testing.T) {
	for k := 1e-3; k < 3e3; k *= 1.37 {
		g := Gamma{Mean: 3 * k, Variance: 9 * k}
		for ratio := 1e-9; ratio*k < 600 || ratio < 3; ratio *= 1.11 {
			s := ratio * g.Mean
			below, above := g.Tails(s)
			check(t, "below", k, s, below, mathext.GammaIncReg(k, s/3), 1e-10)
			check(t, "above", k, s, above, mathext.GammaIncRegComp(k, s/3), 1e-9)
			check(t, "pdf", k, s, g.PDF(s), distuv.Gamma{Alpha: k, Beta: 1.0 / 3}.Prob(s), 1e-10)
		}
		top, _ := math.Lgamma(k + 0.5)
		bottom, _ := math.Lgamma(k)
		check(t, "mean root", k, 0, g.MeanRoot(), math.Sqrt(3)*math.Exp(top-bottom), 1e-10)
	}
}

// From k = 1e8 up, two terms of the Edgeworth series leave less than 1e-10.
func TestGammaOfHugeShape(t *testing.T) {
	for k := 1e8; k <= 1e15; k *= 10 {
		for z := -5.0; z <= 5; z += 0.25 {
			s := k + z*math.Sqrt(k)
			z := (s - k) / math.Sqrt(k)
			second := (z*z*z-3*z)/(4*k) + (math.Pow(z, 5)-10*z*z*z+15*z)/(18*k)
			shift := distuv.UnitNormal.Prob(z) * ((z*z-1)/(3*math.Sqrt(k)) + second)
			below, above := Gamma{k, k}.Tails(s)
			check(t, "below", k, s, below, distuv.UnitNormal.CDF(z)-shift, 1e-7)
			check(t, "above", k, s, above, distuv.UnitNormal.CDF(-z)+shift, 1e-7)
			check(t, "absolute", k, s, 1+below, 1+distuv.UnitNormal.CDF(z)-shift, 1e-11)
		}
	}
}

func TestFoldedIsTheIntegralOfEquation11(t *testing.T) {
	for _, mean := range []float64{1e-3, 1, 5, 20} {
		f, normal := Folded{mean, 4}, distuv.Normal{Mu: mean, Sigma: 2}
		density := func(s float64) float64 { return normal.Prob(s) + normal.Prob(-s) }
		for s := 1e-12; s < 40; s *= 1.9 {
			below, above := f.Tails(s)
			check(t, "below", mean, s, below, quad.Fixed(density, 0, s, 200, nil, 0), 1e-10)
			check(t, "above", mean, s, above, quad.Fixed(density, s, s+50, 200, nil, 0), 1e-10)
			check(t, "pdf", mean, s, f.PDF(s), density(s), 1e-12)
		}
	}
}

func BenchmarkGamma(b *testing.B) {
	for _, k := range []float64{1.5, 30, 5000} {
		s := k + math.Sqrt(k)/2
		b.Run(fmt.Sprint("ours/", k), func(b *testing.B) {
			for b.Loop() {
				Gamma{k, k}.Tails(s)
			}
		})
		b.Run(fmt.Sprint("gonum/", k), func(b *testing.B) {
			for b.Loop() {
				mathext.GammaIncReg(k, s)
			}
		})
	}
}
