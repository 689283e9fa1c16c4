package estimate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/space"
)

// A Gap is the difference of two estimates, whose spaces must meet: δ and its covariance S. Their order
// changes no answer. It keeps scratch space, so it is cheap to Set again.
//
// On a surface its axes are along the way between the two, across it, and up if both have heights.
type Gap struct {
	a, b Estimate
	dims int
	way  space.Way

	covA, covB []float64 // in the gap's axes
	turned     [2][6]float64
	sum, noise []float64
	factor     factor
	rest       []float64 // δ, and then what of it no variance explains
	steps      []float64 // L⁻¹δ
	squared    float64
}

// What rounding may leave of a variance that is 0, as a share of one that is not; and of a coordinate, as
// a share of it, in degrees on a surface, and in metres of height.
const varianceNoise, flatNoise, angleNoise, heightNoise = 1e-14, 0x1p-52, 5e-13, 3e-7

// Set makes g the gap between two estimates.
func (g *Gap) Set(a, b Estimate) {
	if slices.Compare(a.values, b.values) > 0 {
		a, b = b, a
	}
	g.a, g.b, g.dims = a, b, min(a.tag.Dims(), b.tag.Dims())
	g.rest, g.steps, g.noise = sized(g.rest, g.dims), sized(g.steps, g.dims), sized(g.noise, g.dims)
	if a.tag.Curved() {
		g.layFlat()
	} else {
		g.subtractAxes()
	}
	g.sum = sized(g.sum, moments.Triangle(g.dims))
	for i := range g.sum {
		g.sum[i] = g.covA[i] + g.covB[i]
	}
	g.factor.set(g.sum, g.noise)
	g.factor.solve(g.steps, g.rest)
	g.squared = g.factor.product(g.steps, g.steps)
	if !g.explained() {
		g.squared = math.Inf(1)
	}
	// Holding it to the bound is what lets a search prune by that, and still agree with a scan.
	g.squared = max(g.squared, leastBetween(a, b))
}

func (g *Gap) subtractAxes() {
	g.covA, g.covB = g.a.cov(), g.b.cov()
	other := g.b.position()
	for k, x := range g.a.position() {
		g.rest[k] = x - other[k]
		g.setNoise(k, varianceOn(g.covA, k)+varianceOn(g.covB, k), flatNoise*max(math.Abs(x), math.Abs(other[k])))
	}
}

func (g *Gap) setNoise(axis int, variance, rounding float64) {
	g.noise[axis] = float64(g.dims) * (varianceNoise*variance + rounding*rounding)
}

func (g *Gap) layFlat() {
	from, to := g.a.position(), g.b.position()
	g.way = g.a.levelTag().Way(from, to)
	size := moments.Triangle(g.dims)
	g.covA, g.covB = g.turned[0][:size], g.turned[1][:size]
	turn(g.covA, g.a.cov(), g.way.AtA)
	turn(g.covB, g.b.cov(), g.way.AtB)
	// Turning spreads the rounding of each variance over all the axes.
	trace := 0.0
	for k := range g.dims {
		trace += varianceOn(g.covA, k) + varianceOn(g.covB, k)
	}
	g.rest[0], g.rest[1] = g.way.Length, 0
	g.setNoise(0, trace, angleNoise*g.a.tag.PerDegree())
	g.noise[1] = g.noise[0]
	if g.dims > up {
		g.rest[up] = from[heightAxis] - to[heightAxis]
		g.setNoise(up, trace, heightNoise)
	}
}

// turn sets into to a covariance in axes whose first has some heading. They may be the same.
func turn(into, cov []float64, heading r2.Vec) {
	c, s := heading.X, heading.Y
	xx, xy, yy := cov[0], cov[1], cov[2]
	into[0] = c*c*xx + 2*c*s*xy + s*s*yy
	into[1] = c*s*(yy-xx) + (c*c-s*s)*xy
	into[2] = s*s*xx - 2*c*s*xy + c*c*yy
	if len(into) > 3 {
		into[3], into[4], into[5] = c*cov[3]+s*cov[4], c*cov[4]-s*cov[3], cov[5]
	}
}

// explained reports whether the two differ by no more than rounding where neither varies.
func (g *Gap) explained() bool {
	const allowed = 3 * 3 // deviations of the noise, squared
	for k, rest := range g.rest {
		if rest != 0 && !(rest*rest < allowed*g.noise[k]) {
			return false
		}
	}
	return true
}

// Sigmas is √(δᵀS⁻¹δ). It is infinite if the two differ where neither varies.
func (g *Gap) Sigmas() float64 { return math.Sqrt(g.squared) }

// LogLikelihood is the logarithm of the density of N(0, S) at δ.
func (g *Gap) LogLikelihood() float64 {
	if math.IsInf(g.squared, 1) {
		return math.Inf(-1)
	}
	logarithm := g.factor.logPeak(g.dims) - g.squared/2
	if g.a.tag.Heights && g.b.tag.Heights {
		// The density is for each metre at their height, not on the ground.
		height := (g.a.position()[heightAxis] + g.b.position()[heightAxis]) / 2
		east, north := g.a.tag.Widening(g.a.position(), height)
		logarithm -= math.Log(east*north) * g.levelShare()
	}
	return logarithm
}

// levelShare is how many of the two level axes vary, over two.
func (g *Gap) levelShare() float64 {
	level := g.factor.rank()
	if slices.Contains(g.factor.pivots, up) {
		level--
	}
	return float64(level) / 2
}
