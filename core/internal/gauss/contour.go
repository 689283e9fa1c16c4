package gauss

import "math"

// The form's Laplace transform is inverted by
//
//	P = ± 1/2πi ∫ e^φ(t) dt/t,  φ(t) = ts − Σ (½ log wᵢ + δᵢ²t/wᵢ),  wᵢ = 1 + 2σᵢ²t,
//
// along a path that crosses the real axis to the right of 0 for the lower tail,
// and to its left for the upper. Ours crosses at the saddle of the integrand, so
// nothing cancels and a tiny tail keeps its digits. It is a hyperbola that leans
// π/8 to the left: there the integrand dies away whether it behaves as a Gaussian
// or as an exponential, and the trapezoidal rule converges geometrically.
const (
	lean      = math.Sqrt2 - 1 // tan(π/8)
	pathWidth = 1.5            // in deviations at the saddle
	pathStep  = 0.085
)

var path = func() (nodes [256]struct{ at, slope complex128 }) {
	for i := range nodes {
		u := float64(i) * pathStep
		nodes[i].at = complex(-lean*(math.Cosh(u)-1), math.Sinh(u))
		nodes[i].slope = complex(-lean*math.Sinh(u), math.Cosh(u))
	}
	return nodes
}()

// A pole is one axis as seen from the saddle, in units of the path's width.
type pole struct{ rate, pull float64 }

// contour returns one tail, and the density.
func (f *Form) contour(limit Limit, upper bool) (tail, density float64) {
	t, curvature := f.saddle(limit, upper)
	width := pathWidth * math.Abs(t) / math.Sqrt(curvature)
	exponent := t * f.remaining(limit, t, 1)
	f.poles = f.poles[:0]
	for _, axis := range f.axes {
		w := 1 + 2*axis.Variance*t
		exponent -= math.Log(w) / 2
		rate := 2 * axis.Variance * width / w
		f.poles = append(f.poles, pole{rate, rate * (axis.Offset / w) * (width / w)})
	}
	height := math.Exp(exponent) * pathStep / math.Pi
	if !(height > 0) || math.IsInf(height, 0) {
		return 0, 0
	}

	drift, nearness := width*f.remaining(limit, t, 2), width/t
	tail, density = 0.5, 0.5
	for i := 1; i < len(path); i++ {
		node := &path[i]
		value := f.integrand(node.at, drift) * node.slope
		tail += imag(value * reciprocal(1+scale(nearness, node.at)))
		density += imag(value)
		if math.Abs(real(value))+math.Abs(imag(value)) < 1e-13 {
			break
		}
	}
	return min(1, height*math.Abs(nearness)*tail), max(0, height*width*density)
}

// integrand is e^φ at a point of the path, over its value at the saddle.
func (f *Form) integrand(at complex128, drift float64) complex128 {
	var pulls complex128
	roots, unpaired := complex(1, 0), complex(1, 0)
	for i, p := range f.poles {
		inverse := reciprocal(1 + scale(p.rate, at))
		pulls += scale(p.pull, inverse)
		// Two factors turn by less than a full circle, so one root serves both.
		unpaired *= inverse
		if i%2 == 1 || i == len(f.poles)-1 {
			roots, unpaired = roots*lowerRoot(unpaired), 1
		}
	}
	exponent := scale(drift, at) + at*at*pulls
	sin, cos := math.Sincos(imag(exponent))
	return scale(math.Exp(real(exponent)), complex(cos, sin)) * roots
}

func scale(by float64, z complex128) complex128 { return complex(by*real(z), by*imag(z)) }

func reciprocal(z complex128) complex128 {
	return scale(1/(real(z)*real(z)+imag(z)*imag(z)), complex(real(z), -imag(z)))
}

// lowerRoot is the square root that is not above the real axis.
func lowerRoot(z complex128) complex128 {
	x, y := real(z), imag(z)
	larger := math.Sqrt((math.Sqrt(x*x+y*y) + math.Abs(x)) / 2)
	if x > 0 {
		return complex(larger, y/(2*larger))
	}
	return complex(-y/(2*larger), -larger)
}

// remaining is s − Σ δᵢ²/wᵢ^power, by whichever of two routes cancels less.
func (f *Form) remaining(limit Limit, t float64, power int) float64 {
	var held, released float64
	for _, axis := range f.axes {
		x := 2 * axis.Variance * t
		share := 1 / (1 + x)
		lost := x * share
		if power == 2 {
			share, lost = share*share, lost*(1+share)
		}
		held, released = held+axis.Offset*share, released+axis.Offset*lost
	}
	if math.Abs(limit.Gap)+math.Abs(released) < limit.S {
		return limit.Gap + released
	}
	return limit.S - held
}

// saddle finds roughly where φ(t) − log|t| is least, and t² times its curvature there.
// It takes Newton steps in log y, where y runs from 0 to ∞ over the tail's range of t.
func (f *Form) saddle(limit Limit, upper bool) (t, curvature float64) {
	variance := 0.0
	for _, axis := range f.axes {
		variance += axis.Variance * (2*axis.Variance + 4*axis.Offset)
	}
	deviation := math.Sqrt(variance)
	y := (1 + min(math.Abs(limit.Gap-(f.mean-f.offsets))/deviation, 40)) / deviation
	low, high, stride := 0.0, math.Inf(1), 2.0
	for range 100 {
		stretch := 1.0 // of log|t| by log y
		t = y
		if upper {
			stretch = 1 / (1 + 2*f.most*y)
			t = -y * stretch
		}
		slope := t*f.remaining(limit, t, 2) - 1 // by log|t|
		curvature = 1
		for _, axis := range f.axes {
			share := 1 / (1 + 2*axis.Variance*t)
			x := axis.Variance * t * share
			slope -= x
			curvature += 2*x*x + 4*x*(axis.Offset*share)*(t*share)
		}
		if !(slope*slope > 0.01*curvature) {
			break
		}
		if slope < 0 {
			low = y
		} else {
			high = y
		}
		step := -slope / (curvature * stretch)
		if math.Abs(step) > 0.5 && (low == 0 || math.IsInf(high, 0)) {
			// Far out the function is a power law, on which Newton would crawl.
			step, stride = math.Copysign(stride/2, step), min(2*stride, 64)
		}
		y *= math.Exp(step)
		if !(low < y && y < high) || math.Abs(step) > 0.3 && low > 0 && !math.IsInf(high, 0) {
			y = math.Sqrt(low) * math.Sqrt(high)
		}
	}
	return t, curvature
}
