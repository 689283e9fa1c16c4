package law

import (
	"math"

	"example.com/nearish/core/internal/fit"
	"example.com/nearish/core/internal/moments"
)

// Fit replaces the law by a fit: a gamma if its shape is at most mostShape, and otherwise
// a folded Gaussian. fromAxes takes the variance from each axis's mean and variance alone.
// The bounds do not hold a fit, so that it stays as the paper defines it.
func (d *Distribution) Fit(mostShape float64, fromAxes bool) {
	if fromAxes {
		d.variance = d.VarianceFromAxes()
	}
	switch {
	case d.variance == 0 || d.gap.Mean() == 0:
		d.fit = certainFit{}
	case mostShape <= math.MaxFloat64 && d.gamma().Shape() > mostShape:
		d.fit = foldedFit{}
	default:
		d.fit = gammaFit{}
	}
}

// Gamma returns the fitted gamma, if that is the law.
func (d *Distribution) Gamma() (gamma fit.Gamma, ok bool) {
	_, ok = d.fit.(gammaFit)
	return d.gamma(), ok
}

// Variance is the exact variance of the squared distance.
func (d *Distribution) Variance() float64 { return d.gap.Variance }

// VarianceFromAxes is as in package moments.
func (d *Distribution) VarianceFromAxes() float64 {
	return moments.VarianceFromAxes(d.a.Moments(), d.b.Moments())
}

func (d *Distribution) gamma() fit.Gamma { return fit.Gamma{Mean: d.gap.Mean(), Variance: d.variance} }

func (d *Distribution) folded() fit.Folded {
	return fit.Folded{Mean: d.gap.Mean(), Variance: d.variance}
}

// formula is what the fits share.
type formula struct{}

func (formula) prepare(*Distribution) {}
func (formula) precision() float64    { return 1e-13 }

type gammaFit struct{ formula }

func (gammaFit) tails(d *Distribution, at Limit, _ Side) (below, above float64) {
	return d.gamma().Tails(at.S)
}

func (gammaFit) density(d *Distribution, s float64) float64 { return d.gamma().PDF(s) }

func (gammaFit) expected(d *Distribution) (mean float64, ok bool) {
	return d.gamma().MeanRoot(), d.ruler.Straight()
}

type foldedFit struct{ formula }

func (foldedFit) tails(d *Distribution, at Limit, _ Side) (below, above float64) {
	return d.folded().Tails(at.S)
}

func (foldedFit) density(d *Distribution, s float64) float64 { return d.folded().PDF(s) }

// certainFit is the fit to no variance.
type certainFit struct{ formula }

func (certainFit) tails(d *Distribution, at Limit, _ Side) (below, above float64) {
	if d.gap.Mean() <= at.S {
		return 1, 0
	}
	return 0, 1
}

func (certainFit) density(d *Distribution, s float64) float64 { return spike(s, d.gap.Mean()) }

func (certainFit) expected(d *Distribution) (mean float64, ok bool) {
	return d.Plain(d.gap.Mean()), true
}
