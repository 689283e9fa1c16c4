package law

import "math"

// A trapezoid is the density of the difference of two intervals around 0, by their half-widths.
type trapezoid struct{ wide, narrow float64 }

// tails are those of the distance r, if the intervals' centres are apart.
func (t trapezoid) tails(apart, r float64) (below, above float64) {
	near, _ := t.at(r - apart)
	far, _ := t.at(-r - apart)
	beyond, _ := t.at(apart - r)
	return near - far, beyond + far
}

// density is that of r², which is that of r over 2r.
func (t trapezoid) density(apart, r float64) float64 {
	_, near := t.at(r - apart)
	_, far := t.at(-r - apart)
	if near+far == 0 {
		return 0
	}
	return (near + far) / (2 * r)
}

func (t trapezoid) at(x float64) (cdf, density float64) {
	inside := t.wide + t.narrow - math.Abs(x)
	switch {
	case inside <= 0:
	case inside < 2*t.narrow:
		density = inside / (2 * t.narrow) / (2 * t.wide)
		cdf = density * inside / 2
	default:
		density = 1 / (2 * t.wide)
		cdf = density * (inside - t.narrow)
	}
	if x > 0 {
		cdf = 1 - cdf
	}
	return cdf, density
}
