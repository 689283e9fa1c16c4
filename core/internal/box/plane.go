package box

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"example.com/nearish/core/internal/gauss"
)

// A plane is a box and a shape that is turned against it, in two dimensions and along the box's axes.
// What is turned lies along one or two lines, over which it integrates an answer for parallel axes.
type plane struct {
	center, half r2.Vec
	lines        [2]r2.Vec // half the sides of a box, or one σ of a Gaussian along the first
	sigma        r2.Vec    // the rest of a Gaussian
	step         float64   // of a Gaussian's trapezoidal rule
	inner        partial
	term         term
}

// setGaussian splits a covariance with the deviations a and b and the correlation ρ into
// (1 − |ρ|) diag(a², b²), which is parallel to the box, and the line √|ρ| (a, ±b).
//
// Along that line the answer is at least as smooth as a Gaussian of variance (1 − |ρ|)/2|ρ|, and with its
// weight as one of w² = (1 − |ρ|)/(1 + |ρ|). The trapezoidal rule then errs by 2 exp(−2π²w²/step²).
func (p *plane) setGaussian(first, second r2.Vec) {
	a, b := math.Hypot(first.X, second.X), math.Hypot(first.Y, second.Y)
	correlation := (first.X*first.Y + second.X*second.Y) / (a * b)
	size := min(math.Abs(correlation), 1)
	p.sigma = r2.Scale(math.Sqrt(1-size), r2.Vec{X: a, Y: b})
	p.lines = [2]r2.Vec{r2.Scale(math.Sqrt(size), r2.Vec{X: a, Y: math.Copysign(b, correlation)})}
	p.step = 1.35 * math.Sqrt((1-size)/(1+size))
}

func (p *plane) belowWithGaussian(s float64) (sum float64) {
	const lineSigmas, leastStep = 5, 0.15
	weighted := func(z float64) float64 {
		at := r2.Add(p.center, r2.Scale(z, p.lines[0]))
		p.term = termOf(at.X, p.half.X, 0, p.sigma.X)
		p.inner.setTerm(&p.term)
		outer := termOf(at.Y, p.half.Y, 0, p.sigma.Y)
		return gauss.Density(z) * p.inner.plus(&outer, s)
	}
	if p.step > leastStep {
		weights := 0.0
		for i := -int(lineSigmas / p.step); float64(i)*p.step < lineSigmas; i++ {
			sum += weighted(float64(i) * p.step)
			weights += gauss.Density(float64(i) * p.step)
		}
		return sum / weights
	}
	half := r2.Add(p.half, r2.Scale(lineSigmas, p.sigma))
	return integrate(weighted, touching(p.center, p.lines[0], lineSigmas, half, r2.Vec{}, s))
}

func (p *plane) belowWithBox(s float64) float64 {
	across := func(u float64) float64 {
		start := r2.Add(p.center, r2.Scale(u, p.lines[0]))
		along := func(v float64) float64 {
			at := r2.Add(start, r2.Scale(v, p.lines[1]))
			var folds [2]fold
			kept, fixed := appendFolds(folds[:0], []float64{at.X, at.Y}, []float64{p.half.X, p.half.Y})
			return inBall(kept, s-fixed, false).Below / 2
		}
		return integrate(along, touching(start, p.lines[1], 1, p.half, r2.Vec{}, s)) / 2
	}
	if p.lines[0] == (r2.Vec{}) {
		return 2 * across(0)
	}
	return integrate(across, touching(p.center, p.lines[0], 1, p.half, p.lines[1], s))
}

// A stretch is a range of a line's parameter.
type stretch struct{ from, to float64 }

// touching returns a range within ±most that holds every z at which a box around start + z·line, swept
// by ±sweep, can touch the disc. Its shadow on any direction must meet the disc's, and so must the circle
// around it.
func touching(start, line r2.Vec, most float64, half, sweep r2.Vec, s float64) stretch {
	r := math.Sqrt(s)
	reach := r + r2.Norm(half) + r2.Norm(sweep)
	length := r2.Norm(line)
	nearest, aside := -r2.Dot(start, line)/length/length, r2.Cross(start, line)/length
	chord := root(reach*reach-aside*aside) / length
	z := stretch{max(-most, nearest-chord), min(most, nearest+chord)}
	for _, normal := range [...]r2.Vec{{X: 1}, {Y: 1}, {X: -sweep.Y, Y: sweep.X}, start} {
		rate := r2.Dot(line, normal)
		if rate == 0 {
			continue
		}
		shadow := half.X*math.Abs(normal.X) + half.Y*math.Abs(normal.Y) + math.Abs(r2.Dot(sweep, normal))
		middle, slack := -r2.Dot(start, normal)/rate, (r*r2.Norm(normal)+shadow)/math.Abs(rate)
		z = stretch{max(z.from, middle-slack), min(z.to, middle+slack)}
	}
	return z
}

// integrate is for a probability that is log-concave along the range, as that of a convex set is under
// these shapes. It has one peak, which a tight range does not let slip between the nodes.
func integrate(f func(float64) float64, z stretch) float64 {
	const tolerance, mostHalvings = 2e-5, 12
	if !(z.from < z.to) {
		return 0
	}
	whole := panel{z, [5]float64{f(z.from), 0, f((z.from + z.to) / 2), 0, f(z.to)}}
	whole.fill(f)
	rough, _ := whole.area()
	left, right := whole.halves(f)
	allowed := tolerance * math.Sqrt(rough)
	return left.refine(f, allowed, mostHalvings) + right.refine(f, allowed, mostHalvings)
}

// A panel has a function's values at five even steps.
type panel struct {
	stretch
	values [5]float64
}

// fill works out the second and the fourth value.
func (p *panel) fill(f func(float64) float64) {
	quarter := (p.to - p.from) / 4
	p.values[1], p.values[3] = f(p.from+quarter), f(p.to-quarter)
}

func (p *panel) halves(f func(float64) float64) (left, right panel) {
	middle, v := (p.from+p.to)/2, &p.values
	left = panel{stretch{p.from, middle}, [5]float64{v[0], 0, v[1], 0, v[2]}}
	right = panel{stretch{middle, p.to}, [5]float64{v[2], 0, v[3], 0, v[4]}}
	left.fill(f)
	right.fill(f)
	return left, right
}

// area is by Boole's rule. The doubt is the difference between Simpson's on three values and on five.
func (p *panel) area() (area, doubt float64) {
	v, width := &p.values, p.to-p.from
	ends, quarters := v[0]+v[4], v[1]+v[3]
	return width * (7*ends + 32*quarters + 12*v[2]) / 90, width * math.Abs(ends-4*quarters+6*v[2]) / 12
}

func (p *panel) refine(f func(float64) float64, tolerance float64, halvings int) float64 {
	area, doubt := p.area()
	if !(doubt > tolerance) || halvings == 0 {
		return area
	}
	left, right := p.halves(f)
	tolerance = max(tolerance, 1e-5*area)
	return left.refine(f, tolerance, halvings-1) + right.refine(f, tolerance, halvings-1)
}
